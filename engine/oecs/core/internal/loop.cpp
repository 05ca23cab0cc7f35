#include <oecs/core/internal/loop.hpp>

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

void supervise(const LoopFrame& frame, const LoopRequest& request) {
    for (std::size_t column = 0; column < frame.column_count; ++column) {
        const bool writes = column < 64 && (request.writable >> column & 1U) != 0;
        hand_out(frame, *frame.pools[column], writes, request.operation);
    }
}

const Rows* offer(LoopFrame& frame, std::uint32_t first_id, Span<const std::uint64_t> words) {
    frame.rows = {first_id, static_cast<std::uint32_t>(words.size()), words.data(),
                  frame.state->tables.entities.versions() + first_id, frame.columns.data()};
    frame.run_word = 0;
    return &frame.rows;
}

// Each entity is judged only at its turn: it may have lost a component and regained it since the loop began.
const Rows* next_entity(LoopFrame& frame) {
    for (std::uint64_t& bits = frame.waiting[frame.cursor]; bits != 0;) {
        const std::uint32_t id = frame.indices[frame.cursor] * 64 + lowest_bit(bits);
        bits &= bits - 1;
        if (frame.state->stamp == frame.stamp_at_start || still_matches(frame, id)) {
            for (std::size_t column = 0; column < frame.column_count; ++column) {
                frame.columns[column] = frame.pools[column]->row(id);
            }
            frame.words[0] = 1;
            if (frame.state->read_spy != nullptr) [[unlikely]] {
                frame.state->read_spy->loop_turns(frame, id);
            }
            return offer(frame, id, {frame.words, 1});
        }
    }
    ++frame.cursor;
    return nullptr;
}

// Pages lie wherever the allocator put them, so the processor cannot foresee the jump from one to the next.
void prefetch([[maybe_unused]] const void* rows) {
#if defined(__GNUC__)
    for (std::size_t line = 0; rows != nullptr && line < 8; ++line) {
        __builtin_prefetch(static_cast<const char*>(rows) + line * 64);
    }
#endif
}

// Null if it has only moved the cursor, or found rows that have to be looked up one by one.
OECS_DETAIL_INLINE const Rows* next_stretch(LoopFrame& frame) {
    if (frame.waiting[frame.cursor] == 0) {
        ++frame.cursor;
        return nullptr;
    }
    const std::uint32_t first = frame.indices[frame.cursor];
    const std::uint32_t room = Pool::page_words - first % Pool::page_words;
    std::size_t count = std::min<std::size_t>(room, frame.count - frame.cursor);
    while (frame.indices[frame.cursor + count - 1] - first >= room) {
        --count;
    }
    for (std::size_t column = 0; column < frame.column_count; ++column) {
        frame.columns[column] = frame.pools[column]->straight_row(first * 64);
        if (frame.columns[column] == nullptr) {
            frame.careful_until = frame.cursor + count;
            return nullptr;
        }
    }
    const std::uint32_t word_count = frame.indices[frame.cursor + count - 1] - first + 1;
    const std::uint64_t* words = &frame.waiting[frame.cursor];
    if (const bool is_stale = frame.state->stamp != frame.stamp_at_start; is_stale || word_count != count) {
        std::ranges::fill(frame.words, 0);
        for (std::size_t i = frame.cursor; i < frame.cursor + count; ++i) {
            frame.words[frame.indices[i] - first] =
                frame.waiting[i] & (is_stale ? frame.matching(frame.indices[i]) : ~std::uint64_t{0});
        }
        words = frame.words;
    }
    frame.cursor += count;
    for (std::size_t column = 0; count > 1 && frame.cursor < frame.count && column < frame.column_count; ++column) {
        prefetch(frame.pools[column]->straight_row(frame.indices[frame.cursor] * 64));
    }
    return offer(frame, first * 64, {words, word_count});
}

// Whether all the ids of the world are in its first page, and each column's rows are at home there. If so, the columns
// are made to point at them.
OECS_DETAIL_INLINE bool find_only_page(LoopFrame& frame, const State& state, const LoopRequest& request) {
    if (state.tables.entities.end() > Pool::page_ids || request.first_word > 0 || request.columns.empty() ||
        state.read_spy != nullptr) {
        return false;
    }
    void** column = frame.columns.data();
    for (const Pool* pool : request.columns) {
        if ((*column++ = pool->straight_row(0)) == nullptr) {
            return false;
        }
    }
    return true;
}

