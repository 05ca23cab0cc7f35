#pragma once

// A shipped game's engine does not include this file, which hooks into the process.

#ifndef _WIN32
#include <pthread.h>
#endif

namespace oecs::detail {

/// Tells an object that `fork` has copied it into a child process, where none of the threads that it started exist.
class ForkWitness {
public:
    /// Whether this is another process than the one that made the witness. It makes no system call.
    [[nodiscard]] bool is_in_child() const noexcept { return forks_ != count_forks(); }

private:
    static unsigned count_forks() noexcept {
        static unsigned forks = 0;
#ifndef _WIN32
        [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
#endif
        return forks;
    }

    unsigned forks_ = count_forks();
};

} // namespace oecs::detail
