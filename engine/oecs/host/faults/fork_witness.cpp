#include <oecs/host/faults/fork_witness.hpp>

#include <pthread.h>

namespace oecs::detail {

unsigned ForkWitness::count_forks() noexcept {
    static unsigned forks = 0;
    [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
    return forks;
}

} // namespace oecs::detail
