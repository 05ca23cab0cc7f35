// Walks two runs side by side. What counts as a difference is in verdict.cpp.

#include <oecs/history/divergence.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/detail/verdict.hpp>
#include <oecs/history/foreign_history.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/snapshot/frame.hpp>

#include <algorithm>

namespace oecs {

using detail::Stretch;

namespace {

// The next moment at which a run is compared. A load that stays within its tick is none, since the other run may lack
// it and yet be the same.
Moment next_comparison(const History& history, Moment moment) {
    const auto is_passed = [&] {
        const Step step = history.outline(moment - 1);
        return step.kind == StepKind::Load && !step.is_gap() && step.clock.tick == history.tick_at(moment - 1);
    };
    do {
        moment = history.next_tick(moment);
    } while (moment < history.last() && is_passed());
    return moment;
}

class RunWalk {
public:
    RunWalk(const History& a, const History& b, const DiffOptions& options)
        : a_(a), b_(b), at_a_(a.first()), at_b_(b.first()), verdict_(options, {"A", "B"}) {}

    std::optional<Divergence> run(const Progress& progress) {
        if (find_start()) {
            verdict_.omit_unrecorded({a_, at_a_, at_a_}, 0);
            verdict_.omit_unrecorded({b_, at_b_, at_b_}, 1);
            reading([&] {
                compare(at_a_, at_b_);
                return true;
            });
            while (!verdict_.has_difference() && (at_a_ < a_.last() || at_b_ < b_.last()) &&
                   reading([&] { return advance(); })) {
                detail::report_progress({.progress = progress}, static_cast<double>(at_a_ - a_.first()) /
                                                                    static_cast<double>(a_.last() - a_.first() + 1));
            }
        }
        std::optional<Divergence> found = verdict_.result();
        if (found && found->has_difference()) {
            found->inputs = inputs_;
        } else if (found) {
            found = Divergence{.tick = std::min(a_.tick_at(a_.last()), b_.tick_at(b_.last())),
                               .not_compared = std::move(found->not_compared),
                               .end_a = a_.last(),
                               .end_b = b_.last()};
        }
        return found;
    }

private:
    // Returns false if the runs have no tick in common.
    bool find_start() {
        if (const Moment fork = a_.last_shared(b_); fork > std::max(at_a_, at_b_)) {
            at_a_ = at_b_ = fork;
            return true;
        }
        const std::uint64_t tick_a = a_.tick_at(at_a_);
        const std::uint64_t tick_b = b_.tick_at(at_b_);
        if (tick_a == tick_b) {
            return true;
        }
        const bool have_met = meet();
        verdict_.omit((have_met ? "the ticks up to " + std::to_string(std::max(tick_a, tick_b)) : "any tick") +
                      ", as A starts after tick " + std::to_string(tick_a) + " and B after tick " +
                      std::to_string(tick_b));
        return have_met;
    }

    // Moves on to the next end of a tick that both runs hold. Returns false if there is none.
    bool meet() {
        const auto to_tick_end = [&](const History& history, Moment& moment, std::size_t side) {
            while (moment < history.last()) {
                const Moment from = std::exchange(moment, history.next_tick(moment));
                verdict_.omit_unrecorded({history, from, moment}, side);
                if (history.outline(moment - 1).kind == StepKind::TickEnd) {
                    return true;
                }
            }
            return false;
        };
        bool is_going = to_tick_end(a_, at_a_, 0) && to_tick_end(b_, at_b_, 1);
        while (is_going && a_.tick_at(at_a_) != b_.tick_at(at_b_)) {
            is_going = a_.tick_at(at_a_) < b_.tick_at(at_b_) ? to_tick_end(a_, at_a_, 0) : to_tick_end(b_, at_b_, 1);
        }
        return is_going;
    }

    // Returns false if there is nothing more to compare. A part that cannot be read costs the rest of its segment.
    template <class Action> bool reading(Action action) {
        try {
            return action();
        } catch (const Unreadable& cause) {
            verdict_.omit(cause.what());
        }
        cursors_ = {};
        const auto tick_after = [](const History& history, Moment moment) {
            const Moment end = history.segment_end(moment);
            return end < history.last() ? history.store().keyframe_of(end).head().most_tick + 1 : ~std::uint64_t{0};
        };
        const bool a_is_readable = is_readable(a_, at_a_);
        const std::uint64_t tick = std::max(a_is_readable ? 0 : tick_after(a_, at_a_),
                                            !a_is_readable && is_readable(b_, at_b_) ? 0 : tick_after(b_, at_b_));
        const std::optional<Moment> next_a = a_.end_of_tick(tick);
        const std::optional<Moment> next_b = b_.end_of_tick(tick);
        if (next_a <= at_a_ || next_b <= at_b_) {
            return false;
        }
        at_a_ = *next_a;
        at_b_ = *next_b;
        are_alike_ = false;
        return true;
    }

    static bool is_readable(const History& history, Moment moment) {
        try {
            (void)history.image(history.next_tick(history.next_tick(moment)));
            return true;
        } catch (const Unreadable&) {
            return false;
        }
    }

