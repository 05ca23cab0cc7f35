#pragma once

#include <oecs/core/internal/loop.hpp>
#include <oecs/core/state/matcher.hpp>

namespace oecs::detail {

struct State;

/// The memory of one Loop. Frames are reused, so a loop allocates nothing once its like has run before.
struct LoopFrame {
    /// Takes a destroyed id off the list, so that an entity which reuses it is not visited.
    void forget(std::uint32_t id);
    /// Returns which ids of a word match now.
    [[nodiscard]] std::uint64_t matching(std::uint32_t word) const;

    State* state = nullptr;
    std::vector<std::unique_ptr<LoopFrame>>* spare = nullptr;
    Matcher matcher;
    /// A loop with the default query, in a world of one page and no prefab, goes by its pools alone.
    bool uses_matcher = true;
    /// The first `column_count` entries of these two are in use.
    std::vector<Pool*> pools;
    std::vector<void*> columns;
    std::size_t column_count = 0;

    /// The words that may have had a match at the start, and the bits in each that are still to be visited.
    std::vector<std::uint32_t> indices = std::vector<std::uint32_t>(Pool::page_words);
    std::vector<std::uint64_t> waiting = std::vector<std::uint64_t>(Pool::page_words);
    std::size_t count = 0; ///< how many of those entries are in use
    std::size_t cursor = 0;
    /// Entries before this one are visited one entity at a time.
    std::size_t careful_until = 0;

    Stamp stamp_at_start{};
    bool listed = false;
    bool locks_structure = false;
    std::uint64_t words[Pool::page_words] = {};
    Rows rows;
    /// The word of `rows` in which `next_run` goes on.
    std::uint32_t run_word = 0;
};

} // namespace oecs::detail
