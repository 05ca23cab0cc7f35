#include <oecs/core/internal/world_tables.hpp>

#include <oecs/core/state/link_rows.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <bit>

namespace oecs::detail {

WorldTables::WorldTables() : directory_(std::make_unique<PoolDirectory>()) {}

void WorldTables::list(Pool& pool) {
    if (pool.links() != nullptr) {
        const auto name = [](const Pool* other) -> const std::string& { return other->type().name(); };
        relationships_.insert(std::ranges::upper_bound(relationships_, pool.type().name(), {}, name), &pool);
    }
}

void WorldTables::add_pools(const Schema& schema) {
    pools_.reserve(std::bit_ceil(schema.size()));
    directory_->untidy.reserve(pools_.capacity());
    while (pools_.size() < schema.size()) {
        const TypeId id{static_cast<std::uint32_t>(pools_.size())};
        auto added = std::make_unique<Pool>(schema.type(id), id, directory_.get());
        list(*added);
        pools_.push_back(std::move(added));
    }
}

void WorldTables::reset_pool(TypeId id, const Type& type) {
    auto added = std::make_unique<Pool>(type, id, directory_.get());
    list(*added);
    Pool* const old = &pool(id);
    std::erase(relationships_, old);
    old->withdraw();
    pools_[id.index()] = std::move(added);
}

std::vector<Pool*> WorldTables::pools_of(std::uint32_t id) const {
    std::vector<Pool*> scratch;
    std::vector<Pool*> found = directory_->pools_near(id, scratch, PoolDirectory::Order::ByName);
    std::erase_if(found, [id](const Pool* pool) { return !pool->contains(id); });
    return found;
}

void WorldTables::finish() {
    for (const auto& checked : pools_) {
        checked->ids().for_each_word([&](std::uint32_t index, std::uint64_t bits) {
            if (const std::uint64_t dead = bits & ~entities.alive().word(index); dead != 0) {
                throw Error{checked->type().name() + " has a value for id " +
                            std::to_string(index * 64 + lowest_bit(dead)) + ", which is not alive"};
            }
        });
    }
    for (const Pool* links : relationships_) {
        index_pool(*links, entities);
    }
    tidy();
}

void WorldTables::clear() {
    for (const auto& emptied : pools_) {
        emptied->clear();
    }
    entities = {};
}

void WorldTables::tidy() {
    for (std::vector<Pool*>& untidy = directory_->untidy; !untidy.empty(); untidy.pop_back()) {
        untidy.back()->tidy();
    }
}

} // namespace oecs::detail
