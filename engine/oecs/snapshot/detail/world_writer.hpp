#pragma once

#include <oecs/core/world.hpp>
#include <oecs/snapshot/options.hpp>

namespace oecs::detail {

/// The bytes of the world's snapshot. The caller has made sure that the world is at rest.
[[nodiscard]] std::string write_world(const World& world, const SaveOptions& options);

} // namespace oecs::detail
