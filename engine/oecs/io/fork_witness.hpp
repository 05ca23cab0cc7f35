#pragma once

// Only the tools include this file, which needs POSIX.

#include <pthread.h>

namespace oecs::detail {

/// Tells an object that `fork` has copied it into a child process, where none of the threads that it started exist.
class ForkWitness {
public:
    /// Whether this is another process than the one that made the witness. It makes no system call.
    [[nodiscard]] bool is_in_child() const noexcept { return forks_ != count_forks(); }

private:
    static unsigned count_forks() noexcept {
        static unsigned forks = 0;
        [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
        return forks;
    }

    unsigned forks_ = count_forks();
};

} // namespace oecs::detail
