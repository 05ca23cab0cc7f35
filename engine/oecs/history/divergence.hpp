#pragma once

#include <oecs/history/diff.hpp>
#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>

namespace oecs {

/// Why two runs, A and B, cannot be called the same: the place where they first part, or else what could not be
/// compared.
struct Divergence {
    /// The tick in which they part. If no difference was found, it is the last that was compared.
    std::uint64_t tick = 0;
    /// The step that made the difference on each side, if that side has one.
    std::optional<Moment> step_a{};
    std::optional<Moment> step_b{};
    /// Who took that step; empty if the runs differ from the start, or one just ends.
    std::string writer{};
    Difference difference{};
    /// How their inputs first differed, up to that tick; empty if they did not.
    std::string inputs{};
    /// A phrase for each part of the runs that could not be compared, such as a gap or a field that only one has.
    std::vector<std::string> not_compared{};
    /// The moment of each run at which the comparison stopped, which is usually the end of that tick.
    Moment end_a = 0;
    Moment end_b = 0;

    /// False if the runs agree in all that could be compared, so that only `not_compared` has something to say.
    [[nodiscard]] bool has_difference() const { return !difference.subject.empty(); }
};

/// Describes a divergence in lines: `tick 12, Payout: 5:v1 Chips.amount: 110 -> 90`, whether the inputs differed, and
/// what was not compared.
[[nodiscard]] std::string to_string(const Divergence& divergence);

/// Compares two runs at the end of each tick, and then finds the step that made the first difference. One that is gone
/// again by the end of its tick does not count; a failure on one side does. Returns nothing only if all of both runs
/// was compared and agrees. Throws Cancelled.
[[nodiscard]] std::optional<Divergence>
first_divergence(const History& a, const History& b, const DiffOptions& options = {}, const Progress& progress = {});

} // namespace oecs
