#include "census.hpp"

#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/value_text.hpp>

#include <bit>

namespace {

constexpr size_t mostSets = 4096;

/// Counts the ids of one word by their sets, splitting off at once all that have the same set as the lowest.
void countWord(const std::vector<const oecs::detail::Pool*>& pools, std::uint32_t word, std::uint64_t ids,
               Census& census) {
    std::vector<oecs::TypeId> types;
    while (ids != 0) {
        const std::uint64_t lowest = ids & ~(ids - 1);
        std::uint64_t alike = ids;
        types.clear();
        for (const oecs::detail::Pool* pool : pools) {
            const std::uint64_t owners = pool->ids().word(word);
            alike &= (owners & lowest) != 0 ? owners : ~owners;
            if ((owners & lowest) != 0) {
                types.push_back(pool->id());
            }
        }
        if (census.size() >= mostSets && !census.contains(types)) {
            types.assign(1, oecs::TypeId());
        }
        census[types] += static_cast<quint64>(std::popcount(alike));
        ids &= ~alike;
    }
}

} // namespace

SlicedWork takeCensus(const oecs::World& world, Census& census) {
    using oecs::detail::Pool;
    std::vector<const Pool*> pools;
    for (std::uint32_t page = 0; page * Pool::page_ids < oecs::detail::state_of(world).tables.entities.end(); ++page) {
        const oecs::detail::WorldTables& tables = oecs::detail::state_of(world).tables;
        pools.clear();
        for (std::uint32_t index = 0; index < tables.pool_count(); ++index) {
            if (const Pool& pool = tables.pool(oecs::TypeId{index});
                page < pool.page_count() && pool.rows_in_page(page) > 0) {
                pools.push_back(&pool);
            }
        }
        for (std::uint32_t word = page * Pool::page_words; word < (page + 1) * Pool::page_words; ++word) {
            const std::uint64_t singletons = word == 0 ? oecs::IdSet::bit(oecs::Entity::singleton.id()) : 0;
            countWord(pools, word, tables.entities.alive().word(word) & ~singletons, census);
        }
        co_yield Pool::page_ids;
    }
}

std::string queryFor(const oecs::Schema& schema, const Census& census, const std::vector<oecs::TypeId>& types) {
    const auto has = [](const std::vector<oecs::TypeId>& set, oecs::TypeId type) {
        return std::ranges::binary_search(set, type);
    };
    std::vector<oecs::TypeId> denied;
    for (const auto& [other, count] : census) {
        const auto inOther = [&, &set = other](oecs::TypeId type) { return has(set, type); };
        const auto extra = std::ranges::find_if(other, [&](oecs::TypeId type) { return type && !has(types, type); });
        if (extra != other.end() && std::ranges::all_of(types, inOther) && std::ranges::none_of(denied, inOther)) {
            denied.push_back(*extra);
        }
    }
    std::vector<std::string> terms;
    for (const bool isDenied : {false, true}) {
        for (const oecs::TypeId type : isDenied ? denied : types) {
            terms.push_back((isDenied ? "!" : "") + oecs::quote_name(schema.display_name(type)));
        }
    }
    std::ranges::sort(terms.begin(), terms.begin() + std::ssize(types));
    std::string text;
    for (const std::string& term : terms) {
        text += (text.empty() ? "" : ", ") + term;
    }
    return text;
}
