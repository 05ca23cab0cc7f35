#include <oecs/remote/agent/detail/pilot.hpp>

namespace oecs::detail {

void Pilot::set_breakpoints(const World& world, const std::vector<Wanted>& wanted) {
    std::vector<Watched> before = std::exchange(watched_, {});
    for (const Wanted& breakpoint : wanted) {
        const auto known = std::ranges::find_if(before, [&](const Watched& other) {
            return other.watch && other.wanted.id == breakpoint.id && other.wanted.condition == breakpoint.condition;
        });
        if (known != before.end()) {
            watched_.push_back(std::move(*known));
            continue;
        }
        try {
            const Condition condition = read_condition(world, breakpoint.condition);
            watched_.push_back({breakpoint, condition, std::make_unique<Watch>(condition, world)});
        } catch (const Error& error) {
            unfit.emplace_back(breakpoint.id, error.what());
        }
    }
}

void Pilot::note_hit(std::uint64_t breakpoint, Hit hit) {
    hit.breakpoint = breakpoint;
    if (hits.size() < Log<Hit>::default_limit) {
        hits.push_back(std::move(hit));
    }
    ++hit_count_;
    paused = true;
}

void Pilot::note_step(const History& history, Moment number) {
    if (history.step(number).kind == StepKind::Load) {
        announced_.clear();
    }
    std::erase_if(watched_, [&](Watched& watched) {
        try {
            const bool looks = replaying || watched.condition.kind != Condition::Kind::System;
            if (std::optional<Hit> hit = looks ? watched.watch->check(history, number) : std::nullopt) {
                note_hit(watched.wanted.id, std::move(*hit));
            }
            return false;
        } catch (const Error& error) {
            unfit.emplace_back(watched.wanted.id, error.what());
            return true;
        }
    });
}

void Pilot::announce_next_system(Scheduler& group, const History& history) {
    std::pair next{group.clock().tick, group.clock().next_system};
    if (next.second.empty()) {
        const auto first = std::ranges::find(group.order(), true, &SystemSlot::enabled);
        next.second = first == group.order().end() ? "" : (*first)->name();
    }
    if (std::exchange(announced_[group.group_name()], next) == next) {
        return;
    }
    for (const Watched& watched : watched_) {
        if (watched.condition.kind == Condition::Kind::System && watched.condition.subject == next.second) {
            note_hit(watched.wanted.id, system_hit(next.second, history.last(), group.world().progress.clock.tick + 1));
        }
    }
}

bool Pilot::run(Scheduler& group, const History* history, Tick begin_with, bool one_system, const char* operation,
                bool asked) {
    std::erase_if(interrupted_, [&](const auto& tick) { return tick.first == group.group_name(); });
    const std::uint64_t hits_before = hit_count_;
    bool ended = false;
    if (watched_.empty() || history == nullptr) {
        ended = group.advance(begin_with, one_system, operation);
    } else {
        if (!(asked && one_system)) {
            announce_next_system(group, *history);
        }
        for (bool more = true; more && !ended && hit_count_ == hits_before; more = !one_system) {
            ended = group.advance(begin_with, true, operation);
            if (!ended) {
                announce_next_system(group, *history);
            }
        }
    }
    if (hit_count_ != hits_before) {
        stopped_group = group.group_name();
    }
    // A game that takes its ticks a system at a time goes on by itself.
    if (!ended && (asked || !one_system)) {
        interrupted_.emplace_back(group.group_name(), begin_with);
    }
    return ended;
}

} // namespace oecs::detail
