#include <oecs/core/state/matcher.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace oecs::detail {

void Matcher::reset(const WorldTables& tables, const QueryTerms& terms, Span<Pool* const> also) {
    with_.clear();
    without_.clear();
    any_.clear();
    smallest_ = &tables.entities.alive();
    fewest_ = tables.entities.size() + 1;
    bool prefabs = terms.prefabs;
    const auto require_row = [&](const Pool& pool) {
        if (std::ranges::find(with_, &pool.ids()) == with_.end()) {
            with_.push_back(&pool.ids());
        }
        if (pool.size() <= fewest_) {
            fewest_ = pool.size();
            smallest_ = &pool.ids();
        }
        prefabs = prefabs || pool.id() == prefab_type;
    };
    for (const TypeId type : terms.with) {
        require_row(tables.pool(type));
    }
    for (const Pool* pool : also) {
        require_row(*pool);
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

void Matcher::require(const IdSet& ids) {
    with_.push_back(&ids);
    std::size_t words = 0;
    for (const std::uint64_t group : ids.summary()) {
        words += static_cast<std::size_t>(std::popcount(group));
    }
    if (words < fewest_) {
        fewest_ = words * 64;
        smallest_ = &ids;
    }
}

namespace {

// Keeps those of `bits` that are in `ids`, or with all bits set in `flip`, those that are not.
void narrow(const IdSet& ids, std::uint64_t flip, Span<const std::uint32_t> indices, std::uint64_t* bits) {
    const Span<const std::uint64_t> words = ids.words();
    std::size_t covered = indices.size();
    if (indices[covered - 1] >= words.size()) {
        covered = static_cast<std::size_t>(std::ranges::lower_bound(indices, words.size()) - indices.begin());
        std::for_each(bits + covered, bits + indices.size(), [flip](std::uint64_t& word) { word &= flip; });
    }
    if (covered > 0 && indices[covered - 1] - indices[0] == covered - 1) {
        std::transform(bits, bits + covered, &words[indices[0]], bits,
                       [flip](std::uint64_t word, std::uint64_t held) { return word & (held ^ flip); });
        return;
    }
    for (std::size_t i = 0; i < covered; ++i) {
        bits[i] &= words[indices[i]] ^ flip;
    }
}

} // namespace

// One set at a time, so that each is a short, plain loop.
std::size_t Matcher::list_words(std::uint32_t first, std::uint32_t end, std::vector<std::uint32_t>& indices,
                                std::vector<std::uint64_t>& bits) const {
    const Span<const std::uint64_t> summary = smallest_->summary();
    const std::uint64_t* const words = smallest_->words().data();
    end = std::min(end, static_cast<std::uint32_t>(smallest_->words().size()));
    if (first >= end) {
        return 0;
    }
    if (const std::size_t most = std::min<std::size_t>(end - first, fewest_); most > bits.size()) {
        indices.resize(most);
        bits.resize(most);
    }
    std::uint32_t* const index_list = indices.data();
    std::uint64_t* const bit_list = bits.data();
    std::size_t count = 0;
    const auto take = [&](std::uint32_t group, std::uint64_t filled) {
        if (filled == ~std::uint64_t{0}) {
            std::iota(index_list + count, index_list + count + 64, group * 64);
            std::copy_n(words + std::size_t{group} * 64, 64, bit_list + count);
            count += 64;
            return;
        }
        IdSet::for_each_bit(group, filled, [&](std::uint32_t index) {
            index_list[count] = index;
            bit_list[count++] = words[index];
        });
    };
    const std::uint32_t last_group = (end - 1) / 64;
    std::uint64_t wanted = ~(IdSet::bit(first) - 1);
    for (std::uint32_t group = first / 64; group < last_group; ++group, wanted = ~std::uint64_t{0}) {
        if (summary[group] != 0) {
            take(group, summary[group] & wanted);
        }
    }
    take(last_group, summary[last_group] & wanted & (IdSet::bit(end - 1) * 2 - 1));
    if (count == 0) {
        return 0;
    }

    if (!any_.empty()) {
        std::transform(index_list, index_list + count, bit_list, [&](std::uint32_t index) { return word(index); });
        return count;
    }
    for (const IdSet* ids : with_) {
        if (ids != smallest_) {
            narrow(*ids, 0, {index_list, count}, bit_list);
        }
    }
    for (const IdSet* ids : without_) {
        if (!ids->words().empty()) {
            narrow(*ids, ~std::uint64_t{0}, {index_list, count}, bit_list);
        }
    }
    bit_list[0] = word(index_list[0]); // without the singleton entity
    return count;
}

} // namespace oecs::detail
