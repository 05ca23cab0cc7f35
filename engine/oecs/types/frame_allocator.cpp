#include <oecs/types/frame_allocator.hpp>

#include <oecs/types/temp_list.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace oecs::detail {

namespace {
thread_local FrameAllocator* current_frame = nullptr;
constexpr size_t first_block_bytes = 16384;
} // namespace

struct FrameAllocator::Block {
    std::vector<std::byte> bytes;
    std::unique_ptr<Block> older;
};

FrameAllocator::Use::Use(FrameAllocator& frame) : current_(current_frame), previous_(std::exchange(current_, &frame)) {}

FrameAllocator::~FrameAllocator() {
    delete block_;
}

void* FrameAllocator::allocate(size_t bytes, size_t alignment) {
    const size_t held = block_ != nullptr ? block_->bytes.size() : 0;
    if (used_ + bytes + alignment > held) {
        std::vector<std::byte> larger(std::max({first_block_bytes, held * 2, bytes + alignment}));
        block_ = new Block{std::move(larger), std::unique_ptr<Block>{block_}};
        used_ = 0;
    }
    void* data = block_->bytes.data() + used_;
    size_t room = block_->bytes.size() - used_;
    std::align(alignment, bytes, data, room);
    used_ = block_->bytes.size() - room + bytes;
    return data;
}

void FrameAllocator::give_back(void* data, size_t bytes) noexcept {
    if (static_cast<std::byte*>(data) + bytes == block_->bytes.data() + used_) {
        used_ -= bytes;
    }
}

// Only the largest block is kept, so after a few ticks one block serves the whole of each.
void FrameAllocator::reset_blocks() noexcept {
    block_->older.reset();
    used_ = 0;
    ++generation_;
}

void grow(TempBlock& block, size_t used, size_t bytes, size_t alignment) {
    // A list that began on the heap, or in another frame, may outlive this one, so it grows on the heap.
    FrameAllocator* frame = block.data != nullptr && block.frame != current_frame ? nullptr : current_frame;
    // Given back first, the last block grows where it is. Its bytes stay until the copy below.
    if (frame != nullptr && block.frame == frame) {
        release(block);
    }
    void* data =
        frame != nullptr ? frame->allocate(bytes, alignment) : operator new(bytes, std::align_val_t{alignment});
    if (used > 0 && data != block.data) {
        std::memmove(data, block.data, used);
    }
    if (block.frame == nullptr) {
        release(block);
    }
    block = {data, bytes, alignment, frame, frame != nullptr ? frame->generation() : 0};
}

void release(const TempBlock& block) noexcept {
    if (block.data == nullptr) {
        return;
    }
    if (block.frame == nullptr) {
        operator delete(block.data, std::align_val_t{block.alignment});
    } else if (block.frame == current_frame && block.generation == current_frame->generation()) {
        current_frame->give_back(block.data, block.bytes);
    }
}

} // namespace oecs::detail
