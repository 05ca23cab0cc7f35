#pragma once

#include <oecs/why/rerun/detail/candidates.hpp>

namespace oecs::detail {

/// Runs the step with some candidates changed, given in ascending order. Returns nothing once the budget is spent.
using Trial = std::function<std::optional<TrialOutcome>(const CandidateSet& candidates, Variation)>;

/// Gives an answer the inputs that decide a write, the most telling first, and those that were only looked at.
void find_deciding_inputs(const Candidates& candidates, const Trial& trial, RerunAnswer& answer);

/// Gives an answer one input that is not finite and keeps the write from being so, if there is any.
void find_input_not_finite(const Candidates& candidates, const Trial& trial, RerunAnswer& answer);

} // namespace oecs::detail
