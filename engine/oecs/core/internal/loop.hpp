#pragma once

#include <oecs/core/internal/core.hpp>
#include <oecs/core/query.hpp>
#include <oecs/types/internal/rows.hpp>

#include <utility>

namespace oecs::detail {

struct LoopFrame;

/// A loop lists a component as T, or as `T*` if an entity may lack it.
template <class T>
concept LoopColumn = Component<std::remove_pointer_t<T>>;

/// What a loop's body is given for one of the types that the loop lists.
template <class T> struct Listed {
    using Row = Referred<T>;
    using Given = Row&;
    using ReadOnly = const T;
};
template <class T> struct Listed<T*> {
    using Row = Referred<T>;
    using Given = Row*;
    using ReadOnly = const T*;
};
template <class T> using Given = typename Listed<T>::Given;

/// What a loop is asked for.
struct LoopRequest {
    const char* operation = nullptr;
    Span<Pool* const> columns{};
    /// A bit for each column that is handed out writable.
    std::uint64_t writable = 0;
    /// Whether structural change throws while the loop lasts.
    bool locks_structure = false;
    /// The loop visits this range of words of ids, which covers whole pages.
    std::uint32_t first_word = 0;
    std::uint32_t end_word = IdSet::none;
};

/// Some matches among a loop's current rows: those from `begin` to before `end`, and then those in `scattered`, which
/// are bits of the same word as `begin`.
struct RowRun {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint64_t scattered = 0;
};

/// What a loop visits next. Usually that is `rows`. Otherwise it is the ids that wait in `count` words: the caller
/// takes each out as it goes, looks it up in `pools`, and checks again that it matches unless the world still has the
/// stamp `at_start`. At the end of the loop there are neither.
struct Stride {
    const Rows* rows = nullptr;
    const std::uint32_t* indices = nullptr;
    std::uint64_t* waiting = nullptr;
    std::size_t count = 0;
    Pool* const* pools = nullptr;
    Stamp at_start{};
    /// Whether the loop is known to end after `rows`, if they are all visited.
    bool is_last = false;
};

/// A loop that has begun. In a small world it has found all its rows at once, and `rows` are those.
struct LoopStart {
    LoopFrame* frame;
    const Rows* rows;
};

// A Loop's members only pass its frame to these. Its own address never escapes, so an iterator that holds it can
// stay in registers.
LoopStart begin_loop(Core& core, const Query& query, const LoopRequest& request);
void hand_out(const LoopFrame& frame, Pool& pool, bool writes, const char* operation);
const Rows* next_rows(LoopFrame& frame);
RowRun next_run(LoopFrame& frame);
const Rows& current_rows(const LoopFrame& frame);
Stride next_stride(LoopFrame& frame);
bool still_matches(const LoopFrame& frame, std::uint32_t id);
void resume_after(LoopFrame& frame, std::uint32_t id);
void end_loop(LoopFrame* ended) noexcept;

/// A walk over the entities that matched a query when it began, and still do at their turn.
class Loop {
public:
    Loop(Core& core, const Query& query, const LoopRequest& request) : Loop(begin_loop(core, query, request)) {}
    Loop(Loop&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)), found_(other.found_) {}
    Loop& operator=(Loop&& other) noexcept {
        std::swap(frame_, other.frame_);
        std::swap(found_, other.found_);
        return *this;
    }
    ~Loop() { end(); }

    /// Says that the caller will look up each match in this pool too. That is checked and noted as for a column.
    void also_hands_out(Pool& pool, bool writes, const char* operation) { hand_out(*frame_, pool, writes, operation); }

