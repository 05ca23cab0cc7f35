#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>

namespace oecs::detail {

/// When a file was last changed in any way, which unlike the time of its last write cannot be set back. It is the
/// earliest of all times if there is no such file.
[[nodiscard]] std::chrono::system_clock::time_point time_of_change(const std::filesystem::path& file);

/// Finds the changes that a FileWatch misses, as on a network drive, by looking at the files now and then.
class FilePoll {
public:
    /// Looks at a file from now on. If it is new to the poll and `is_known` is false, its being there is a change.
    void follow(const std::filesystem::path& file, bool is_known);
    /// Takes a file, or all the files of a folder, as they are now.
    void accept(const std::filesystem::path& file_or_folder);
    /// Returns the files that have changed since they were accepted, but not since the last call. So a file that is
    /// still being written is left for later, and so is one that the watch is about to report.
    [[nodiscard]] std::set<std::filesystem::path> look();

private:
    struct Times {
        std::chrono::system_clock::time_point accepted;
        std::chrono::system_clock::time_point last_seen;
    };

    std::map<std::filesystem::path, Times> files_;
};

} // namespace oecs::detail
