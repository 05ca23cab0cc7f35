#pragma once

// The inner loop of queries and behaviours.

#include <oecs/types/entity.hpp>

#if defined(__clang__)
#define OECS_DETAIL_INDEPENDENT_ROWS
#elif defined(__GNUC__)
#define OECS_DETAIL_INDEPENDENT_ROWS _Pragma("GCC ivdep")
#else
#define OECS_DETAIL_INDEPENDENT_ROWS __pragma(loop(ivdep))
#endif

#if defined(__GNUC__)
#define OECS_DETAIL_INLINE_LAMBDA __attribute__((always_inline))
#else
#define OECS_DETAIL_INLINE_LAMBDA
#endif

namespace oecs::detail {

// A loop can be compiled a second time for AVX2, and the processor then chooses. That brings no fused multiply-add, so
// the results are the same. Windows is left out, because GCC does not align its stack for such vectors.
#if defined(__x86_64__) && defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__AVX2__) && !defined(_WIN32) && \
    !defined(OECS_NO_WIDE_LOOPS)
#define OECS_DETAIL_WIDE __attribute__((target("avx2,bmi")))
constexpr bool may_widen = true;
#else
#define OECS_DETAIL_WIDE
constexpr bool may_widen = false;
#endif
extern const bool has_wide_vectors;

/// Matching entities whose rows are neighbours in every column. Bit `i` of `words` stands for the id `first_id + i`,
/// and for index `i` of `versions` and of each column.
struct Rows {
    uint32_t first_id = 0;
    uint32_t word_count = 0;
    const uint64_t* words = nullptr;
    const uint8_t* versions = nullptr;
    void* const* columns = nullptr;

    [[nodiscard]] Entity entity(size_t index) const {
        return make_entity(first_id + static_cast<uint32_t>(index), versions[index]);
    }
};

/// Returns row `index` of a column. All rows of a tag are one empty object.
template <class T> OECS_DETAIL_INLINE T& row_of(void* column, size_t index) {
    return static_cast<T*>(column)[__is_empty(T) ? 0 : index];
}

/// Whether the set bits of a word form few runs. A loop for each run pays off until there are so many that the loops'
/// ends are mispredicted.
constexpr bool has_few_runs(uint64_t word) {
    uint64_t starts = word & ~(word << 1U);
    for (int run = 0; run < 4; ++run) {
        starts &= starts - 1;
    }
    return starts == 0;
}

/// The rows of some neighbouring words that have many runs. Going down a list takes less than going from bit to bit,
/// and its end is mispredicted once and not in every word.
struct ScatteredRows {
    static constexpr size_t most_words = 16;

    /// Lists the rows from the word `first` on, for as long as the words have many runs, and returns how many rows.
    size_t list(const uint64_t* words, size_t first, size_t end) noexcept;

    size_t last_word;
    uint16_t rows[most_words * 64 + 8];
};

/// Calls `run(begin, end)` for runs of rows and `one(index)` for scattered ones, in order, while they return true.
template <class Run, class One> OECS_DETAIL_INLINE void visit_rows(const Rows& rows, Run&& run, One&& one) {
    constexpr uint64_t full = ~uint64_t{0};
    const uint64_t* const words = rows.words;
    const size_t word_count = rows.word_count;
    for (size_t w = 0; w < word_count; ++w) {
        uint64_t word = words[w];
        if (!has_few_runs(word)) {
            ScatteredRows scattered;
            const size_t count = scattered.list(words, w, word_count);
            for (size_t i = 0; i < count; ++i) {
                if (!one(scattered.rows[i])) {
                    return;
                }
            }
            w = scattered.last_word;
            continue;
        }
        while (word != 0) {
            const size_t begin = w * 64 + lowest_bit(word);
            uint64_t filled = word | (word - 1);
            while (filled == full && w + 1 < word_count &&
                   (words[w + 1] == full || ((words[w + 1] & 1U) != 0 && has_few_runs(words[w + 1])))) {
                filled = word = words[++w];
            }
            const size_t end = w * 64 + (filled == full ? 64 : lowest_bit(~filled));
            word &= filled + 1;
            if (!run(begin, end)) {
                return;
            }
        }
    }
}

} // namespace oecs::detail
