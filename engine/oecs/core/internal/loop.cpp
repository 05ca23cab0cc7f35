#include <oecs/core/internal/loop.hpp>

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

void supervise(const LoopFrame& frame, const LoopRequest& request) {
    for (std::size_t column = 0; column < frame.pools.size(); ++column) {
        const bool writes = column < 64 && (request.writable >> column & 1U) != 0;
        hand_out(frame, *frame.pools[column], writes, request.operation);
    }
}

const Rows* offer(LoopFrame& frame, std::uint32_t first_id, std::size_t word_count) {
    frame.rows = {first_id, static_cast<std::uint32_t>(word_count), frame.words,
                  frame.state->tables.entities.versions() + first_id, frame.columns.data()};
    frame.run_word = 0;
    return &frame.rows;
}

// Each entity is judged only at its turn: it may have lost a component and regained it since the loop began.
const Rows* next_entity(LoopFrame& frame) {
    for (std::uint64_t& bits = frame.waiting[frame.cursor]; bits != 0;) {
        const std::uint32_t id = frame.indices[frame.cursor] * 64 + lowest_bit(bits);
        bits &= bits - 1;
        if (frame.state->stamp == frame.stamp_at_start || frame.matcher.matches(id)) {
            for (std::size_t column = 0; column < frame.pools.size(); ++column) {
                frame.columns[column] = frame.pools[column]->row(id);
            }
            frame.words[0] = 1;
            if (frame.state->read_spy != nullptr) [[unlikely]] {
                frame.state->read_spy->loop_turns(frame, id);
            }
            return offer(frame, id, 1);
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
const Rows* next_stretch(LoopFrame& frame) {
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
    for (std::size_t column = 0; column < frame.pools.size(); ++column) {
        frame.columns[column] = frame.pools[column]->straight_row(first * 64);
        if (frame.columns[column] == nullptr) {
            frame.careful_until = frame.cursor + count;
            return nullptr;
        }
    }
    const std::uint32_t word_count = frame.indices[frame.cursor + count - 1] - first + 1;
    if (count == Pool::page_words) {
        std::memcpy(frame.words, &frame.waiting[frame.cursor], sizeof frame.words);
    } else {
        std::ranges::fill(frame.words, 0);
        for (std::size_t i = frame.cursor; i < frame.cursor + count; ++i) {
            frame.words[frame.indices[i] - first] = frame.waiting[i];
        }
    }
    for (std::uint32_t i = 0; frame.state->stamp != frame.stamp_at_start && i < word_count; ++i) {
        frame.words[i] &= frame.matcher.word(first + i);
    }
    frame.cursor += count;
    for (std::size_t column = 0; count > 1 && frame.cursor < frame.count && column < frame.pools.size(); ++column) {
        prefetch(frame.pools[column]->straight_row(frame.indices[frame.cursor] * 64));
    }
    return offer(frame, first * 64, word_count);
}

} // namespace

void LoopFrame::forget(std::uint32_t id) {
    const std::uint32_t* const first = indices.data();
    const bool current = cursor < count && first[cursor] == id / 64;
    const std::uint32_t* const found = current ? first + cursor : std::lower_bound(first, first + count, id / 64);
    if (found != first + count && *found == id / 64) {
        waiting[static_cast<std::size_t>(found - first)] &= ~IdSet::bit(id);
    }
}

LoopFrame* begin_loop(Core& core, const Query& query, const LoopRequest& request) {
    auto& state = static_cast<State&>(core);
    query.require_world(*core.world, request.operation);
    // Systems that run side by side cannot change the structure, so their loops need not be known to the world.
    const bool listed = !state.restricted;
    auto& spare = listed ? state.spare_frames : state.restricted_context(request.operation).spare_frames;
    std::unique_ptr<LoopFrame> frame;
    if (spare.empty()) {
        spare.reserve(spare.capacity() + 1); // so that giving the frame back cannot fail
        frame = std::make_unique<LoopFrame>();
    } else {
        frame = std::move(spare.back());
        spare.pop_back();
    }
    frame->state = &state;
    frame->spare = &spare;
    frame->pools.assign(request.columns.begin(), request.columns.end());
    frame->columns.resize(request.columns.size());
    frame->matcher.reset(state.tables, query.terms(), request.columns);
    if (query.terms().depends_on_system()) [[unlikely]] {
        state.require_unseen(frame->matcher, query, request.operation);
    }
    frame->cursor = 0;
    frame->run_word = frame->rows.word_count;
    frame->stamp_at_start = state.stamp;
    frame->listed = listed;
    frame->locks_structure = request.locks_structure;
    frame->count = frame->matcher.list_words(request.first_word, request.end_word, frame->indices, frame->waiting);
    // With so few in each word, looking each one up is quicker than preparing stretches.
    frame->careful_until = frame->matcher.fewest() <= 2 * frame->count ? frame->count : 0;
    if (state.read_spy != nullptr) [[unlikely]] {
        frame->careful_until = frame->count;
        state.read_spy->loop_begins(*frame);
    }
    if (state.supervised) {
        supervise(*frame, request);
    }
    if (listed) {
        state.loops.push_back(frame.get());
        ++state.holds;
        state.structure_locks += request.locks_structure ? 1 : 0;
    }
    return frame.release();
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
        std::erase(state.loops, frame.get());
        state.structure_locks -= frame->locks_structure ? 1 : 0;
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
            return {.rows = rows};
        }
    }
    return {};
}

bool still_matches(const LoopFrame& frame, std::uint32_t id) {
    return frame.matcher.matches(id);
}

RowRun next_run(LoopFrame& frame) {
    constexpr std::uint64_t full = ~std::uint64_t{0};
    std::uint32_t& word = frame.run_word;
    while (word == frame.rows.word_count || frame.words[word] == 0) {
        if (word < frame.rows.word_count) {
            ++word;
        } else if (next_rows(frame) == nullptr) {
            return {};
        }
    }
    const std::uint32_t begin = word * 64 + lowest_bit(frame.words[word]);
    std::uint64_t filled = frame.words[word] | (frame.words[word] - 1);
    while (filled == full && word + 1 < frame.rows.word_count && (frame.words[word + 1] & 1U) != 0) {
        filled = frame.words[++word];
    }
    frame.words[word] &= filled + 1;
    return {&frame.rows, begin, word * 64 + (filled == full ? 64 : lowest_bit(~filled))};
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
