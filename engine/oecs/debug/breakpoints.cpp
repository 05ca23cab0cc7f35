#include <oecs/debug/breakpoints.hpp>

#include <oecs/control/watch.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <algorithm>

namespace oecs {

Breakpoints::Breakpoints(Session& session) : session_(session) {}

Breakpoints::~Breakpoints() = default;

std::uint64_t Breakpoints::add(std::string_view condition) {
    Condition parsed = parse_condition(session_, condition);
    if (const auto known = std::ranges::find(all_, parsed, &Breakpoint::condition); known != all_.end()) {
        set_enabled(known->id, true);
        return known->id;
    }
    if (all_.size() == max_count) {
        throw Error{"the limit of " + std::to_string(max_count) + " breakpoints is reached; remove one first"};
    }
    session_.start_recording();
    all_.push_back({++last_id_, std::move(parsed)});
    watches_.emplace_back();
    ++revision_;
    arm(false);
    return last_id_;
}

std::size_t Breakpoints::index_of(std::uint64_t id) const {
    const auto found = std::ranges::find(all_, id, &Breakpoint::id);
    if (found == all_.end()) {
        throw Error{"there is no breakpoint " + std::to_string(id)};
    }
    return static_cast<std::size_t>(found - all_.begin());
}

void Breakpoints::remove(std::uint64_t id) {
    const auto index = static_cast<std::ptrdiff_t>(index_of(id));
    all_.erase(all_.begin() + index);
    watches_.erase(watches_.begin() + index);
    ++revision_;
}

void Breakpoints::set_enabled(std::uint64_t id, bool enabled) {
    const std::size_t index = index_of(id);
    all_[index].enabled = enabled;
    if (!enabled) {
        watches_[index].reset();
    }
    ++revision_;
    arm(false);
}

bool Breakpoints::any_enabled() const {
    return std::ranges::any_of(all_, &Breakpoint::enabled);
}

void Breakpoints::arm(bool afresh) {
    // An attached game watches for itself.
    for (std::size_t i = 0; i < all_.size() && !session_.in_past() && session_.attachment() == nullptr; ++i) {
        if (!all_[i].enabled || (watches_[i] && !afresh)) {
            continue;
        }
        try {
            watches_[i] = std::make_unique<detail::Watch>(all_[i].condition, session_.world());
        } catch (const Error& error) {
            give_up(i, error);
        }
    }
}

void Breakpoints::give_up(std::size_t index, const Error& error) {
    all_[index].enabled = false;
    watches_[index].reset();
    ++revision_;
    session_.problems().add(
        {.kind = ProblemKind::Recording,
         .tick = session_.world().tick(),
         .source = "breakpoint " + to_string(all_[index].condition),
         .message = std::string{"it no longer fits the world, and is switched off: "} + error.what(),
         .generation = session_.timeline().generation()});
}

void Breakpoints::check_step(Moment number, bool replaying) {
    for (std::size_t i = 0; i < all_.size(); ++i) {
        // A live run stops before a system, and not once it has run.
        if (!watches_[i] || (all_[i].condition.kind == Condition::Kind::System && !replaying)) {
            continue;
        }
        try {
            if (std::optional<Hit> hit = watches_[i]->check(session_.history(), number)) {
                note(all_[i], std::move(*hit));
            }
        } catch (const Error& error) {
            give_up(i, error);
        }
    }
}

void Breakpoints::check_next_system(const std::string& system) {
    for (Breakpoint& breakpoint : all_) {
        const Condition& condition = breakpoint.condition;
        if (breakpoint.enabled && condition.kind == Condition::Kind::System && condition.subject == system) {
            note(breakpoint, detail::system_hit(system, session_.history().last(), session_.world().tick() + 1));
        }
    }
}

void Breakpoints::note(Breakpoint& breakpoint, Hit hit) {
    ++breakpoint.hits;
    hit.breakpoint = breakpoint.id;
    hit.generation = session_.timeline().generation();
    hits_.add(std::move(hit));
}

} // namespace oecs
