#pragma once

#include <oecs/types/entity.hpp>

#include <string>

namespace oecs {

/// Returns a handle as `Entity(42:v3)`, or as `Entity(null)`.
std::string to_string(Entity entity);

} // namespace oecs

/// Lets an entity be the key of an unordered container.
template <> struct std::hash<oecs::Entity> {
    std::size_t operator()(oecs::Entity entity) const noexcept { return entity.bits(); }
};
