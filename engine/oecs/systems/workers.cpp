#include <oecs/systems/workers.hpp>

#ifdef OECS_WITH_TBB
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#endif

#include <algorithm>

namespace oecs::detail {

#ifdef OECS_WITH_TBB

struct Workers::Arena {
    tbb::task_arena arena;
};

// More threads than processors would gain nothing, and oneTBB would complain on the standard error.
Workers::Workers(unsigned threads) : threads_(static_cast<unsigned>(tbb::info::default_concurrency())) {
    threads_ = threads == 0 ? threads_ : std::min(threads, threads_);
    arena_ = std::make_unique<Arena>(Arena{tbb::task_arena{static_cast<int>(threads_)}});
}

void Workers::run(std::size_t count, void (*task)(void*, std::size_t), void* context) {
    // The arena would give every thread, this one too, the floating-point mode of its first run.
    tbb::task_group_context callers_mode{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
    arena_->arena.execute([=, &callers_mode] {
        tbb::parallel_for(
            std::size_t{0}, count, [=](std::size_t index) { task(context, index); }, tbb::simple_partitioner{},
            callers_mode);
    });
}

#else

struct Workers::Arena {};

Workers::Workers(unsigned /*threads*/) {}

void Workers::run(std::size_t count, void (*task)(void*, std::size_t), void* context) {
    for (std::size_t index = 0; index < count; ++index) {
        task(context, index);
    }
}

#endif

Workers::~Workers() = default;

} // namespace oecs::detail
