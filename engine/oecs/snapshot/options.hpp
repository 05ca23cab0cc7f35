#pragma once

#include <oecs/io/progress.hpp>

#include <cstdint>
#include <string>

namespace oecs {

/// The largest snapshot that is saved or loaded, unless the options say otherwise: 4 GiB.
inline constexpr std::uint64_t default_max_snapshot_bytes = std::uint64_t{4} << 30U;

/// The options of `save`.
struct SaveOptions {
    /// A larger snapshot is refused.
    std::uint64_t max_bytes = default_max_snapshot_bytes;
};

/// The options of `load`.
struct LoadOptions {
    /// A larger snapshot is refused before it is read.
    std::uint64_t max_bytes = default_max_snapshot_bytes;
    /// If this callback cancels the load, that throws Cancelled and changes nothing. The callback must not use the
    /// world.
    Progress progress{};
};

/// What a snapshot says about itself in its first bytes.
struct SnapshotHeader {
    /// The name of the world's game, which is empty if the world belonged to no game.
    std::string game{};
    /// The game's own version of its saves.
    std::uint32_t save_version = 0;
    /// How many ticks had ended.
    std::uint64_t tick = 0;

    friend bool operator==(const SnapshotHeader&, const SnapshotHeader&) = default;
};

} // namespace oecs
