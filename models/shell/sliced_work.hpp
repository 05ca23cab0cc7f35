#pragma once

#include <chrono>
#ifndef Q_MOC_RUN // Qt 6.4's moc cannot read this header.
#include <coroutine>
#endif
#include <utility>

/// Long work on the window's thread, written as a coroutine and run a slice of time at a time.
///
/// It says `co_yield steps` as it goes, with a rough count of the entities that it has dealt with since, and may be
/// put aside there. The world can change meanwhile, so it must hold no reference into it. Dropping it cancels it.
class SlicedWork {
public:
    /// The clock is read once in this many steps.
    static constexpr std::size_t stride = 2048;

    struct promise_type {
        struct Pause : std::suspend_always {
            bool due = false;
            bool await_ready() const noexcept { return !due; }
        };

        SlicedWork get_return_object() { return SlicedWork(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        Pause yield_value(std::size_t more) {
            steps = steps + more < stride ? steps + more : 0;
            return {{}, steps == 0};
        }
        void return_void() {}
        void unhandled_exception() { throw; }

        std::size_t steps = 0;
    };

    SlicedWork() = default;
    SlicedWork(SlicedWork&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    SlicedWork& operator=(SlicedWork other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~SlicedWork() {
        if (handle_) {
            handle_.destroy();
        }
    }

    bool pending() const { return handle_ && !handle_.done(); }

    /// Runs the work for about that long, and returns whether it has ended. What it throws comes out here, and ends it.
    bool run(std::chrono::milliseconds slice) {
        const auto end = std::chrono::steady_clock::now() + slice;
        while (pending() && std::chrono::steady_clock::now() < end) {
            handle_.resume();
        }
        return !pending();
    }

private:
    using Handle = std::coroutine_handle<promise_type>;

    explicit SlicedWork(Handle handle) : handle_(handle) {}

    Handle handle_;
};
