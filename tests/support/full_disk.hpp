#pragma once

#include <sys/resource.h>

#include <csignal>
#include <cstdint>

namespace support {

/// While it lasts, this process can make no file longer than `room` bytes. That takes no privilege.
class FullDisk {
public:
    enum class Then : std::uint8_t { WritesFail, ProcessDies };

    explicit FullDisk(std::size_t room, Then then = Then::WritesFail)
        : handler_(std::signal(SIGXFSZ, then == Then::WritesFail ? SIG_IGN : die)) {
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit small{room, usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &usual_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    static void die(int /*signal*/) { std::raise(SIGKILL); }

    void (*handler_)(int);
    rlimit usual_{};
};

} // namespace support