    /// Returns the next rows, or null at the end. They are valid until the world's structure changes.
    const Rows* advance() { return found_ != nullptr ? std::exchange(found_, nullptr) : next_rows(*frame_); }
    /// A caller may use this instead of `advance`, to get the next few matches among `rows()`. At the end there are
    /// none.
    RowRun advance_run() { return next_run(*frame_); }
    /// Returns the rows that the loop has come to. They stay at this address as they change.
    [[nodiscard]] const Rows& rows() const { return current_rows(*frame_); }
    /// A caller may use this instead of `advance` or `advance_run`, to get the next Stride.
    OECS_DETAIL_INLINE Stride advance_stride() {
        return found_ != nullptr ? Stride{.rows = std::exchange(found_, nullptr), .is_last = true}
                                 : next_stride(*frame_);
    }
    [[nodiscard]] bool still_matches(std::uint32_t id) const { return detail::still_matches(*frame_, id); }
    /// Says that the structure changed when the rows had been visited up to and including `id`.
    void resume_after(std::uint32_t id) { detail::resume_after(*frame_, id); }
    void end() noexcept {
        if (frame_ != nullptr) {
            end_loop(std::exchange(frame_, nullptr));
        }
    }

private:
    explicit Loop(LoopStart start) : frame_(start.frame), found_(start.rows) {}

    LoopFrame* frame_;
    const Rows* found_;
};

/// Returns which of a loop's columns holds the type at `index` among T. Optional types have no column.
template <class... T> constexpr std::size_t column_index(std::size_t index) {
    constexpr bool optional[] = {std::is_pointer_v<T>..., false};
    std::size_t column = 0;
    for (std::size_t before = 0; before < index; ++before) {
        column += optional[before] ? 0 : 1;
    }
    return column;
}

/// Returns where the rows of T are to be found: in a column or, if T is optional, in its pool.
template <class T, std::size_t column, class Place> OECS_DETAIL_INLINE void* source_of(Core& core, Place* const* all) {
    if constexpr (std::is_pointer_v<T>) {
        return &pool_of<std::remove_pointer_t<T>>(core);
    } else {
        return all[column];
    }
}

/// Looks up the row of an id in a pool. It is null if T is optional and the id has none.
template <class T> OECS_DETAIL_INLINE Given<T> given_from_pool(const void* source, std::uint32_t id) {
    using Row = typename Listed<T>::Row;
    const Pool& pool = *static_cast<const Pool*>(source);
    constexpr std::size_t stride = std::is_empty_v<Row> ? 0 : sizeof(Row);
    if constexpr (std::is_pointer_v<T>) {
        return pool.contains(id) ? static_cast<Row*>(pool.row(id, stride)) : nullptr;
    } else {
        return *static_cast<Row*>(pool.row(id, stride));
    }
}

/// Returns what the body is given for one of the rows that begin at `first_id`. `source` comes from `source_of`.
template <class T>
OECS_DETAIL_INLINE Given<T> given_from_rows(void* source, [[maybe_unused]] std::uint32_t first_id, std::size_t row) {
    if constexpr (std::is_pointer_v<T>) {
        return given_from_pool<T>(source, first_id + static_cast<std::uint32_t>(row));
    } else {
        return row_of<Referred<T>>(source, row);
    }
}

/// Starts a loop over the matches that have all of T but the optional ones.
template <class... T>
    requires(std::is_pointer_v<T> || ...)
Loop start_loop(Core& core, const Query& query, const char* operation, bool locks_structure) {
    static_assert(sizeof...(T) <= 64, "a loop takes at most 64 component types");
    Pool* const listed[] = {&pool_of<std::remove_pointer_t<T>>(core)...};
    constexpr bool optional[] = {std::is_pointer_v<T>...};
    constexpr bool writes[] = {!std::is_const_v<typename Listed<T>::Row>...};
    Pool* required[sizeof...(T)] = {};
    std::size_t count = 0;
    std::uint64_t writable = 0;
    for (std::size_t i = 0; i < sizeof...(T); ++i) {
        if (!optional[i]) {
            writable |= std::uint64_t{writes[i]} << count;
            required[count++] = listed[i];
        }
    }
    Loop loop{core, query, {operation, {required, count}, writable, locks_structure}};
    for (std::size_t i = 0; core.supervised && i < sizeof...(T); ++i) {
        if (optional[i]) {
            loop.also_hands_out(*listed[i], writes[i], operation);
        }
    }
    return loop;
}

template <class... T>
OECS_DETAIL_INLINE Loop start_loop(Core& core, const Query& query, const char* operation, bool locks_structure) {
    static_assert(sizeof...(T) <= 64, "a loop takes at most 64 component types");
    Pool* const pools[] = {&pool_of<T>(core)..., nullptr};
    std::uint64_t writable = 0;
    [[maybe_unused]] std::uint64_t bit = 1;
    ((writable |= std::is_const_v<Referred<T>> ? 0 : bit, bit <<= 1U), ...);
    return Loop{core, query, {operation, {pools, sizeof...(T)}, writable, locks_structure}};
}

