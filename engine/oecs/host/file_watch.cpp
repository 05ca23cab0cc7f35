#include <oecs/host/detail/file_watch.hpp>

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

// Neither creating nor writing is among them, because the file is not whole then.
constexpr std::uint32_t wanted_events =
    IN_CLOSE_WRITE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE | IN_ATTRIB | IN_MOVE_SELF | IN_ONLYDIR;

constexpr auto is_missing = [](const auto& folder) { return folder.second < 0; };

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
    std::set<int> unused;
    std::erase_if(folders_, [&](const auto& known) {
        unused.insert(known.second);
        return !folders.contains(known.first);
    });
    for (const std::filesystem::path& folder : folders) {
        const auto [known, is_new] = folders_.try_emplace(folder);
        if (is_new) {
            known->second = inotify_add_watch(events_, folder.c_str(), wanted_events);
        }
        unused.erase(known->second);
    }
    for (const int number : unused) {
        inotify_rm_watch(events_, number);
    }
    return std::ranges::none_of(folders_, is_missing);
}

std::set<std::filesystem::path> FileWatch::add_missing() {
    std::set<std::filesystem::path> found;
    for (auto& [folder, number] : folders_) {
        if (number < 0 && (number = inotify_add_watch(events_, folder.c_str(), wanted_events)) >= 0) {
            found.insert(folder);
        }
    }
    return found;
}

std::set<std::filesystem::path> FileWatch::changes() {
    std::set<std::filesystem::path> changed;
    const auto note = [&](const inotify_event& event, const char* name) {
        const bool lost = (event.mask & (IN_IGNORED | IN_MOVE_SELF)) != 0;
        for (auto& [folder, number] : folders_) {
            if ((event.mask & IN_Q_OVERFLOW) != 0 || number == event.wd) {
                changed.insert(event.len > 0 ? folder / name : folder);
                number = lost ? -1 : number;
            }
        }
        if ((event.mask & IN_MOVE_SELF) != 0) {
            inotify_rm_watch(events_, event.wd);
        }
    };
    std::array<char, 16384> buffer{};
    for (ssize_t size = 0; (size = ::read(events_, buffer.data(), buffer.size())) > 0;) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            inotify_event event{};
            std::memcpy(&event, at, sizeof event);
            note(event, at + sizeof event);
            at += sizeof event + event.len;
        }
    }
    changed.merge(add_missing());
    return changed;
}

void FileWatch::wait(std::chrono::milliseconds at_most, const std::vector<int>& descriptors) {
    using namespace std::chrono_literals;
    std::vector<pollfd> waited{{events_, POLLIN, 0}, {alarm_, POLLIN, 0}};
    for (const int descriptor : descriptors) {
        waited.push_back({descriptor, POLLIN, 0});
    }
    const std::chrono::milliseconds longest = std::ranges::any_of(folders_, is_missing) ? 250ms : 24h;
    poll(waited.data(), waited.size(), static_cast<int>(std::clamp(at_most, 0ms, longest).count()));
    eventfd_t count = 0;
    eventfd_read(alarm_, &count);
}

void FileWatch::wake() const {
    eventfd_write(alarm_, 1);
}

} // namespace oecs::detail
