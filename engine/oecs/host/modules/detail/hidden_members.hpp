#pragma once

// The parts of values that no description covers: transient members, and the insides of managed objects.

#include <oecs/core/detail/state.hpp>
#include <oecs/schema/detail/loaded_code.hpp>
#include <oecs/schema/hidden_parts.hpp>

namespace oecs::detail {

/// Whether a value of one type is a value of the other as it stands, its hidden parts included.
bool is_interchangeable(const Type& a, const Type& b);

/// Those of `candidates` that the hidden parts of the world's values may point into. `carried` are the types whose
/// values the candidates' code has made, and that were taken over as they stood.
std::vector<CodeRef> code_still_needed(const State& state, const std::vector<CodeRef>& candidates,
                                       const std::vector<const Type*>& carried);

} // namespace oecs::detail
