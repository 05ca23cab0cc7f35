#pragma once

#include <oecs/core/internal/world_tables.hpp>
#include <oecs/core/query.hpp>

namespace oecs::detail {

/// The built-in types are the first in every schema.
inline constexpr TypeId prefab_type{0};

/// Evaluates a query 64 ids at a time. It lasts until the tables' pools are replaced.
class Matcher {
public:
    /// Starts on another query, reusing the matcher's memory. A match must have a row in each of `also`, besides
    /// meeting the terms.
    void reset(const WorldTables& tables, const QueryTerms& terms, Span<Pool* const> also = {});

    /// Narrows the query to the ids in a set, which must last as long as the matcher is used.
    void require(const IdSet& ids);

    /// Which ids of a word match now.
    [[nodiscard]] std::uint64_t word(std::uint32_t index) const {
        // Id 1 carries the singletons.
        std::uint64_t bits = index == 0 ? ~std::uint64_t{2} : ~std::uint64_t{0};
        for (const IdSet* ids : with_) {
            bits &= ids->word(index);
        }
        for (const IdSet* ids : without_) {
            bits &= ~ids->word(index);
        }
        std::uint64_t one_of = 0;
        for (const IdSet* ids : any_) {
            if (ids != nullptr) {
                one_of |= ids->word(index);
            } else {
                bits &= one_of;
                one_of = 0;
            }
        }
        return bits;
    }

    /// Lists, in order, the words from `first` to before `end` that may have a match, and their matches. Returns how
    /// many; the lists grow if they must, and never shrink.
    std::size_t list_words(std::uint32_t first, std::uint32_t end, std::vector<std::uint32_t>& indices,
                           std::vector<std::uint64_t>& bits) const;

    [[nodiscard]] bool matches(std::uint32_t id) const { return (word(id / 64) & IdSet::bit(id)) != 0; }

    /// Calls `visit(index, bits)` for each word with a match. The cost follows the smallest required set.
    template <class Visit> void for_each_word(Visit&& visit) const {
        smallest_->for_each_word([&](std::uint32_t index, std::uint64_t) {
            if (const std::uint64_t bits = word(index); bits != 0) {
                visit(index, bits);
            }
        });
    }

    /// The smallest required set had at most this many ids when the matcher was reset.
    [[nodiscard]] std::size_t fewest() const { return fewest_; }

private:
    std::vector<const IdSet*> with_;
    std::vector<const IdSet*> without_;
    std::vector<const IdSet*> any_; ///< each group ends with a null
    const IdSet* smallest_ = nullptr;
    std::size_t fewest_ = 0;
};

} // namespace oecs::detail
