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

        Iterator(detail::Core& core, detail::Loop loop) : core_(&core), loop_(std::move(loop)) { next_run(); }

        value_type operator*() const { return current(Columns{}); }

        OECS_DETAIL_INLINE Iterator& operator++() {
            if (core_->stamp != stamp_) [[unlikely]] {
                loop_.resume_after(first_id_ + static_cast<std::uint32_t>(row_));
                next_run();
            } else if (++row_ == end_) [[unlikely]] {
                next_run();
            }
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(End /*end*/) const { return row_ == end_; }

    private:
        using Columns = detail::MakeIndices<sizeof...(T)>;

        template <std::size_t... i> [[nodiscard]] value_type current(detail::Indices<i...> /*columns*/) const {
            return {core_->tables.entities.at(first_id_ + static_cast<std::uint32_t>(row_)),
                    detail::given_from_rows<T>(std::get<i>(columns_), first_id_, row_)...};
        }

        template <std::size_t... i>
        void take_columns([[maybe_unused]] void* const* columns, detail::Indices<i...> /*all*/) {
            columns_ = {detail::source_of<T, detail::column_index<T...>(i)>(*core_, columns)...};
        }

        OECS_DETAIL_INLINE void next_run() {
            const detail::RowRun run = loop_.advance_run();
            row_ = run.begin;
            end_ = run.end;
            if (run.rows == nullptr) {
                loop_.end();
                return;
            }
            stamp_ = core_->stamp;
            first_id_ = run.rows->first_id;
            take_columns(run.rows->columns, Columns{});
        }

        detail::Core* core_;
        detail::Loop loop_;
        std::array<void*, sizeof...(T)> columns_{};
        std::uint32_t first_id_ = 0;
        detail::Stamp stamp_{};
        std::size_t row_ = 0;
        std::size_t end_ = 0;
    };

    Selection(detail::Core& core, Query query) : core_(&core), query_(std::move(query)) {}

    [[nodiscard]] Iterator begin() const { return {*core_, detail::start_loop<T...>(*core_, query_, "select", false)}; }
    [[nodiscard]] End end() const { return {}; }

private:
    detail::Core* core_;
    Query query_;
};

} // namespace oecs
