#pragma once

#include <oecs/core/core.hpp>
#include <oecs/core/query.hpp>
#include <oecs/types/rows.hpp>

#include <utility>

namespace oecs::detail {

struct LoopFrame;

/// What a loop is asked for.
struct LoopRequest {
    const char* operation = nullptr;
    Span<Pool* const> columns{};
    /// A bit for each column that is handed out writable.
    std::uint64_t writable = 0;
    /// Whether structural change throws while the loop lasts.
    bool locks_structure = false;
    /// The words of ids to visit: whole pages.
    std::uint32_t first_word = 0;
    std::uint32_t end_word = IdSet::none;
};

/// Some of `rows`, all of which match.
struct RowRun {
    const Rows* rows = nullptr;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

// A Loop's members only pass its frame to these. Its own address never escapes, so an iterator that holds it can
// stay in registers.
LoopFrame* begin_loop(Core& core, const Query& query, const LoopRequest& request);
const Rows* next_rows(LoopFrame& frame);
RowRun next_run(LoopFrame& frame);
void resume_after(LoopFrame& frame, std::uint32_t id);
void end_loop(LoopFrame* ended) noexcept;

/// A walk over the entities that matched a query when it began, and still do at their turn.
class Loop {
public:
    Loop(Core& core, const Query& query, const LoopRequest& request) : frame_(begin_loop(core, query, request)) {}
    Loop(Loop&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
    Loop& operator=(Loop&& other) noexcept {
        std::swap(frame_, other.frame_);
        return *this;
    }
    ~Loop() { end(); }

    /// The next rows, or null at the end. They are good until the world's structure changes.
    const Rows* advance() { return next_rows(*frame_); }
    /// Instead of `advance`: the next run of neighbours, whose `rows` are null at the end.
    RowRun advance_run() { return next_run(*frame_); }
    /// Says that the structure changed when the rows had been visited up to and including `id`.
    void resume_after(std::uint32_t id) { detail::resume_after(*frame_, id); }
    void end() noexcept {
        if (frame_ != nullptr) {
            end_loop(std::exchange(frame_, nullptr));
        }
    }

private:
    LoopFrame* frame_;
};

template <class... T> Loop start_loop(Core& core, const Query& query, const char* operation, bool locks_structure) {
    static_assert(sizeof...(T) <= 64, "a loop takes at most 64 component types");
    Pool* const pools[] = {&pool_of<T>(core)..., nullptr};
    std::uint64_t writable = 0;
    [[maybe_unused]] std::uint64_t bit = 1;
    ((writable |= std::is_const_v<Referred<T>> ? 0 : bit, bit <<= 1U), ...);
    return Loop{core, query, {operation, {pools, sizeof...(T)}, writable, locks_structure}};
}

template <class... T, class Body, std::size_t... i>
OECS_DETAIL_INLINE void run_loop(const Core& core, Loop& loop, Body& body, Indices<i...> /*columns*/) {
    while (const Rows* next = loop.advance()) {
        // Local copies, which no write through a column can alias.
        const Rows rows = *next;
        [[maybe_unused]] void* const columns[] = {rows.columns[i]..., nullptr};
        const Stamp stamp = core.stamp;
        const auto one = [&](std::size_t row) {
            if constexpr (std::is_invocable_v<Body&, Referred<T>&...>) {
                body(row_of<Referred<T>>(columns[i], row)...);
            } else {
                static_assert(
                    std::is_invocable_v<Body&, Entity, Referred<T>&...>,
                    "the body must take a reference for each listed type, perhaps after an Entity; const types "
                    "and relationships are const, and a managed type is its shared_ptr");
                body(rows.entity(row), row_of<Referred<T>>(columns[i], row)...);
            }
            if (core.stamp != stamp) [[unlikely]] {
                loop.resume_after(rows.first_id + static_cast<std::uint32_t>(row));
                return false;
            }
            return true;
        };
        const auto many = [&](std::size_t row, std::size_t end) {
            for (; row < end; ++row) {
                if (!one(row)) {
                    return false;
                }
            }
            return true;
        };
        visit_rows(rows, many, one);
    }
}

template <class... T, class Body, std::size_t... i> void run_chunks(Loop& loop, Body& body, Indices<i...> /*columns*/) {
    while (const Rows* rows = loop.advance()) {
        const auto many = [&](std::size_t begin, std::size_t end) {
            if constexpr (std::is_invocable_v<Body&, Span<Referred<T>>...>) {
                body(Span<Referred<T>>{&row_of<Referred<T>>(rows->columns[i], begin), end - begin}...);
            } else {
                body(
                    EntitySpan{rows->first_id + static_cast<std::uint32_t>(begin), rows->versions + begin, end - begin},
                    Span<Referred<T>>{&row_of<Referred<T>>(rows->columns[i], begin), end - begin}...);
            }
            return true;
        };
        visit_rows(*rows, many, [&](std::size_t row) { return many(row, row + 1); });
    }
}

} // namespace oecs::detail
