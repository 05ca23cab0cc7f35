#pragma once

#include <oecs/types/internal/traits.hpp>

namespace oecs::detail {

/// Hands out memory by moving a pointer, and takes it all back at once. It keeps what it got from the heap.
class FrameAllocator {
public:
    /// Makes an allocator the one that this thread's TempLists use.
    class Use {
    public:
        explicit Use(FrameAllocator& frame);
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use() { current_ = previous_; }

        void switch_to(FrameAllocator& frame) const { current_ = &frame; }

    private:
        FrameAllocator*& current_;
        FrameAllocator* previous_;
    };

    FrameAllocator() = default;
    FrameAllocator(const FrameAllocator&) = delete;
    FrameAllocator& operator=(const FrameAllocator&) = delete;
    ~FrameAllocator();

    void* allocate(size_t bytes, size_t alignment);
    /// Takes the memory back at once if it was the last handed out.
    void give_back(void* data, size_t bytes) noexcept;
    void reset() noexcept {
        if (block_ != nullptr) {
            reset_blocks();
        }
    }

    /// Returns a number that changes with every reset that takes memory back.
    [[nodiscard]] uint64_t generation() const { return generation_; }

private:
    struct Block;

    void reset_blocks() noexcept;

    Block* block_ = nullptr;
    size_t used_ = 0;
    uint64_t generation_ = 0;
};

} // namespace oecs::detail
