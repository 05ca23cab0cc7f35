#include <oecs/host/scripts/detail/file_poll.hpp>

#include <utility>

#include <sys/stat.h>

namespace oecs::detail {

using std::chrono::system_clock;

system_clock::time_point time_of_change(const std::filesystem::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) {
        return {};
    }
    return system_clock::from_time_t(status.st_ctim.tv_sec) + std::chrono::nanoseconds{status.st_ctim.tv_nsec};
}

void FilePoll::follow(const std::filesystem::path& file, bool is_known) {
    if (const auto [entry, is_new] = files_.try_emplace(file); is_new && is_known) {
        entry->second.accepted = time_of_change(file);
    }
}

void FilePoll::accept(const std::filesystem::path& file_or_folder) {
    for (auto& [file, times] : files_) {
        if (file == file_or_folder || file.parent_path() == file_or_folder) {
            times.accepted = time_of_change(file);
        }
    }
}

std::set<std::filesystem::path> FilePoll::look() {
    std::set<std::filesystem::path> changed;
    for (auto& [file, times] : files_) {
        const system_clock::time_point now = time_of_change(file);
        if (std::exchange(times.last_seen, now) == now && now != times.accepted) {
            changed.insert(file);
        }
    }
    return changed;
}

} // namespace oecs::detail
