#pragma once

#include <cstddef>
#include <memory>

namespace oecs::detail {

/// The threads of one group. This is the only place that knows the task library.
class Workers {
public:
    /// Starts that many threads, or one for each processor if `threads` is 0.
    explicit Workers(unsigned threads);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Returns the number of threads, which is 1 in a build without oneTBB.
    [[nodiscard]] unsigned threads() const { return threads_; }

    /// Calls `task(context, i)` for each i below `count`, on this thread and the others, and waits for all.
    /// Every call has this thread's floating-point mode, such as its rounding and flush-to-zero.
    void run(std::size_t count, void (*task)(void* context, std::size_t index), void* context);

private:
    struct Arena;

    unsigned threads_ = 1;
    std::unique_ptr<Arena> arena_;
};

} // namespace oecs::detail
