#include <oecs/core/internal/entity_table.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <string>

namespace oecs::detail {

EntityTable::EntityTable() {
    extend(1);
    versions_[1] = 1;
    alive_.insert(1);
}

void EntityTable::extend(std::uint32_t id) {
    if (id >= versions_.size()) {
        alive_.reserve(id);
        free_.reserve(id);
        versions_.resize(std::size_t{id} / 1024 * 1024 + 1024);
    }
}

// None is free, and there is no room for the version of a new one.
std::uint32_t EntityTable::take_scarce_id() {
    if (end_ <= Entity::max_id) {
        extend(end_);
        return end_++;
    }
    if (size_ == max_entities) {
        throw Error{"create: the world is at its limit of 16,777,214 live entities"};
    }
    // Every id has been used, so those that are not alive are retired.
    const auto retired = [&] {
        return ~alive_.word(retired_word_) & (retired_word_ == 0 ? ~std::uint64_t{1} : ~std::uint64_t{0});
    };
    while (retired() == 0) {
        ++retired_word_;
    }
    const std::uint32_t id = retired_word_ * 64 + lowest_bit(retired());
    versions_[id] = 0;
    return id;
}

void EntityTable::assign(std::vector<std::uint8_t> versions, IdSet alive) {
    if (versions.size() < first_id || versions.size() > Entity::max_id + 1 || versions[0] != 0 || versions[1] != 1) {
        throw Error{"the versions of the ids are not those of a world"};
    }
    if (const auto unused = std::find(versions.begin() + 1, versions.end(), 0); unused != versions.end()) {
        throw Error{"id " + std::to_string(unused - versions.begin()) + " has version 0"};
    }
    const auto end = static_cast<std::uint32_t>(versions.size());
    if (alive.contains(0) || alive.next(end) != IdSet::none) {
        throw Error{"an id that was never used is alive"};
    }
    alive.insert(1);
    alive.reserve(end - 1);
    versions.resize(std::size_t{end - 1} / 64 * 64 + 64);
    IdSet free;
    free.reserve(end - 1);
    for (std::uint32_t index = 0; index * 64 < end; ++index) {
        IdSet::for_each_bit(index, ~alive.word(index), [&](std::uint32_t id) {
            if (versions[id] != 0 && versions[id] != Entity::max_version) {
                free.insert(id);
            }
        });
    }
    size_ = alive.count() - 1;
    versions_ = std::move(versions);
    alive_ = std::move(alive);
    free_ = std::move(free);
    free_count_ = static_cast<std::uint32_t>(free_.count());
    end_ = end;
    free_word_ = 0;
    retired_word_ = 0;
}

void EntityTable::put(std::uint32_t id, std::uint8_t version, bool alive) {
    extend(id);
    size_ -= alive_.erase(id) ? 1 : 0;
    free_count_ -= free_.erase(id) ? 1 : 0;
    versions_[id] = version;
    end_ = std::max(end_, id + 1);
    if (version == 0) {
        while (versions_[end_ - 1] == 0) {
            --end_;
        }
        return;
    }
    alive_.insert(id);
    ++size_;
    if (!alive) {
        destroy(id);
    }
}

} // namespace oecs::detail
