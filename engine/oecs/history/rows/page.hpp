#pragma once

#include <oecs/core/internal/pool.hpp>
#include <oecs/types/internal/rows.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace oecs::detail {

/// Without a processor flag, std::popcount is a call.
constexpr std::uint32_t count_bits(std::uint64_t bits) {
    bits -= bits >> 1U & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2U & 0x3333333333333333U);
    return static_cast<std::uint32_t>(((bits + (bits >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56U);
}

/// Some of the ids of one page. Most steps write to a few rows, so its work follows the words that have any ids.
class PageIds {
public:
    using Words = std::array<std::uint64_t, Pool::page_words>;

    explicit PageIds(std::uint32_t number) : page(number) {}
    PageIds(std::uint32_t number, const Words& words) : page(number) {
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            insert_word(i, words[i]);
        }
    }

    static PageIds of(const IdSet& ids, std::uint32_t number) {
        PageIds some{number};
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            some.insert_word(i, ids.word(number * Pool::page_words + i));
        }
        return some;
    }

    [[nodiscard]] const Words& words() const { return words_; }
    [[nodiscard]] std::uint32_t first_id() const { return page * Pool::page_ids; }
    [[nodiscard]] bool empty() const { return used_ == 0; }
    [[nodiscard]] bool is_full() const { return count() == Pool::page_ids; }
    [[nodiscard]] std::uint32_t count() const {
        std::uint32_t ids = 0;
        for_each_word([&](std::uint32_t /*i*/, std::uint64_t bits) { ids += ~bits == 0 ? 64 : count_bits(bits); });
        return ids;
    }
    [[nodiscard]] bool contains(std::uint32_t id) const {
        return (words_[id % Pool::page_ids / 64] & IdSet::bit(id)) != 0;
    }
    void insert(std::uint32_t id) { insert_word(id % Pool::page_ids / 64, IdSet::bit(id)); }
    /// Adds the ids of the page's word at that index.
    void insert_word(std::uint32_t i, std::uint64_t bits) {
        words_[i] |= bits;
        used_ |= std::uint32_t{bits != 0} << i;
    }
    void add_to(IdSet& ids) const {
        for_each_word([&](std::uint32_t i, std::uint64_t bits) { ids.insert_word(page * Pool::page_words + i, bits); });
    }

    /// The lowest id, and how many ids there are from that up to the highest. There must be one.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> span() const {
        const std::uint32_t low = lowest_bit(used_);
        const auto high = static_cast<std::uint32_t>(31 - std::countl_zero(used_));
        const std::uint32_t first = low * 64 + lowest_bit(words_[low]);
        return {first_id() + first,
                high * 64 + 64 - static_cast<std::uint32_t>(std::countl_zero(words_[high])) - first};
    }

    /// Whether its runs of consecutive ids are long enough to be worth finding.
    [[nodiscard]] bool has_long_runs() const {
        std::uint32_t ids = 0;
        std::uint32_t runs = 0;
        for_each_word([&](std::uint32_t /*i*/, std::uint64_t bits) {
            ids += count_bits(bits);
            runs += count_bits(bits & ~(bits << 1U));
        });
        return ids > 4 * runs;
    }

    /// How many of the ids are below this position in the page.
    [[nodiscard]] std::uint32_t count_before(std::uint32_t position) const {
        std::uint32_t ids = 0;
        for_each_word([&](std::uint32_t i, std::uint64_t bits) {
            ids += i > position / 64 ? 0 : count_bits(i < position / 64 ? bits : bits & (IdSet::bit(position) - 1));
        });
        return ids;
    }

    /// Calls `visit(index, bits)` for each of the page's words that has any ids.
    template <class Visit> void for_each_word(Visit&& visit) const {
        for (std::uint32_t left = used_; left != 0; left &= left - 1) {
            const std::uint32_t i = lowest_bit(left);
            visit(i, words_[i]);
        }
    }

    template <class Visit> void for_each(Visit&& visit) const {
        for_each_word([&](std::uint32_t i, std::uint64_t bits) {
            IdSet::for_each_bit(page * Pool::page_words + i, bits, visit);
        });
    }

    /// Calls `visit(first_id, count)` for ids whose rows are neighbours in `pool`.
    template <class Visit> void for_each_run(const Pool& pool, Visit&& visit) const {
        if (pool.straight_row(first_id()) == nullptr || !has_long_runs()) {
            for_each([&](std::uint32_t id) { visit(id, 1U); });
        } else {
            for_each_run(visit);
        }
    }

    /// Calls `visit(first_id, count)` for each run of consecutive ids.
    template <class Visit> void for_each_run(Visit&& visit) const {
        const auto run = [&](std::size_t begin, std::size_t end) {
            visit(first_id() + static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end - begin));
            return true;
        };
        visit_rows({.word_count = Pool::page_words, .words = words_.data()}, run,
                   [&](std::size_t i) { return run(i, i + 1); });
    }

    friend PageIds operator&(const PageIds& a, const PageIds& b) {
        return a.masked([&](std::uint32_t i) { return b.words_[i]; });
    }
    friend PageIds operator-(const PageIds& a, const PageIds& b) {
        return a.masked([&](std::uint32_t i) { return ~b.words_[i]; });
    }
    friend PageIds operator&(const PageIds& a, const IdSet& b) {
        return a.masked([&](std::uint32_t i) { return b.word(a.page * Pool::page_words + i); });
    }
    friend PageIds operator-(const PageIds& a, const IdSet& b) {
        return a.masked([&](std::uint32_t i) { return ~b.word(a.page * Pool::page_words + i); });
    }

    std::uint32_t page = 0;

private:
    template <class Mask> [[nodiscard]] PageIds masked(Mask mask) const {
        PageIds left{page};
        for_each_word([&](std::uint32_t i, std::uint64_t bits) { left.insert_word(i, bits & mask(i)); });
        return left;
    }

    /// It has a bit for each of the words that is not zero.
    std::uint32_t used_ = 0;
    Words words_{};
};

/// Calls `visit(page)` for each page that has any of `ids`. It may change the set within that page.
template <class Visit> void for_each_page(const IdSet& ids, Visit&& visit) {
    for (auto word = ids.next_word(0); word != IdSet::none;
         word = ids.next_word((word / Pool::page_words + 1) * Pool::page_words)) {
        visit(word / Pool::page_words);
    }
}

/// Some packed rows, in the order of their ids: end to end in `lanes` if their type is of fixed size, and otherwise one
/// in each text.
struct PackedRows {
    [[nodiscard]] char* bytes() { return reinterpret_cast<char*>(lanes.data()); }
    [[nodiscard]] const char* bytes() const { return reinterpret_cast<const char*>(lanes.data()); }
    /// Makes `lanes` large enough. It never shrinks, so that a reused buffer is not filled with zeros again.
    void make_room(std::size_t byte_count) { lanes.resize(std::max(lanes.size(), byte_count / 4 + 1)); }

    std::vector<std::uint32_t> lanes;
    std::vector<std::string> texts;
};

} // namespace oecs::detail
