#include <oecs/host/scripts/detail/file_watch.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

// Writing is not among them, because the file is not whole then. Without IN_MASK_ADD, asking again for a watch would
// clear its mask for a moment.
constexpr std::uint32_t wanted_events =
    IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE | IN_ATTRIB | IN_ONLYDIR | IN_MASK_ADD;

// Nobody closes a new link, so its creation is all that is heard of it.
bool is_link(const std::filesystem::path& file) {
    std::error_code gone;
    return std::filesystem::is_symlink(file, gone) ||
           (std::filesystem::is_regular_file(file, gone) && std::filesystem::hard_link_count(file, gone) > 1);
}

} // namespace

FileWatch::FileWatch()
    : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      alarm_(events_ < 0 ? -1 : eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
    if (alarm_ < 0) {
        const std::string cause = std::generic_category().message(errno);
        close(events_);
        throw Error{"files cannot be watched: " + cause + "; see the limit fs.inotify.max_user_instances"};
    }
}

FileWatch::~FileWatch() {
    close(events_);
    close(alarm_);
}

bool FileWatch::watch(const std::set<std::filesystem::path>& folders) {
    Watches next;
    for (const std::filesystem::path& folder : folders) {
        const auto known = folders_.find(folder);
        next[folder] = known != folders_.end() ? known->second : add(folder);
    }
    replace(std::move(next));
    return std::ranges::none_of(folders_, [](const auto& folder) { return folder.second < 0; });
}

int FileWatch::add(const std::filesystem::path& folder) const {
    const int number = inotify_add_watch(events_, folder.c_str(), wanted_events);
    return number >= 0 ? number : -errno;
}

std::error_code FileWatch::failure(const std::filesystem::path& folder) const {
    const auto found = folders_.find(folder);
    const int error = found != folders_.end() ? -found->second : 0;
    return {error > 0 && error != ENOENT && error != ENOTDIR ? error : 0, std::generic_category()};
}

void FileWatch::replace(Watches next) {
    for (const auto& [folder, number] : folders_) {
        if (number >= 0 && std::ranges::find(next, number, &Watches::value_type::second) == next.end()) {
            inotify_rm_watch(events_, number);
        }
    }
    folders_ = std::move(next);
}

std::set<std::filesystem::path> FileWatch::changes() {
    // A watch follows a folder and not its path. No event says that its parent has moved, or that it was deleted while
    // some program is in it, and an overflow may lose those that do come. So each path is looked up again.
    std::set<std::filesystem::path> changed;
    Watches next;
    for (const auto& [folder, number] : folders_) {
        if ((next[folder] = add(folder)) != number) {
            changed.insert(folder);
        }
    }
    replace(std::move(next));

    const auto note = [&](const inotify_event& event, const char* name) {
        for (const auto& [folder, number] : folders_) {
            if ((event.mask & IN_Q_OVERFLOW) != 0) {
                changed.insert(folder);
            } else if (number == event.wd && event.len > 0 &&
                       ((event.mask & IN_CREATE) == 0 || is_link(folder / name))) {
                changed.insert(folder / name);
            }
        }
    };
    // A read gives only whole events, and is not interrupted, since it never waits.
    std::array<char, 16384> buffer{};
    for (ssize_t size = 0; (size = ::read(events_, buffer.data(), buffer.size())) > 0;) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            inotify_event event{};
            std::memcpy(&event, at, sizeof event);
            note(event, at + sizeof event);
            at += sizeof event + event.len;
        }
    }
    return changed;
}

void FileWatch::wait(std::chrono::milliseconds at_most, const std::vector<int>& descriptors) {
    using namespace std::chrono_literals;
    std::vector<pollfd> waited{{events_, POLLIN, 0}, {alarm_, POLLIN, 0}};
    for (const int descriptor : descriptors) {
        waited.push_back({descriptor, POLLIN, 0});
    }
    poll(waited.data(), waited.size(), static_cast<int>(std::clamp(at_most, 0ms, 250ms).count()));
    eventfd_t count = 0;
    eventfd_read(alarm_, &count);
}

void FileWatch::wake() const {
    eventfd_write(alarm_, 1);
}

} // namespace oecs::detail
