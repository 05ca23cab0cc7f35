#include <support/heap.hpp>

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

std::atomic<std::size_t> allocations{0};
std::atomic<std::size_t> bytes_in_use{0};
thread_local support::Shortage* shortage = nullptr;

void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    if (shortage != nullptr && shortage->refuses()) {
        return nullptr;
    }
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    ++allocations;
    bytes_in_use += malloc_usable_size(memory);
    return memory;
}

void* allocate_or_throw(std::size_t bytes, std::size_t alignment) {
    void* memory = allocate(bytes, alignment);
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

void release(void* memory) noexcept {
    bytes_in_use -= memory != nullptr ? malloc_usable_size(memory) : 0;
    std::free(memory);
}

} // namespace

namespace support {

std::size_t allocation_count() {
    return allocations;
}

std::size_t live_bytes() {
    return bytes_in_use;
}

Shortage::Shortage(std::size_t first, std::size_t count)
    : first_(first), count_(count), outer_(std::exchange(shortage, this)) {}

Shortage::~Shortage() {
    shortage = outer_;
}

} // namespace support

// clang-format off
void* operator new(std::size_t bytes) { return allocate_or_throw(bytes, 16); }
void* operator new[](std::size_t bytes) { return allocate_or_throw(bytes, 16); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes, 16); }
void* operator new(std::size_t bytes, std::align_val_t at) {
    return allocate_or_throw(bytes, std::max<std::size_t>(16, static_cast<std::size_t>(at)));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
// clang-format on