// Lists every word of a world of one page, and offers them all unless none has a match.
OECS_DETAIL_INLINE const Rows* offer_only_page(LoopFrame& frame, const State& state, Span<Pool* const> pools) {
    const std::uint32_t count = (state.tables.entities.end() + 63) / 64;
    std::uint32_t* const indices = frame.indices.data();
    std::uint64_t* const waiting = frame.waiting.data();
    std::uint64_t any = 0;
    const bool by_pools_alone = !frame.uses_matcher;
    for (std::uint32_t word = 0; word < count; ++word) {
        std::uint64_t bits = ~std::uint64_t{0};
        if (by_pools_alone) {
            for (const Pool* pool : pools) {
                bits &= pool->ids().words()[word];
            }
        } else {
            bits = frame.matcher.word(word);
        }
        indices[word] = word;
        waiting[word] = word == 0 ? bits & ~IdSet::bit(Entity::singleton.id()) : bits;
        any |= waiting[word];
    }
    frame.count = frame.cursor = count;
    frame.careful_until = 0;
    frame.rows = {0, count, waiting, state.tables.entities.versions(), frame.columns.data()};
    frame.run_word = 0;
    return any != 0 ? &frame.rows : nullptr;
}

void prepare_matcher(LoopFrame& frame, State& state, const Query& query, const LoopRequest& request) {
    const QueryTerms& terms = query.terms();
    frame.matcher.reset(state.tables, terms, request.columns);
    if (terms.depends_on_system()) [[unlikely]] {
        state.require_unseen(frame.matcher, query, request.operation);
    }
}

void list_matches(LoopFrame& frame, const LoopRequest& request) {
    frame.cursor = 0;
    frame.run_word = frame.rows.word_count;
    frame.count = frame.matcher.list_words(request.first_word, request.end_word, frame.indices, frame.waiting);
    // With so few in each word, looking each one up is quicker than preparing stretches.
    frame.careful_until = frame.matcher.fewest() <= 2 * frame.count ? frame.count : 0;
    if (frame.state->read_spy != nullptr) [[unlikely]] {
        frame.careful_until = frame.count;
        frame.state->read_spy->loop_begins(frame);
    }
}

OECS_DETAIL_COLD void add_frame(std::vector<std::unique_ptr<LoopFrame>>& spare) {
    spare.reserve(spare.capacity() + 1); // so that giving the frame back cannot fail
    spare.push_back(std::make_unique<LoopFrame>());
}

} // namespace

std::uint64_t LoopFrame::matching(std::uint32_t word) const {
    if (uses_matcher) {
        return matcher.word(word);
    }
    std::uint64_t bits = ~state->tables.pool(prefab_type).ids().word(word);
    for (std::size_t column = 0; column < column_count; ++column) {
        bits &= pools[column]->ids().word(word);
    }
    return bits;
}

void LoopFrame::forget(std::uint32_t id) {
    const std::uint32_t* const first = indices.data();
    const bool current = cursor < count && first[cursor] == id / 64;
    const std::uint32_t* const found = current ? first + cursor : std::lower_bound(first, first + count, id / 64);
    if (found != first + count && *found == id / 64) {
        waiting[static_cast<std::size_t>(found - first)] &= ~IdSet::bit(id);
    }
}

LoopStart begin_loop(Core& core, const Query& query, const LoopRequest& request) {
    auto& state = static_cast<State&>(core);
    if (!query.is_default()) {
        query.require_world(*core.world, request.operation);
    }
    // Systems that run side by side cannot change the structure, so their loops need not be known to the world.
    const bool listed = !state.restricted;
    auto& spare = listed ? state.spare_frames : state.restricted_context(request.operation).spare_frames;
    if (spare.empty()) [[unlikely]] {
        add_frame(spare);
    }
    std::unique_ptr<LoopFrame> frame = std::move(spare.back());
    spare.pop_back();
    if (frame->columns.size() < request.columns.size()) [[unlikely]] {
        frame->pools.resize(request.columns.size());
        frame->columns.resize(request.columns.size());
    }
    frame->state = &state;
    frame->spare = &spare;
    frame->column_count = request.columns.size();
    frame->stamp_at_start = state.stamp;
    frame->listed = listed;
    frame->locks_structure = request.locks_structure;
    Pool** copied = frame->pools.data();
    for (Pool* pool : request.columns) {
        *copied++ = pool;
    }
    const bool is_short = find_only_page(*frame, state, request);
    frame->uses_matcher = !is_short || !query.is_default() || state.tables.pool(prefab_type).size() > 0;
    if (frame->uses_matcher) {
        prepare_matcher(*frame, state, query, request);
    }
    const Rows* const rows = is_short ? offer_only_page(*frame, state, request.columns) : nullptr;
    if (!is_short) {
        list_matches(*frame, request);
    }
    if (state.supervised) {
        supervise(*frame, request);
    }
    if (listed) {
        state.loops.push_back(frame.get());
        ++state.holds;
        if (request.locks_structure) {
            ++state.structure_locks;
        }
    }
    return {frame.release(), rows};
}

