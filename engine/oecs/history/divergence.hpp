#pragma once

#include <oecs/history/diff.hpp>
#include <oecs/history/history.hpp>
#include <oecs/snapshot/progress.hpp>

namespace oecs {

/// Where two runs, A and B, first part.
struct Divergence {
    std::uint64_t tick = 0;
    /// The step that made the difference on each side, if that side has one.
    std::optional<Moment> step_a{};
    std::optional<Moment> step_b{};
    /// Who took it; empty if the runs differ from the start, or one just ends.
    std::string writer{};
    Difference difference{};
    /// How their inputs first differed, up to that tick; empty if they did not.
    std::string inputs{};
};

/// Two lines: `tick 12, Payout: 5:v1 Chips.amount: 110 -> 90`, and whether the inputs differed.
[[nodiscard]] std::string to_string(const Divergence& divergence);

/// Compares two runs from the first tick that both hold, at the end of each, and then finds the step that made the
/// first difference. One that is gone again by the end of its tick does not count; a failure on one side does.
/// Throws Cancelled.
[[nodiscard]] std::optional<Divergence>
first_divergence(const History& a, const History& b, const DiffOptions& options = {}, const Progress& progress = {});

namespace detail {

/// Some steps of a history.
struct Stretch {
    const History& history;
    Moment from;
    Moment to;
};

/// Given the worlds at the ends of two stretches that began alike.
std::optional<Divergence> find_divergence(const Stretch& a, const World& end_a, const Stretch& b, const World& end_b,
                                          const DiffOptions& options);

} // namespace detail

} // namespace oecs
