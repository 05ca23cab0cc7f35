#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <functional>
#include <vector>

#include <pthread.h>

namespace oecs::detail {

struct Landing;

/// What the signal handlers and the watchdog know of a thread that has run guarded code. It lasts as long as the
/// thread, and gives it a stack for handlers.
///
/// The end of the thread's own stack is closed as a reserve. An overflow runs into that first, so code that cannot be
/// left halfway, such as malloc, can be given room to finish.
class GuardedThread {
public:
    /// Returns the calling thread's record, or null if it has none. Safe in a signal handler.
    [[nodiscard]] static GuardedThread* current() noexcept;
    /// Returns the calling thread's record, which is made if need be.
    static GuardedThread& enrol();
    /// Gives every thread the whole of its stack back, and this one also the stack for handlers that it had before.
    static void release_all();
    /// Calls `visit` for each thread that has a record. No thread ends during its visit.
    static void for_each(const std::function<void(GuardedThread&)>& visit);

    GuardedThread(const GuardedThread&) = delete;
    GuardedThread& operator=(const GuardedThread&) = delete;

    /// Whether an access to this address means that the stack is used up.
    [[nodiscard]] bool is_stack_end(std::uintptr_t address) const noexcept;
    /// Lets the stack grow into the reserve. Returns false unless the reserve was closed and holds this address.
    bool open_reserve(std::uintptr_t address) noexcept;
    void close_reserve() noexcept;

    /// Begins a new stretch of work, which the watchdog times from zero. Only the thread itself may call this.
    void restart_clock() noexcept {
        stretch.store(stretch.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }

    const pthread_t handle = pthread_self();
    const int id;
    /// Where a fault in the innermost guarded call jumps to, or null outside guarded code.
    std::atomic<Landing*> landing{nullptr};

    /// The number of the stretch of work that is being timed.
    std::atomic<std::uint64_t> stretch{1};
    /// How long a stretch may use the processor, and how long it may sleep. The first is zero outside guarded code.
    std::atomic<std::chrono::milliseconds> work_limit{};
    std::atomic<std::chrono::milliseconds> sleep_limit{};
    /// The stretch that the watchdog wants stopped.
    std::atomic<std::uint64_t> overdue{0};

    /// What the watchdog has measured of this thread. No other thread uses it.
    struct Watch {
        std::uint64_t stretch = 0;
        std::chrono::nanoseconds work_at_start{};
        std::chrono::milliseconds asleep{};
    } watch;

private:
    GuardedThread();
    ~GuardedThread();
    void find_stack();

    std::vector<char> handler_stack_;
    stack_t previous_handler_stack_{};
    std::uintptr_t stack_end_ = 0;
    bool has_reserve_ = false;
    std::atomic<bool> reserve_closed_{false};
};

} // namespace oecs::detail
