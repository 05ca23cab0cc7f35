#include <oecs/core/state/reverse_index.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <utility>

namespace oecs::detail {

namespace {

/// The bits of handles, which sort as their ids do.
using Handles = std::vector<std::uint32_t>;

// The block in which the id of `handle` is or belongs, whatever its version.
std::vector<Handles>::iterator block_of(std::vector<Handles>& crowd, std::uint32_t handle) {
    const auto first = [](const Handles& block) { return block[0]; };
    return std::ranges::upper_bound(crowd.begin() + 1, crowd.end(), handle | Entity::max_version, {}, first) - 1;
}

void join_crowd(std::vector<Handles>& crowd, std::uint32_t handle) {
    constexpr std::ptrdiff_t half_block = 256;
    auto block = block_of(crowd, handle);
    if (std::ssize(*block) == 2 * half_block) {
        block = crowd.insert(block + 1, Handles(block->begin() + half_block, block->end())) - 1;
        block->resize(half_block);
        block += handle > block[1].front() ? 1 : 0;
    }
    block->insert(handle > block->back() ? block->end() : std::ranges::lower_bound(*block, handle), handle);
}

void leave_crowd(std::vector<Handles>& crowd, std::uint32_t lowest_handle) noexcept {
    const auto block = block_of(crowd, lowest_handle);
    block->erase(std::ranges::lower_bound(*block, lowest_handle));
    if (block->empty()) {
        crowd.erase(block);
    }
}

} // namespace

ReverseIndex::ReverseIndex(const Type& kind)
    : targets_(type_of<std::uint32_t[2]>(), {}, nullptr), simple_(!kind.many() && !kind.ordered()),
      ordered_(kind.ordered()) {}

// The new room is found before anything changes.
void ReverseIndex::grow(List& list) {
    const std::uint32_t grade = list.grade + 1U;
    std::uint32_t& free = store_.first_free[grade];
    if (free == 0 && grade == crowded) {
        store_.crowds.emplace_back();
        free = static_cast<std::uint32_t>(store_.crowds.size());
    } else if (free == 0) {
        if (store_.handles.size() > UINT32_MAX - 2 * capacity(grade)) {
            throw std::bad_alloc{};
        }
        store_.handles.resize(store_.handles.size() + capacity(grade));
        free = static_cast<std::uint32_t>(store_.handles.size() - capacity(grade) + 1);
    }
    const std::uint32_t place = free - 1;
    const std::uint32_t* const handles = handles_of(list);
    if (grade == crowded) {
        store_.crowds[place].blocks.resize(1);
        store_.crowds[place].blocks[0].assign(handles, handles + list.count);
        free = store_.crowds[place].next_free;
    } else {
        free = store_.handles[place];
        std::copy_n(handles, +list.count, &store_.handles[place]);
    }
    give_back(list);
    list.place = place;
    list.grade = grade;
}

void ReverseIndex::give_back(const List& list) noexcept {
    if (list.grade == crowded) {
        store_.crowds[list.place] = {{}, std::exchange(store_.first_free[crowded], list.place + 1)};
    } else if (list.grade > 0) {
        store_.handles[list.place] = std::exchange(store_.first_free[list.grade], list.place + 1);
    }
}

void ReverseIndex::link(Entity source, std::uint32_t target) {
    if (!targets_.contains(target)) {
        new (targets_.insert_blank(target)) List{source.bits(), 1, 0};
        return;
    }
    List& list = list_of(target);
    if (list.grade < crowded && list.count == capacity(list.grade)) {
        grow(list);
    }
    if (list.grade == crowded) {
        join_crowd(store_.crowds[list.place].blocks, source.bits());
    } else {
        std::uint32_t* const handles = &store_.handles[list.place];
        std::uint32_t position = list.count;
        for (; position > 0 && handles[position - 1] > source.bits(); --position) {
            handles[position] = handles[position - 1];
        }
        handles[position] = source.bits();
    }
    ++list.count;
}

void ReverseIndex::unlink(std::uint32_t source, std::uint32_t target) noexcept {
    List& list = list_of(target);
    if (list.count == 1) {
        unlink_all(target);
        return;
    }
    const std::uint32_t lowest_handle = make_entity(source, 0).bits();
    if (list.grade == crowded) {
        leave_crowd(store_.crowds[list.place].blocks, lowest_handle);
    } else {
        // Without a branch, which could not be predicted.
        std::uint32_t* const handles = &store_.handles[list.place];
        for (std::size_t i = 0, last = list.count - 1U; i < last; ++i) {
            handles[i] = handles[i + (handles[i] >= lowest_handle ? 1 : 0)];
        }
    }
    --list.count;
}

void ReverseIndex::unlink_all(std::uint32_t target) noexcept {
    give_back(list_of(target));
    targets_.erase(target);
}

void ReverseIndex::retarget(Entity source, std::uint32_t from, std::uint32_t to) {
    link(source, to);
    unlink(source.id(), from);
    ++retargets_;
}

void ReverseIndex::enter(const Placing& link, std::uint32_t source_version) {
    this->link(make_entity(link.source, source_version), link.target);
    try {
        ordered_ ? place(link) : void();
    } catch (...) {
        unlink(link.source, link.target);
        throw;
    }
}

void ReverseIndex::leave(const Placing& link) noexcept {
    unlink(link.source, link.target);
    unplace(link);
    ++retargets_;
}

Placing ReverseIndex::before(const Placing& link) const {
    const auto after = order_.lower_bound(link);
    return after != order_.begin() && std::prev(after)->target == link.target ? *std::prev(after)
                                                                              : Placing{link.target};
}

double ReverseIndex::next_order(std::uint32_t target) const {
    const double last = before({target, HUGE_VAL}).order;
    return std::max(std::floor(last) + 1, std::nextafter(last, std::numeric_limits<double>::max()));
}

void ReverseIndex::write_sources(std::uint32_t target, const EntityTable& entities, Entity* sources) const {
    if (ordered_) [[unlikely]] {
        for (auto link = order_.lower_bound({target}); link != order_.end() && link->target == target; ++link) {
            *sources++ = entities.at(link->source);
        }
        return;
    }
    const auto write = [&](const std::uint32_t* handles, std::size_t count) {
        sources = std::transform(handles, handles + count, sources, entity_from_bits);
    };
    const List& list = list_of(target);
    if (list.grade < crowded) {
        write(handles_of(list), list.count);
        return;
    }
    for (const Handles& block : store_.crowds[list.place].blocks) {
        write(block.data(), block.size());
    }
}

void ReverseIndex::collect(std::uint32_t target, const EntityTable& entities, std::vector<Entity>& sources) const {
    if (const std::uint32_t added = count(target); added > 0) {
        sources.resize(sources.size() + added);
        write_sources(target, entities, &sources[sources.size() - added]);
    }
}

void ReverseIndex::clear() noexcept {
    targets_.clear();
    order_.clear();
    store_.handles.clear();
    std::ranges::fill(store_.first_free, 0);
    // They keep their blocks, which a copy can reuse.
    for (std::uint32_t place = 0; place < store_.crowds.size(); ++place) {
        store_.crowds[place].next_free = std::exchange(store_.first_free[crowded], place + 1);
    }
}

void ReverseIndex::copy_from(const ReverseIndex& other) {
    store_ = other.store_;
    order_ = other.order_;
    targets_.copy_from(other.targets_);
}

void ReverseIndex::tidy() {
    targets_.tidy();
}

} // namespace oecs::detail
