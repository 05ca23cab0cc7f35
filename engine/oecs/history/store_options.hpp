#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oecs {

/// A store is a file in the user's cache folder that takes a history's steps, so that none has to make room in memory.
/// It is deleted when the history ends. Past its limit the oldest ticks become light, unless they have a bookmark.
struct StoreOptions {
    static constexpr std::uint64_t unlimited = ~std::uint64_t{0};
    static constexpr std::uint64_t default_max_disk_bytes = std::uint64_t{8} << 30U;

    /// A store with a name is written from the first step on, and a crash leaves it behind as a recording. One without
    /// is made only when memory is full, and never outlasts the process.
    std::string name{};
    /// The store takes at most this much, and at most half of the room that the disk has.
    std::uint64_t max_disk_bytes = default_max_disk_bytes;
};

/// The folder of the stores: `oecs/history` in the user's cache folder.
[[nodiscard]] std::filesystem::path store_folder();

/// Lists the stores that programs have left behind by crashing, newest first. Each opens as a recording.
[[nodiscard]] std::vector<std::filesystem::path> abandoned_stores();

} // namespace oecs
