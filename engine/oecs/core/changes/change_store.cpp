#include <oecs/core/changes/change_store.hpp>

namespace oecs::detail {

namespace {
constexpr std::size_t chunk_bytes = 4096;
}

void ChangeStore::open_chunk() {
    chunk_ = static_cast<std::byte*>(memory_.allocate(chunk_bytes, 8));
    chunk_end_ = chunk_ + chunk_bytes;
}

const ValueView* ChangeStore::keep(TypeId id, ValueView value) {
    if (const Type& type = value.type(); type.is_trivial() && type.alignment() <= 8 && type.size() <= chunk_bytes / 4) {
        small_types_.resize(std::max<std::size_t>(small_types_.size(), id.index() + 1));
        if (!small_types_[id.index()]) {
            small_types_[id.index()] = type.share();
            return keep_bytes(type, value.data());
        }
    }
    std::byte* const place = take(sizeof(ValueView));
    if (value_count_ == values_.size()) {
        values_.emplace_back();
    }
    values_[value_count_] = Value{value};
    return new (place) ValueView{values_[value_count_++].view()};
}

ChangeRun ChangeStore::run(Change change, std::uint32_t word, std::uint64_t bits, const std::uint8_t* versions) {
    if (bits != 0 && (bits & (bits - 1)) == 0) {
        const std::uint32_t id = word * 64 + lowest_bit(bits);
        change.entity = make_entity(id, versions[id]);
        return ChangeRun{change};
    }
    void* copy = bits != 0 ? std::memcpy(take(64), versions + std::size_t{word} * 64, 64) : nullptr;
    return {change, word, bits, static_cast<const std::uint8_t*>(copy)};
}

void ChangeStore::clear() {
    batch_.clear();
    recorded_runs = 0;
    memory_.reset();
    chunk_ = chunk_end_ = nullptr;
    small_types_.clear();
    // A managed object's destructor may start the next batch here, and then the rest wait for its end.
    while (value_count_ > 0 && batch_.empty()) {
        const Value released = std::move(values_[--value_count_]);
    }
}

} // namespace oecs::detail
