// Walks two runs side by side. What counts as a difference is in verdict.cpp.

#include <oecs/history/divergence.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/detail/verdict.hpp>
#include <oecs/snapshot/frame.hpp>

#include <algorithm>

namespace oecs {

using detail::Stretch;

namespace {

// The next moment at which a run is compared. A load that stays within its tick is none, since the other run may lack
// it and yet be the same.
Moment next_comparison(const History& history, Moment moment) {
    const auto is_passed = [&] {
        const Step& step = history.step(moment - 1);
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
            HistoryCursor cursor_a{a_, at_a_};
            HistoryCursor cursor_b{b_, at_b_};
            compare(cursor_a, at_a_, cursor_b, at_b_);
            while (!verdict_.has_difference() && (at_a_ < a_.last() || at_b_ < b_.last()) &&
                   advance(cursor_a, cursor_b)) {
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
                if (history.step(moment - 1).kind == StepKind::TickEnd) {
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

    void compare(HistoryCursor& cursor_a, Moment to_a, HistoryCursor& cursor_b, Moment to_b) {
        const Stretch a{a_, std::exchange(at_a_, to_a), to_a};
        const Stretch b{b_, std::exchange(at_b_, to_b), to_b};
        while (cursor_a.moment() < to_a && cursor_a.advance()) {
        }
        while (cursor_b.moment() < to_b && cursor_b.advance()) {
        }
        verdict_.compare(a, cursor_a.world(), b, cursor_b.world());
    }

    void note_other_ends() {
        const std::uint64_t tick_a = a_.tick_at(a_.last());
        const std::uint64_t tick_b = b_.tick_at(b_.last());
        const auto end_text = [&](const History& history) -> std::optional<std::string> {
            if (tick_a != tick_b) {
                return std::to_string(history.tick_at(history.last()));
            }
            return history.last() > history.first() ? writer_text(history.step(history.last() - 1)) : "the start";
        };
        verdict_.blame({a_, at_a_, at_a_}, {}, {b_, at_b_, at_b_}, {},
                       {.subject = tick_a != tick_b ? "last tick" : "last step", .a = end_text(a_), .b = end_text(b_)});
        inputs_ = inputs_.empty() ? "one run goes on where the other ends" : inputs_;
    }

    // Compares one more tick. Returns false if a gap leaves nothing more to compare.
    bool advance(HistoryCursor& cursor_a, HistoryCursor& cursor_b) {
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
            have_met ? compare(cursor_a, at_a_, cursor_b, at_b_) : void();
            return have_met;
        }
        // A run that breaks off inside a tick is compared with as much of the other.
        const bool end_alike = a.to == a_.last() && b.to == b_.last() && a_.tick_at(a.to) == b_.tick_at(b.to) &&
                               a_.next_system_at(a.to) == b_.next_system_at(b.to);
        const std::optional<Moment> cut_a = !end_alike && b.to == b_.last() ? breaking_point(b, a) : std::nullopt;
        const std::optional<Moment> cut_b = !end_alike && a.to == a_.last() ? breaking_point(a, b) : std::nullopt;
        const Stretch part_a{a_, a.from, cut_a.value_or(a.to)};
        const Stretch part_b{b_, b.from, cut_b.value_or(b.to)};
        compare(cursor_a, part_a.to, cursor_b, part_b.to);
        if ((cut_a || cut_b) && !verdict_.has_difference()) {
            note_other_ends();
        } else if (inputs_.empty()) {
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
};

} // namespace

std::optional<Divergence> first_divergence(const History& a, const History& b, const DiffOptions& options,
                                           const Progress& progress) {
    return RunWalk{a, b, options}.run(progress);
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
