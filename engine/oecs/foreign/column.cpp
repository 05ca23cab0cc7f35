#include <oecs/foreign/detail/column.hpp>

#include <oecs/foreign/detail/handles.hpp>

#include <algorithm>
#include <bit>

namespace oecs::foreign {

namespace {

constexpr std::size_t block_rows = 64;
/// Reading a byte of a container costs about as much as comparing this many.
constexpr std::size_t fingerprint_weight = 8;

template <std::size_t Size> std::uint64_t changed_rows_of(const std::byte* a, const std::byte* b, std::size_t count) {
    std::uint64_t changed = 0;
    for (std::size_t i = 0; i < count; ++i) {
        changed |= std::uint64_t{std::memcmp(a + i * Size, b + i * Size, Size) != 0} << i;
    }
    return changed;
}

// A compiler turns the comparison of a small, known size into a few instructions.
std::uint64_t changed_rows(const std::byte* a, const std::byte* b, std::size_t count, std::size_t size) {
    static constexpr auto by_words = []<std::size_t... Words>(std::index_sequence<Words...>) {
        return std::array{&changed_rows_of<(Words + 1) * 4>...};
    }(std::make_index_sequence<8>{});
    if (size % 4 == 0 && size / 4 <= by_words.size()) {
        return by_words[size / 4 - 1](a, b, count);
    }
    std::uint64_t changed = 0;
    for (std::size_t i = 0; i < count; ++i) {
        changed |= std::uint64_t{std::memcmp(a + i * size, b + i * size, size) != 0} << i;
    }
    return changed;
}

} // namespace

Entity Column::entity_of(Handle handle) const {
    return is_singleton_ ? Entity::singleton : mirrored(handle);
}

// A type may be both in a pool and a singleton, and then two columns share the mirror's pool.
std::size_t Column::rows() const {
    const std::size_t singletons = pool_->contains(Entity::singleton.id()) ? 1 : 0;
    return is_singleton_ ? singletons : pool_->size() - singletons;
}

void Column::forget() {
    shadows_.clear();
    occupied_ = 0;
    is_forgotten_ = true;
}

void Column::flush_marks() {
    if (marked_bits_ != 0) {
        detail::state_of(world_).mark(*pool_, marked_word_, std::exchange(marked_bits_, 0));
    }
}

void Column::mark(std::uint32_t id) {
    if (id / 64 != marked_word_) {
        flush_marks();
        marked_word_ = id / 64;
    }
    marked_bits_ |= IdSet::bit(id);
}

void Column::put(Handle handle, const std::byte* value) {
    const Entity entity = entity_of(handle);
    if (!world_.is_alive(entity)) {
        return;
    }
    if (!pool_->contains(entity.id())) {
        world_.add(entity, type_);
    }
    if (value != nullptr) {
        mark(entity.id());
        read_value(*shape_, value, pool_->row(entity.id()));
    }
}

// Entities that were created one after another usually have neighbouring rows in both worlds.
bool Column::copy_block(const Handle* entities, std::size_t count, const std::byte* values) {
    Handle strays = 0;
    for (std::size_t i = 0; i < count; ++i) {
        strays |= entities[i] ^ (entities[0] + static_cast<Handle>(i));
    }
    const std::uint32_t first = mirrored(entities[0]).id();
    const bool is_one_page = first % detail::Pool::page_ids + count <= detail::Pool::page_ids;
    void* const rows = strays == 0 && !is_vacant(entities[0]) && is_one_page ? pool_->straight_row(first) : nullptr;
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - count);
    const std::uint64_t low = all << first % 64;
    const std::uint64_t high = first % 64 == 0 ? 0 : all >> (64 - first % 64);
    if (rows == nullptr || orphans_ > 0 || !shape_->is_verbatim || (low & ~pool_->ids().word(first / 64)) != 0 ||
        (high & ~pool_->ids().word(first / 64 + 1)) != 0) {
        return false;
    }
    std::memcpy(rows, values, count * shape_->layout->size);
    detail::state_of(world_).mark(*pool_, first / 64, low);
    if (high != 0) {
        detail::state_of(world_).mark(*pool_, first / 64 + 1, high);
    }
    return true;
}

