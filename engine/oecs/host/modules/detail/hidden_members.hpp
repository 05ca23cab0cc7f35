#pragma once

// The parts of values that no description covers: transient members, and the insides of managed objects.

#include <oecs/core/state/state.hpp>
#include <oecs/schema/hidden_parts.hpp>
#include <oecs/schema/loaded_code.hpp>

namespace oecs::detail {

/// Those of `candidates` that the hidden parts of the world's values may point into. `carried` are the types whose
/// values the candidates' code has made, and that were taken over as they stood.
std::vector<CodeRef> code_still_needed(const State& state, const std::vector<CodeRef>& candidates,
                                       const std::vector<const Type*>& carried);

} // namespace oecs::detail
