#pragma once

#include <oecs/core/change.hpp>
#include <oecs/core/id_set.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/types/frame_allocator.hpp>

#include <deque>

namespace oecs::detail {

/// A batch, and the versions and removed values that its runs point to. It keeps its memory from post to post.
class ChangeStore {
public:
    [[nodiscard]] const ChangeBatch& batch() const { return batch_; }
    /// Closes the batch's runs, so that no later change joins one of them, and returns how many there are.
    std::size_t seal() { return batch_.seal(); }

    OECS_DETAIL_INLINE void add(const Change& change) { batch_.push_back(change); }

    OECS_DETAIL_INLINE void add(const Change& change, const Type& type, const void* last_value) {
        const ValueView* const kept =
            keeps_bytes_of(change.type, type) ? keep_bytes(type, last_value) : keep(change.type, {type, last_value});
        add({change.entity, change.kind, change.restored, change.type, change.writer, kept});
    }

    /// Whether a change, or one with a last value of this type, can be added without taking memory.
    [[nodiscard]] bool has_room() const { return batch_.has_room(); }
    [[nodiscard]] bool has_room(TypeId id, const Type& type) const {
        return has_room() && keeps_bytes_of(id, type) && has_bytes(sizeof(ValueView) + type.size());
    }

    /// Adds a change whose last value is not copied, and so must outlast the batch's delivery.
    void add_lent(Change change, ValueView last_value) {
        change.last_value = new (take(sizeof(ValueView))) ValueView{last_value};
        add(change);
    }

    /// Adds the same change for each id of a word. `versions` are those of all ids.
    void add(const Change& change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions) {
        batch_.push_back(run(change, word, bits, versions));
    }

    /// Makes a run without adding it to the batch. It lasts as long as the batch.
    ChangeRun run(Change change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions);

    void clear();

    /// How many of the batch's runs a recorder has been given.
    std::size_t recorded_runs = 0;

private:
    static std::size_t padded(std::size_t bytes) { return (bytes + 7) / 8 * 8; }
    [[nodiscard]] bool has_bytes(std::size_t bytes) const {
        return padded(bytes) <= static_cast<std::size_t>(chunk_end_ - chunk_);
    }
    [[nodiscard]] bool keeps_bytes_of(TypeId id, const Type& type) const {
        return id.index() < small_types_.size() && small_types_[id.index()].get() == &type;
    }
    /// Hands out at most `chunk_bytes` of the store's memory, aligned to 8.
    OECS_DETAIL_INLINE std::byte* take(std::size_t bytes) {
        if (!has_bytes(bytes)) [[unlikely]] {
            open_chunk();
        }
        return std::exchange(chunk_, chunk_ + padded(bytes));
    }
    OECS_DETAIL_INLINE const ValueView* keep_bytes(const Type& type, const void* value) {
        std::byte* const place = take(sizeof(ValueView) + type.size());
        return new (place) ValueView{type, copy_bytes(place + sizeof(ValueView), value, type.size())};
    }
    void open_chunk();
    const ValueView* keep(TypeId id, ValueView value);

    ChangeBatch batch_;
    FrameAllocator memory_;
    std::byte* chunk_ = nullptr;
    std::byte* chunk_end_ = nullptr;
    /// By TypeId: the types whose removed values are copied as bytes, held for as long as those are.
    std::vector<TypeRef> small_types_;
    /// The removed values that cannot be copied as bytes are kept here.
    std::deque<Value> values_;
    std::size_t value_count_ = 0; ///< the others are empty, and kept for their memory
};

} // namespace oecs::detail
