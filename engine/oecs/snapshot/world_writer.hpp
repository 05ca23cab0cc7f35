#pragma once

#include <oecs/core/world.hpp>
#include <oecs/snapshot/options.hpp>

namespace oecs::detail {

/// What a snapshot says about a system that a fault has disabled.
enum class SavedFaults : std::uint8_t {
    Forgotten, ///< It is enabled, so that the build which loads it gets its chance.
    Kept,      ///< It is disabled, as a return to a moment of the same run needs.
};

/// Returns the bytes of the world's snapshot. The caller has made sure that the world is at rest.
[[nodiscard]] std::string write_world(const World& world, const SaveOptions& options,
                                      SavedFaults faults = SavedFaults::Forgotten);

} // namespace oecs::detail
