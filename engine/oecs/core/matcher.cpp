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
    std::fill_n(bits, count, ~std::uint64_t{0});
    for (const IdSet* ids : with_) {
        const std::uint64_t* held = ids->words_from(first);
        for (std::uint32_t i = 0; i < count; ++i) {
            bits[i] = held != nullptr ? bits[i] & held[i] : 0;
        }
    }
    for (const IdSet* ids : without_) {
        const std::uint64_t* held = ids->words_from(first);
        for (std::uint32_t i = 0; held != nullptr && i < count; ++i) {
            bits[i] &= ~held[i];
        }
    }
}

} // namespace oecs::detail
