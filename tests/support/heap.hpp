#pragma once

// For a program that also compiles heap.cpp, which replaces operator new.

#include <cstddef>

namespace support {

/// Of all threads, since the program began.
std::size_t allocation_count();
std::size_t live_bytes();

/// While it lasts, this thread's allocations throw from the one with the index `first`, counted from 0, until `count`
/// have. The innermost decides, so one with a count of 0 exempts a test's own code.
class Shortage {
public:
    Shortage(std::size_t first, std::size_t count);
    Shortage(const Shortage&) = delete;
    Shortage& operator=(const Shortage&) = delete;
    ~Shortage();

    [[nodiscard]] bool has_struck() const { return count_ > 0 && seen_ > first_; }
    /// Counts one allocation.
    bool refuses() { return seen_++ >= first_ && seen_ - first_ <= count_; }

private:
    std::size_t first_;
    std::size_t count_;
    std::size_t seen_ = 0;
    Shortage* outer_;
};

} // namespace support
