// The engine's benchmarks. Arguments name the groups to run; with none, all run.

#include <bench/workloads.hpp>

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<std::size_t> allocation_count{0};

void* allocate(std::size_t size, std::size_t alignment) {
    allocation_count.fetch_add(1, std::memory_order_relaxed);
    void* memory =
        alignment == 0 ? std::malloc(size + 1) : std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

} // namespace

void* operator new(std::size_t size) {
    return allocate(size, 0);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

std::size_t bench::allocations() {
    return allocation_count;
}

int main(int argc, char** argv) {
    const std::vector<std::string> wanted{argv + 1, argv + argc};
    const std::pair<const char*, void (*)()> groups[] = {{"queries", bench::run_queries},
                                                         {"systems", bench::run_systems},
                                                         {"history", bench::run_history},
                                                         {"growth", bench::run_growth}};
    try {
        for (const auto& [name, run] : groups) {
            if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) {
                bench::heading(name);
                run();
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench: %s\n", error.what());
        return 1;
    }
}
