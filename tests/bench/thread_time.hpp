#pragma once

// The processor time of the calling thread, which a busy machine disturbs far less than the clock.

#include <ctime>
#include <functional>

namespace bench {

inline double thread_seconds() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

inline double thread_seconds_of(const std::function<void()>& work) {
    const double before = thread_seconds();
    work();
    return thread_seconds() - before;
}

} // namespace bench
