#pragma once

#include <oecs/core/change.hpp>
#include <oecs/core/id_set.hpp>
#include <oecs/types/frame_allocator.hpp>

#include <cstring>
#include <deque>

namespace oecs::detail {

/// A batch, and the versions and removed values that its runs point to. It keeps its memory from post to post.
class ChangeStore {
public:
    [[nodiscard]] const ChangeBatch& batch() const { return batch_; }

    void add(const Change& change) { batch_.push_back(change); }

    void add(Change change, ValueView last_value) {
        if (value_count_ == values_.size()) {
            values_.emplace_back();
        }
        change.last_value = &(values_[value_count_] = Value{last_value});
        ++value_count_;
        add(change);
    }

    /// The same change to each id of a word. `versions` are those of all ids.
    void add(const Change& change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions) {
        batch_.push_back(run(change, word, bits, versions));
    }

    /// A run that is not added, and lasts as long as the batch.
    ChangeRun run(Change change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions) {
        if (bits != 0 && (bits & (bits - 1)) == 0) {
            const std::uint32_t id = word * 64 + lowest_bit(bits);
            change.entity = make_entity(id, versions[id]);
            return ChangeRun{change};
        }
        void* copy =
            bits != 0 ? std::memcpy(versions_.allocate(64, 1), versions + std::size_t{word} * 64, 64) : nullptr;
        return {change, word, bits, static_cast<const std::uint8_t*>(copy)};
    }

    void clear() {
        batch_.clear();
        versions_.reset();
        // A managed object's destructor may start the next batch here, and then the rest wait for its end.
        while (value_count_ > 0 && batch_.empty()) {
            const Value released = std::move(values_[--value_count_]);
        }
    }

private:
    ChangeBatch batch_;
    FrameAllocator versions_;
    std::deque<Value> values_;
    std::size_t value_count_ = 0; ///< the others are empty, and kept for their memory
};

} // namespace oecs::detail