void Column::compare_flat(const Run& run, Shadow& shadow, Gate& gate) {
    const std::size_t size = shape_->layout->size;
    const auto* const values = static_cast<const std::byte*>(run.values);
    if (std::memcmp(values, shadow.values.data(), run.count * size) == 0) {
        return;
    }
    for (std::size_t first = 0; first < run.count; first += block_rows) {
        const std::size_t count = std::min(block_rows, run.count - first);
        const std::byte* const now = values + first * size;
        std::byte* const before = shadow.values.data() + first * size;
        if (std::memcmp(now, before, count * size) == 0) {
            continue;
        }
        const std::uint64_t changed = changed_rows(now, before, count, size);
        std::memcpy(before, now, count * size);
        gate.before_write();
        if (std::popcount(changed) > 16 && copy_block(run.entities + first, count, now)) {
            continue;
        }
        IdSet::for_each_bit(0, changed, [&](std::uint32_t i) {
            if (!is_vacant(run.entities[first + i])) {
                put(run.entities[first + i], now + i * size);
            }
        });
    }
}

bool Column::take_value(const Run& run, std::size_t place, Shadow& shadow) {
    const Layout& layout = *shape_->layout;
    const std::byte* const value = static_cast<const std::byte*>(run.values) + place * layout.size;
    if (layout.is_flat) {
        std::byte* const before = shadow.values.data() + place * layout.size;
        return std::memcmp(before, value, layout.size) != 0 && std::memcpy(before, value, layout.size) != nullptr;
    }
    fingerprint_.clear();
    append_fingerprint(layout, value, fingerprint_);
    cost_ += fingerprint_.size() * fingerprint_weight;
    const bool differs = fingerprint_ != shadow.fingerprints[place];
    if (differs) {
        shadow.fingerprints[place] = fingerprint_;
    }
    return differs;
}

void Column::compare_places(const Run& run, Shadow& shadow, Gate& gate) {
    const bool has_values = shape_ != nullptr && run.values != nullptr;
    const std::size_t size = has_values ? shape_->layout->size : 0;
    shadow.entities.resize(std::max(run.count, shadow.entities.size()), null_handle);
    if (has_values) {
        shape_->layout->is_flat ? shadow.values.resize(run.count * size) : shadow.fingerprints.resize(run.count);
    }
    for (std::size_t place = 0; place < shadow.entities.size(); ++place) {
        const Handle now = place < run.count ? run.entities[place] : null_handle;
        const Handle before = std::exchange(shadow.entities[place], now);
        if (now != before && !is_vacant(before)) {
            departed_.push_back(before);
            --occupied_;
        }
        if (is_vacant(now)) {
            continue;
        }
        if (now != before) {
            arrived_.insert(entity_of(now).id());
            ++occupied_;
        }
        if ((has_values && take_value(run, place, shadow)) || now != before) {
            gate.before_write();
            put(now, has_values ? static_cast<const std::byte*>(run.values) + place * size : nullptr);
        }
    }
    shadow.entities.resize(run.count);
}

void Column::compare_runs(std::span<const Run> runs, Gate& gate) {
    cost_ = 0;
    shadows_.resize(std::max(shadows_.size(), runs.size()));
    for (std::size_t i = 0; i < shadows_.size(); ++i) {
        const Run run = i < runs.size() ? runs[i] : Run{};
        const bool has_values = shape_ != nullptr && run.values != nullptr;
        const bool is_same = std::equal(run.entities, run.entities + run.count, shadows_[i].entities.begin(),
                                        shadows_[i].entities.end());
        if (!is_same && !is_singleton_) {
            gate.before_structure();
        }
        if (!is_same || (has_values && !shape_->layout->is_flat)) {
            compare_places(run, shadows_[i], gate);
        } else if (has_values) {
            compare_flat(run, shadows_[i], gate);
        }
        cost_ += run.count * (sizeof(Handle) + (has_values ? shape_->layout->size : 0));
    }
    shadows_.resize(runs.size());
    flush_marks();

    std::vector<Entity> gone;
    if (std::exchange(is_forgotten_, false)) {
        pool_->ids().for_each([&](std::uint32_t id) {
            if (!arrived_.contains(id) && (id == Entity::singleton.id()) == is_singleton_) {
                gone.push_back(world_.find(id));
            }
        });
    }
    // An entity that has left one place has either taken another or lost the component.
    for (const Handle handle : departed_) {
        if (const Entity entity = entity_of(handle); !arrived_.contains(entity.id()) && world_.has(entity, type_)) {
            gone.push_back(entity);
        }
    }
    for (const Entity entity : gone) {
        gate.before_write();
        world_.remove(entity, type_);
    }
    departed_.clear();
    arrived_.clear();
}

void Column::compare(std::span<const Run> runs, Gate& gate) {
    pool_ = &detail::state_of(world_).tables.pool(type_);
    const bool was_forgotten = is_forgotten_;
    compare_runs(runs, gate);
    // An entity may have died and come back under the same handle, with the same value in the same place.
    if (!was_forgotten && occupied_ - orphans_ != rows()) {
        forget();
        compare_runs(runs, gate);
    }
    orphans_ = occupied_ - rows();
}

} // namespace oecs::foreign
