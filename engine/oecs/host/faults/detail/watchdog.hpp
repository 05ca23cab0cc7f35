#pragma once

#include <oecs/io/fork_witness.hpp>

#include <condition_variable>
#include <csignal>
#include <memory>
#include <mutex>
#include <thread>

namespace oecs::detail {

/// The signal that the watchdog sends. Debuggers pass it on silently, and a process that does not expect it ignores it.
inline constexpr int overdue_signal = SIGURG;

/// A thread that signals every GuardedThread which is over its limit, until it has stopped.
class Watchdog {
public:
    /// Returns the one watchdog of the process, which runs while anyone holds it.
    [[nodiscard]] static std::shared_ptr<Watchdog> share();
    /// Whether the watchdog sent this. Safe in a signal handler.
    [[nodiscard]] static bool sent(const siginfo_t& signal) noexcept;

    Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

private:
    void watch();

    ForkWitness forks_;
    std::mutex mutex_;
    std::condition_variable wake_;
    bool ending_ = false;
    std::thread thread_;
};

} // namespace oecs::detail
