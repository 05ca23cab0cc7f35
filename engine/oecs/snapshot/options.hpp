#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace oecs {

/// The largest snapshot that is saved or loaded, unless the options say otherwise: 4 GiB.
inline constexpr std::uint64_t default_max_snapshot_bytes = std::uint64_t{4} << 30U;

struct SaveOptions {
    /// A larger snapshot is refused.
    std::uint64_t max_bytes = default_max_snapshot_bytes;
};

struct LoadOptions {
    /// A larger snapshot is refused before it is read.
    std::uint64_t max_bytes = default_max_snapshot_bytes;
    /// Called now and then with the share of the work that is done, which rises from 0 to 1. Returning false cancels
    /// the load, which then throws and changes nothing. It must not use the world.
    std::function<bool(double done)> progress{};
};

/// What a snapshot says about itself in its first bytes.
struct SnapshotHeader {
    /// Empty if the world belonged to no game.
    std::string game{};
    /// The game's own version of its saves.
    std::uint32_t save_version = 0;
    std::uint64_t tick = 0;

    friend bool operator==(const SnapshotHeader&, const SnapshotHeader&) = default;
};

} // namespace oecs
