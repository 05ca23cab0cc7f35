#pragma once

#include <array>
#include <csignal>

namespace oecs::cli {

/// While one exists, Ctrl+C, SIGTERM, a hang-up and a closed pipe do not end the program, but ask it to stop. One that
/// comes more than a second after the first does end it, in case the work is stuck.
class StopRequest {
public:
    StopRequest();
    StopRequest(const StopRequest&) = delete;
    StopRequest& operator=(const StopRequest&) = delete;
    ~StopRequest();

    /// Returns the signal that has asked the program to stop, or 0.
    [[nodiscard]] static int signal();
    /// Ends the program as that signal would have, so that a shell's loop ends too.
    [[noreturn]] static void obey();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

    std::array<struct sigaction, signals.size()> usual_{};
};

} // namespace oecs::cli