void hand_out(const LoopFrame& frame, Pool& pool, bool writes, const char* operation) {
    State& state = *frame.state;
    state.require_declared(pool, writes, operation);
    if (state.read_spy != nullptr) [[unlikely]] {
        state.read_spy->loop_hands_out(frame, pool, writes);
    }
    for (std::size_t i = 0; writes && state.listener != nullptr && i < frame.count; ++i) {
        if (const std::uint64_t bits = frame.waiting[i] & pool.ids().word(frame.indices[i]); bits != 0) {
            state.touch(pool, frame.indices[i], bits);
        }
    }
}

void end_loop(LoopFrame* ended) noexcept {
    std::unique_ptr<LoopFrame> frame{ended};
    if (frame->state->read_spy != nullptr) [[unlikely]] {
        frame->state->read_spy->loop_ends(*frame);
    }
    if (frame->listed) {
        State& state = *frame->state;
        // Loops end in the reverse order of their beginning, unless an iterator has been kept.
        state.loops.back() == ended ? state.loops.pop_back() : void(std::erase(state.loops, ended));
        if (frame->locks_structure) {
            --state.structure_locks;
        }
        state.release_hold();
    }
    auto& spare = *frame->spare;
    spare.push_back(std::move(frame));
}

const Rows* next_rows(LoopFrame& frame) {
    while (frame.cursor < frame.count) {
        if (const Rows* rows = frame.cursor < frame.careful_until ? next_entity(frame) : next_stretch(frame)) {
            return rows;
        }
    }
    return nullptr;
}

Stride next_stride(LoopFrame& frame) {
    if (frame.state->read_spy != nullptr) [[unlikely]] {
        return {.rows = next_rows(frame)};
    }
    while (frame.cursor < frame.count) {
        if (frame.cursor < frame.careful_until) {
            const std::size_t first = std::exchange(frame.cursor, frame.careful_until);
            return {nullptr,
                    &frame.indices[first],
                    &frame.waiting[first],
                    frame.cursor - first,
                    frame.pools.data(),
                    frame.stamp_at_start};
        }
        if (const Rows* rows = next_stretch(frame)) {
            return {.rows = rows, .is_last = frame.cursor == frame.count};
        }
    }
    return {};
}

bool still_matches(const LoopFrame& frame, std::uint32_t id) {
    return (frame.matching(id / 64) & IdSet::bit(id)) != 0;
}

const Rows& current_rows(const LoopFrame& frame) {
    return frame.rows;
}

RowRun next_run(LoopFrame& frame) {
    constexpr std::uint64_t full = ~std::uint64_t{0};
    std::uint32_t& word = frame.run_word;
    while (word == frame.rows.word_count || frame.rows.words[word] == 0) {
        if (word < frame.rows.word_count) {
            ++word;
        } else if (next_rows(frame) == nullptr) {
            return {};
        }
    }
    const std::uint32_t first = word * 64;
    const std::uint64_t bits = frame.rows.words[word++];
    const std::uint32_t begin = first + lowest_bit(bits);
    if ((bits | (bits - 1)) != full) {
        return {begin, begin + 1, bits & (bits - 1)};
    }
    while (word < frame.rows.word_count && frame.rows.words[word] == full) {
        ++word;
    }
    return {begin, word * 64, 0};
}

void resume_after(LoopFrame& frame, std::uint32_t id) {
    frame.run_word = frame.rows.word_count;
    while (frame.cursor == frame.count || frame.indices[frame.cursor] > id / 64) {
        --frame.cursor;
    }
    frame.waiting[frame.cursor] &= ~(IdSet::bit(id) * 2 - 1);
    // A body that changed the structure once is likely to do so again, and preparing a stretch each time is waste.
    frame.careful_until = std::max(frame.careful_until, frame.cursor + 1);
}

} // namespace oecs::detail
