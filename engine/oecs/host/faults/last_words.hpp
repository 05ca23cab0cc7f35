#pragma once

#include <functional>

namespace oecs::detail {

/// While one exists, a process that calls `exit`, or crashes with a FaultBarrier's handlers in place, first gives its
/// other threads up to a quarter of a second to finish something.
class LastWords {
public:
    /// `are_said` tells whether they have. A signal handler calls it, so it may only read atomics.
    explicit LastWords(std::function<bool()> are_said);
    LastWords(const LastWords&) = delete;
    LastWords& operator=(const LastWords&) = delete;
    ~LastWords();

    /// Whether this one will be waited for, which is so unless there are more than 16.
    [[nodiscard]] bool is_listed() const;
    /// Waits for all that exist. It is safe in a signal handler.
    static void await() noexcept;

private:
    std::function<bool()> are_said_;
};

} // namespace oecs::detail
