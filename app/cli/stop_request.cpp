#include "stop_request.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>

namespace oecs::cli {

namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::chrono::steady_clock::time_point> first_signal_time;

void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void on_stop_signal(int signal) {
    const auto now = std::chrono::steady_clock::now();
    if (first_signal == 0) {
        first_signal_time = now;
        first_signal = signal;
    } else if (signal != SIGPIPE && now - first_signal_time.load() > std::chrono::seconds{1}) {
        // Not at once, since `timeout` and closing terminals send their signal twice.
        die_of(signal);
    }
}

} // namespace

StopRequest::StopRequest() {
    struct sigaction own {};
    own.sa_handler = on_stop_signal;
    own.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        // One that is ignored, as under nohup, stays so.
        if (sigaction(signals[i], nullptr, &usual_[i]) == 0 && usual_[i].sa_handler != SIG_IGN) {
            sigaction(signals[i], &own, nullptr);
        }
    }
}

StopRequest::~StopRequest() {
    for (std::size_t i = 0; i < signals.size(); ++i) {
        sigaction(signals[i], &usual_[i], nullptr);
    }
}

int StopRequest::signal() {
    return first_signal;
}

void StopRequest::obey() {
    constexpr int status_of_signals = 128;
    die_of(first_signal);
    std::_Exit(status_of_signals + first_signal);
}

} // namespace oecs::cli
