#pragma once

#include <oecs/types/span.hpp>

#include <cstdint>
#include <vector>

namespace oecs {

/// A set of entity ids, one bit each, in words of 64. A summary of the words lets every walk skip the empty ones.
class IdSet {
public:
    /// What `next` and `next_word` return at the end.
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    /// Whether the set has the id, which may be any number.
    [[nodiscard]] bool contains(std::uint32_t id) const { return covers(id / 64) && contains_reserved(id); }
    [[nodiscard]] bool empty() const { return next_word(0) == none; }
    /// Counts the ids, which takes time in step with the words that are not empty.
    [[nodiscard]] std::size_t count() const;

    /// These add or remove one id, and return whether the set changed.
    bool insert(std::uint32_t id) {
        reserve(id);
        const bool had = contains_reserved(id);
        insert_reserved(id);
        return !had;
    }
    bool erase(std::uint32_t id) {
        const bool had = contains(id);
        if (had) {
            erase_reserved(id);
        }
        return had;
    }
    /// Empties the set, and keeps its memory.
    void clear();

    /// Returns the lowest id in the set from `id` on, or `none`.
    [[nodiscard]] std::uint32_t next(std::uint32_t id) const;

    /// The ids from `index * 64` to `index * 64 + 63`, as bits.
    [[nodiscard]] std::uint64_t word(std::uint32_t index) const { return covers(index) ? words_[index] : 0; }
    /// Returns the index of the first word from `index` on that is not empty, or `none`.
    [[nodiscard]] std::uint32_t next_word(std::uint32_t index) const;

    /// Adds the ids of one word, and returns those of `bits` that are new.
    std::uint64_t insert_word(std::uint32_t index, std::uint64_t bits) {
        if (bits == 0) {
            return 0;
        }
        reserve(index * 64);
        const std::uint64_t added = bits & ~words_[index];
        words_[index] |= bits;
        summary_[index / 64] |= bit(index);
        return added;
    }
    /// Removes those ids of one word that are set in `bits`.
    void erase_word(std::uint32_t index, std::uint64_t bits) {
        if (index < words_.size() && (words_[index] &= ~bits) == 0) {
            summary_[index / 64] &= ~bit(index);
        }
    }

    /// Calls `visit(index, bits)` for each word that is not empty, in order. It must not change the set.
    template <class Visit> void for_each_word(Visit&& visit) const {
        for (std::size_t group = 0; group < summary_.size(); ++group) {
            for_each_bit(static_cast<std::uint32_t>(group), summary_[group],
                         [&](std::uint32_t index) { visit(index, words_[index]); });
        }
    }
    /// Calls `visit(id)` in ascending order. It must not change the set.
    template <class Visit> void for_each(Visit&& visit) const {
        for_each_word([&](std::uint32_t index, std::uint64_t bits) { for_each_bit(index, bits, visit); });
    }
    /// Calls `visit(id)` for the ids in one word.
    template <class Visit> static void for_each_bit(std::uint32_t index, std::uint64_t bits, Visit&& visit) {
        for (; bits != 0; bits &= bits - 1) {
            visit(index * 64 + detail::lowest_bit(bits));
        }
    }

    /// The bit that stands for `id` in its word.
    static constexpr std::uint64_t bit(std::uint32_t id) { return std::uint64_t{1} << (id % 64); }

    // ---- For the engine's own use ----

    /// The words from the first on. Those beyond are empty.
    [[nodiscard]] Span<const std::uint64_t> words() const { return words_; }
    /// A bit for each word that is not empty.
    [[nodiscard]] Span<const std::uint64_t> summary() const { return summary_; }
    /// Makes room, so that inserting `id` does not allocate.
    void reserve(std::uint32_t id) {
        if (!covers(id / 64)) [[unlikely]] {
            grow(id / 64);
        }
    }
    /// These are quicker forms for an id that has been reserved or has been in the set.
    [[nodiscard]] bool contains_reserved(std::uint32_t id) const { return (words_[id / 64] >> (id % 64) & 1U) != 0; }
    void insert_reserved(std::uint32_t id) noexcept {
        words_[id / 64] |= bit(id);
        summary_[id / 4096] |= bit(id / 64);
    }
    void erase_reserved(std::uint32_t id) noexcept {
        if ((words_[id / 64] &= ~bit(id)) == 0) {
            summary_[id / 4096] &= ~bit(id / 64);
        }
    }

private:
    [[nodiscard]] bool covers(std::uint32_t index) const { return index < words_.size(); }
    void grow(std::uint32_t index);

    std::vector<std::uint64_t> words_;
    std::vector<std::uint64_t> summary_;
};

} // namespace oecs