/// The loop of `for_each`.
template <class Body, class... T> class TypedLoop {
public:
    OECS_DETAIL_INLINE static void run(Core& core, Loop& loop, Body& body) {
        while (true) {
            const Stride next = loop.advance_stride();
            if (next.rows == nullptr) {
                if (next.count == 0) {
                    return;
                }
                one_by_one(core, loop, next, body, Columns{});
            } else if (const std::uint32_t last = straight(core, *next.rows, body); last != 0) {
                loop.resume_after(last);
            } else if (next.is_last) {
                return;
            }
        }
    }

private:
    using Columns = MakeIndices<sizeof...(T)>;

    OECS_DETAIL_INLINE static void call(Body& body, [[maybe_unused]] Entity entity, Given<T>... rows) {
        if constexpr (std::is_invocable_v<Body&, Given<T>...>) {
            body(rows...);
        } else {
            static_assert(std::is_invocable_v<Body&, Entity, Given<T>...>,
                          "the body must take a reference for each listed type, or a pointer for each listed pointer, "
                          "perhaps after an Entity; const types and relationships are const, and a managed type is "
                          "its shared_ptr");
            body(entity, rows...);
        }
    }

    template <std::size_t... i>
    OECS_DETAIL_INLINE static void one_by_one(Core& core, Loop& loop, const Stride next, Body& body,
                                              Indices<i...> /*columns*/) {
        [[maybe_unused]] const void* const pools[] = {source_of<T, column_index<T...>(i)>(core, next.pools)...,
                                                      nullptr};
        for (std::size_t word = 0; word < next.count; ++word) {
            for (std::uint64_t& bits = next.waiting[word]; bits != 0;) {
                const std::uint32_t id = next.indices[word] * 64 + lowest_bit(bits);
                bits &= bits - 1;
                if (core.stamp == next.at_start || loop.still_matches(id)) [[likely]] {
                    call(body, core.tables.entities.at(id), given_from_pool<T>(pools[i], id)...);
                }
            }
        }
    }

    /// Calls the body for each of `rows`. Returns the id at which it changed the world's structure, or 0 if it did not.
    OECS_DETAIL_INLINE static std::uint32_t straight(Core& core, const Rows& rows, Body& body) {
        // A body that writes no row is adding something up, which is quickest where its sums are: in the caller.
        if constexpr (may_widen && !(std::is_const_v<typename Listed<T>::Row> && ...)) {
            if (has_wide_vectors) {
                return visit_widely(core, rows, body);
            }
        }
        return visit(core, rows, body, Columns{});
    }

    OECS_DETAIL_WIDE static std::uint32_t visit_widely(Core& core, const Rows& rows, Body& body) {
        return visit(core, rows, body, Columns{});
    }

    template <std::size_t... i>
    OECS_DETAIL_INLINE static std::uint32_t visit(Core& core, const Rows& given, Body& body,
                                                  Indices<i...> /*columns*/) {
        // Local copies, which no write through a column can alias.
        const Rows rows = given;
        [[maybe_unused]] void* const columns[] = {source_of<T, column_index<T...>(i)>(core, rows.columns)..., nullptr};
        const Stamp stamp = core.stamp;
        std::uint32_t last = 0;
        const auto one = [&](std::size_t row) OECS_DETAIL_INLINE_LAMBDA {
            call(body, rows.entity(row), given_from_rows<T>(columns[i], rows.first_id, row)...);
            if (core.stamp != stamp) [[unlikely]] {
                last = rows.first_id + static_cast<std::uint32_t>(row);
                return false;
            }
            return true;
        };
        const auto many = [&](std::size_t row, std::size_t end) OECS_DETAIL_INLINE_LAMBDA {
            for (; row < end; ++row) {
                if (!one(row)) {
                    return false;
                }
            }
            return true;
        };
        visit_rows(rows, many, one);
        return last;
    }
};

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
