#pragma once

#include <oecs/schema/type.hpp>

namespace oecs::detail {

/// A run-time type with the shape and defaults of `type`, as a snapshot of it would give. It needs none of the code
/// behind `type`, so holding it keeps no library loaded.
[[nodiscard]] TypeRef code_free_type(const Type& type);

} // namespace oecs::detail
