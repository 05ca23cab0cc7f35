#pragma once

#include <oecs/core/internal/loop.hpp>

#include <array>
#include <tuple>

namespace oecs {

/// What `World::select` returns: a range of `(entity, components...)`. Each pass over it is a query loop, which lasts
/// from `begin()` until the iterator reaches the end or is destroyed.
template <class... T> class Selection {
public:
    /// What an iterator equals once its loop is over.
    struct End {};

    /// An iterator holds the running loop, so it can be moved but not copied.
    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = std::tuple<Entity, detail::Given<T>...>;

        OECS_DETAIL_INLINE Iterator(detail::Core& core, detail::Loop loop)
            : core_(&core), loop_(std::move(loop)), rows_(&loop_.rows()) {
            next_run();
        }

        OECS_DETAIL_INLINE value_type operator*() const { return current(Columns{}); }

        OECS_DETAIL_INLINE Iterator& operator++() {
            if (core_->stamp != stamp_) [[unlikely]] {
                loop_.resume_after(rows_->first_id + static_cast<std::uint32_t>(row_));
                next_run();
            } else if (row_ + 1 < end_) [[likely]] {
                skip(1, Columns{});
            } else if (scattered_ != 0) [[likely]] {
                skip(word_start_ + detail::lowest_bit(scattered_) - row_, Columns{});
                scattered_ &= scattered_ - 1;
            } else {
                next_run();
            }
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(End /*end*/) const { return end_ == 0; }

    private:
        using Columns = detail::MakeIndices<sizeof...(T)>;
        template <class Column, class Row = typename detail::Listed<Column>::Row>
        static constexpr std::size_t stride = std::is_pointer_v<Column> || std::is_empty_v<Row> ? 0 : sizeof(Row);

        template <std::size_t... i> [[nodiscard]] value_type current(detail::Indices<i...> /*columns*/) const {
            const std::uint32_t id = first_id_ + static_cast<std::uint32_t>(row_);
            return {core_->tables.entities.at(id), detail::given_from_rows<T>(std::get<i>(columns_), id, 0)...};
        }

        /// Moves on by some rows. Each column points at the current row, unless its type is optional.
        template <std::size_t... i> OECS_DETAIL_INLINE void skip(std::size_t rows, detail::Indices<i...> /*columns*/) {
            row_ += rows;
            ((std::get<i>(columns_) = static_cast<std::byte*>(std::get<i>(columns_)) + rows * stride<T>), ...);
        }

        template <std::size_t... i>
        void take_columns([[maybe_unused]] void* const* columns, detail::Indices<i...> /*all*/) {
            columns_ = {detail::source_of<T, detail::column_index<T...>(i)>(*core_, columns)...};
        }

        OECS_DETAIL_INLINE void next_run() {
            const detail::RowRun run = loop_.advance_run();
            row_ = 0;
            end_ = run.end;
            scattered_ = run.scattered;
            word_start_ = run.begin / 64 * 64;
            if (run.end == 0) {
                loop_.end();
                return;
            }
            stamp_ = core_->stamp;
            first_id_ = rows_->first_id;
            take_columns(rows_->columns, Columns{});
            skip(run.begin, Columns{});
        }

        detail::Core* core_;
        detail::Loop loop_;
        const detail::Rows* rows_;
        std::array<void*, sizeof...(T)> columns_{};
        std::uint32_t first_id_ = 0;
        detail::Stamp stamp_{};
        std::size_t row_ = 0;
        std::size_t end_ = 0;
        std::uint64_t scattered_ = 0;
        std::size_t word_start_ = 0;
    };

    Selection(detail::Core& core, Query query) : core_(&core), query_(std::move(query)) {}

    [[nodiscard]] Iterator begin() const { return {*core_, detail::start_loop<T...>(*core_, query_, "select", false)}; }
    [[nodiscard]] End end() const { return {}; }

private:
    detail::Core* core_;
    Query query_;
};

} // namespace oecs
