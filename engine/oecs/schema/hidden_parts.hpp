#pragma once

// The parts of a compiled type that its description does not cover, and that are therefore neither saved nor compared.

#include <oecs/schema/type.hpp>

namespace oecs::detail {

/// Whether the type is described by OECS_TRANSIENT_COMPONENT, or is like one in having bytes but no fields.
bool is_transient_component(const Type& type);

/// The transient members of a compiled struct.
std::vector<const Entry*> transient_members(const Type& type);

/// Whether the type is a transient component, or has a transient member at any depth.
bool has_hidden_parts(const Type& type);

/// Whether a value of one type is a value of the other as it stands, its hidden parts included.
bool is_interchangeable(const Type& a, const Type& b);

} // namespace oecs::detail
