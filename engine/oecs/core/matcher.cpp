#include <oecs/core/matcher.hpp>

#include <algorithm>

namespace oecs::detail {

void Matcher::reset(const Tables& tables, const QueryTerms& terms, Span<Pool* const> also) {
    with_.clear();
    without_.clear();
    any_.clear();
    smallest_ = &tables.entities.alive();
    std::size_t fewest = ~std::size_t{0};
    bool prefabs = terms.prefabs;
    const auto require = [&](const Pool& pool) {
        if (std::ranges::find(with_, &pool.ids()) == with_.end()) {
            with_.push_back(&pool.ids());
        }
        if (pool.size() < fewest) {
            fewest = pool.size();
            smallest_ = &pool.ids();
        }
        prefabs = prefabs || pool.id() == prefab_type;
    };
    for (const TypeId type : terms.with) {
        require(tables.pool(type));
    }
    for (const Pool* pool : also) {
        require(*pool);
    }
    if (with_.empty()) {
        with_.push_back(smallest_);
    }
    for (const TypeId type : terms.without) {
        without_.push_back(&tables.pool(type).ids());
    }
    if (!prefabs) {
        without_.push_back(&tables.pool(prefab_type).ids());
    }
    for (const std::vector<TypeId>& group : terms.any) {
        for (const TypeId type : group) {
            any_.push_back(&tables.pool(type).ids());
        }
        any_.push_back(nullptr);
    }
}

void Matcher::words(std::uint32_t first, std::uint32_t count, std::uint64_t* bits) const {
    if (first == 0 || count == 1 || !any_.empty()) {
        for (std::uint32_t i = 0; i < count; ++i) {
            bits[i] = word(first + i);
        }
        return;
    }
    // A whole page has a length that the compiler knows.
    const auto combine = [&](auto length) {
        std::uint64_t matching[Pool::page_words];
        std::fill_n(matching, std::size_t{length}, ~std::uint64_t{0});
        const auto narrow = [&](const IdSet* ids, std::uint64_t flip) {
            static constexpr std::uint64_t empty[Pool::page_words] = {};
            const std::uint64_t* held = ids->words_from(first) != nullptr ? ids->words_from(first) : empty;
            for (std::size_t i = 0; i < length; ++i) {
                matching[i] &= held[i] ^ flip;
            }
        };
        std::ranges::for_each(with_, [&](const IdSet* ids) { narrow(ids, 0); });
        std::ranges::for_each(without_, [&](const IdSet* ids) { narrow(ids, ~std::uint64_t{0}); });
        std::copy_n(matching, std::size_t{length}, bits);
    };
    count == Pool::page_words ? combine(std::integral_constant<std::size_t, Pool::page_words>{}) : combine(count);
}

} // namespace oecs::detail