    // The worlds are brought up to date only when two stretches differ in some byte.
    const World& world_at(std::size_t side, Moment moment) {
        if (std::unique_ptr<HistoryCursor>& cursor = cursors_[side]; cursor) {
            cursor->advance_to(moment);
        } else {
            cursor = std::make_unique<HistoryCursor>(side == 0 ? a_ : b_, moment);
        }
        return cursors_[side]->world();
    }

    // Returns whether the two stretches are the same step for step.
    bool compare(Moment to_a, Moment to_b) {
        const Stretch a{a_, at_a_, to_a};
        const Stretch b{b_, at_b_, to_b};
        const bool repeats = std::exchange(are_alike_, false) && number_alike_ && repeats_exactly(a, b);
        try {
            repeats ? void() : verdict_.compare(a, world_at(0, to_a), b, world_at(1, to_b));
        } catch (const Unreadable&) {
            const auto is_light = [](const Stretch& one) {
                return one.to > one.from && one.history.is_light(one.to - 1);
            };
            if (!number_alike_ || (!is_light(a) && !is_light(b))) {
                throw;
            }
            verdict_.blame_light(a, b);
        }
        at_a_ = to_a;
        at_b_ = to_b;
        are_alike_ = true;
        return repeats;
    }

    void note_other_ends() {
        const std::uint64_t tick_a = a_.tick_at(a_.last());
        const std::uint64_t tick_b = b_.tick_at(b_.last());
        const auto end_text = [&](const History& history) -> std::optional<std::string> {
            if (tick_a != tick_b) {
                return std::to_string(history.tick_at(history.last()));
            }
            return history.last() > history.first() ? writer_text(history.outline(history.last() - 1)) : "the start";
        };
        verdict_.blame({a_, at_a_, at_a_}, {}, {b_, at_b_, at_b_}, {},
                       {.subject = tick_a != tick_b ? "last tick" : "last step", .a = end_text(a_), .b = end_text(b_)});
        inputs_ = inputs_.empty() ? "one run goes on where the other ends" : inputs_;
    }

    // Compares one more tick. Returns false if a gap leaves nothing more to compare.
    bool advance() {
        if ((at_a_ == a_.last() && b_.tick_at(b_.last()) > b_.tick_at(at_b_)) ||
            (at_b_ == b_.last() && a_.tick_at(a_.last()) > a_.tick_at(at_a_))) {
            note_other_ends();
            return true;
        }
        const Stretch a{a_, at_a_, next_comparison(a_, at_a_)};
        const Stretch b{b_, at_b_, next_comparison(b_, at_b_)};
        const bool has_gap_in_a = verdict_.omit_unrecorded(a, 0);
        if (verdict_.omit_unrecorded(b, 1) || has_gap_in_a) {
            const bool have_met = meet();
            have_met ? (void)compare(at_a_, at_b_) : void();
            return have_met;
        }
        // A run that breaks off inside a tick is compared with as much of the other.
        const bool end_alike = a.to == a_.last() && b.to == b_.last() && a_.tick_at(a.to) == b_.tick_at(b.to) &&
                               a_.next_system_at(a.to) == b_.next_system_at(b.to);
        const std::optional<Moment> cut_a = !end_alike && b.to == b_.last() ? breaking_point(b, a) : std::nullopt;
        const std::optional<Moment> cut_b = !end_alike && a.to == a_.last() ? breaking_point(a, b) : std::nullopt;
        const Stretch part_a{a_, a.from, cut_a.value_or(a.to)};
        const Stretch part_b{b_, b.from, cut_b.value_or(b.to)};
        const bool repeats = compare(part_a.to, part_b.to);
        if ((cut_a || cut_b) && !verdict_.has_difference()) {
            note_other_ends();
        } else if (inputs_.empty() && !repeats) {
            inputs_ = compare_inputs(part_a, part_b);
        }
        return true;
    }

    const History& a_;
    const History& b_;
    /// The moments up to which the runs have been compared.
    Moment at_a_;
    Moment at_b_;
    detail::Verdict verdict_;
    std::string inputs_;
    std::array<std::unique_ptr<HistoryCursor>, 2> cursors_;
    /// Whether the two worlds have been found equal at those moments, and the histories give the same numbers.
    bool are_alike_ = false;
    bool number_alike_ = a_.recorded_types()->agrees_with(*b_.recorded_types());
};

} // namespace

std::optional<Divergence> first_divergence(const History& a, const History& b, const DiffOptions& options,
                                           const Progress& progress) {
    // Two runs of a program seldom put anything at the same address.
    DiffOptions of_runs = options;
    of_runs.ignores_addresses = detail::is_foreign(a) && detail::is_foreign(b);
    return RunWalk{a, b, of_runs}.run(progress);
}

std::string to_string(const Divergence& divergence) {
    std::string text = "tick " + std::to_string(divergence.tick);
    if (divergence.has_difference()) {
        const char* same = divergence.not_compared.empty() ? "the inputs were the same"
                                                           : "the inputs that could be compared were the same";
        text += (divergence.writer.empty() ? "" : ", " + divergence.writer) + ": " + to_string(divergence.difference) +
                '\n' + (divergence.inputs.empty() ? same : "the inputs differed: " + divergence.inputs);
    } else {
        text = "not everything could be compared up to " + text;
    }
    for (const std::string& omitted : divergence.not_compared) {
        text += "\nnot compared: " + omitted;
    }
    return text;
}

} // namespace oecs
