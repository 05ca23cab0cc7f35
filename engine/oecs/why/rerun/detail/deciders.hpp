#pragma once

#include <oecs/why/rerun/detail/candidates.hpp>

namespace oecs::detail {

/// A candidate that was found to decide the write.
struct Decider {
    std::size_t candidate = 0;
    Influence influence = Influence::Value;
    /// The nearest other value at which it showed that influence.
    Variation variation = Variation::Up;
};

/// Ranks the deciders, and makes them the inputs of an answer. All else that was read is listed as looked at.
void report_deciders(const Candidates& candidates, std::vector<Decider> deciders, RerunAnswer& answer);

} // namespace oecs::detail
