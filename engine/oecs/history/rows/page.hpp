#pragma once

#include <oecs/core/internal/pool.hpp>
#include <oecs/types/internal/rows.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace oecs::detail {

/// Counts the bits of each byte side by side. Without a processor flag, std::popcount is a call.
constexpr std::uint64_t count_bits_by_byte(std::uint64_t bits) {
    bits -= bits >> 1U & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2U & 0x3333333333333333U);
    return (bits + (bits >> 4U)) & 0x0F0F0F0F0F0F0F0FU;
}

constexpr std::uint32_t count_bits(std::uint64_t bits) {
    return static_cast<std::uint32_t>(count_bits_by_byte(bits) * 0x0101010101010101U >> 56U);
}

/// Some of the ids of one page.
struct PageIds {
    static PageIds of(const IdSet& ids, std::uint32_t number) {
        PageIds some{number};
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            some.words[i] = ids.word(number * Pool::page_words + i);
        }
        return some;
    }

    [[nodiscard]] std::uint32_t first_id() const { return page * Pool::page_ids; }
    [[nodiscard]] bool empty() const {
        std::uint64_t any = 0;
        for (const std::uint64_t bits : words) {
            any |= bits;
        }
        return any == 0;
    }
    [[nodiscard]] bool is_full() const {
        return std::ranges::all_of(words, [](std::uint64_t bits) { return ~bits == 0; });
    }
    [[nodiscard]] std::uint32_t count() const { return is_full() ? Pool::page_ids : count_before(Pool::page_ids); }
    [[nodiscard]] bool contains(std::uint32_t id) const {
        return (words[id % Pool::page_ids / 64] & IdSet::bit(id)) != 0;
    }
    void insert(std::uint32_t id) { words[id % Pool::page_ids / 64] |= IdSet::bit(id); }

    /// The lowest id, and how many ids there are from that up to the highest. There must be one.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> span() const {
        std::uint32_t low = 0;
        std::uint32_t high = Pool::page_words - 1;
        while (words[low] == 0) {
            ++low;
        }
        while (words[high] == 0) {
            --high;
        }
        const std::uint32_t first = low * 64 + lowest_bit(words[low]);
        return {first_id() + first, high * 64 + 64 - static_cast<std::uint32_t>(std::countl_zero(words[high])) - first};
    }

    /// Whether its runs of consecutive ids are long enough to be worth finding.
    [[nodiscard]] bool has_long_runs() const {
        std::uint32_t ids = 0;
        std::uint32_t runs = 0;
        for (const std::uint64_t bits : words) {
            ids += count_bits(bits);
            runs += count_bits(bits & ~(bits << 1U));
        }
        return ids > 4 * runs;
    }

    /// How many of the ids are below this position in the page.
    [[nodiscard]] std::uint32_t count_before(std::uint32_t position) const {
        std::uint64_t bytes = 0;
        for (std::uint32_t i = 0; i * 64 < position; ++i) {
            bytes +=
                count_bits_by_byte(words[i] & (position - i * 64 >= 64 ? ~std::uint64_t{0} : IdSet::bit(position) - 1));
        }
        const std::uint64_t pairs = (bytes & 0x00FF00FF00FF00FFU) + (bytes >> 8U & 0x00FF00FF00FF00FFU);
        return static_cast<std::uint32_t>(pairs * 0x0001000100010001U >> 48U);
    }

    template <class Visit> void for_each(Visit&& visit) const {
        // Scattered ids make a test of each word a coin toss for the processor, so the empty ones are skipped by a
        // mask.
        std::uint64_t used = 0;
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            used |= std::uint64_t{words[i] != 0} << i;
        }
        IdSet::for_each_bit(
            0, used, [&](std::uint32_t i) { IdSet::for_each_bit(page * Pool::page_words + i, words[i], visit); });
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
        visit_rows({.word_count = Pool::page_words, .words = words.data()}, run,
                   [&](std::size_t i) { return run(i, i + 1); });
    }

    friend PageIds operator&(PageIds a, const PageIds& b) {
        return a.combine(b, [](auto x, auto y) { return x & y; });
    }
    friend PageIds operator|(PageIds a, const PageIds& b) {
        return a.combine(b, [](auto x, auto y) { return x | y; });
    }
    friend PageIds operator-(PageIds a, const PageIds& b) {
        return a.combine(b, [](auto x, auto y) { return x & ~y; });
    }

    std::uint32_t page = 0;
    std::array<std::uint64_t, Pool::page_words> words{};

private:
    template <class Combine> PageIds& combine(const PageIds& other, Combine with) {
        for (std::uint32_t i = 0; i < Pool::page_words; ++i) {
            words[i] = with(words[i], other.words[i]);
        }
        return *this;
    }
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
