#pragma once

#include <oecs/core/loop.hpp>

#include <array>
#include <tuple>

namespace oecs {

/// What `World::select` returns: a range of `(entity, components...)`. Each pass over it is a query loop, which lasts
/// from `begin()` until the iterator reaches the end or is destroyed.
template <class... T> class Selection {
public:
    struct End {};

    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = std::tuple<Entity, Referred<T>&...>;

        Iterator(const detail::Core& core, detail::Loop loop) : core_(&core), loop_(std::move(loop)) { next_rows(); }

        value_type operator*() const { return current(detail::MakeIndices<sizeof...(T)>{}); }

        Iterator& operator++() {
            if (core_->stamp != stamp_) [[unlikely]] {
                loop_.resume_after(entity_.id());
                next_rows();
            } else if (!next_row()) {
                next_rows();
            }
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(End /*end*/) const { return !entity_; }

    private:
        template <std::size_t... i> [[nodiscard]] value_type current(detail::Indices<i...> /*columns*/) const {
            return {entity_, detail::row_of<Referred<T>>(columns_[i], row_)...};
        }

        bool next_row() {
            while (bits_ == 0) {
                if (next_word_ == rows_.word_count) {
                    return false;
                }
                bits_ = rows_.words[next_word_++];
            }
            row_ = (next_word_ - 1) * 64 + detail::lowest_bit(bits_);
            bits_ &= bits_ - 1;
            entity_ = rows_.entity(row_);
            return true;
        }

        void next_rows() {
            stamp_ = core_->stamp;
            while (const detail::Rows* rows = loop_.advance()) {
                rows_ = *rows;
                for (std::size_t i = 0; i < columns_.size(); ++i) {
                    columns_[i] = rows_.columns[i];
                }
                next_word_ = 0;
                bits_ = 0;
                if (next_row()) {
                    return;
                }
            }
            entity_ = {};
            loop_.end();
        }

        const detail::Core* core_;
        detail::Loop loop_;
        detail::Rows rows_;
        std::array<void*, sizeof...(T)> columns_{};
        detail::Stamp stamp_{};
        std::uint64_t bits_ = 0;
        std::size_t next_word_ = 0;
        std::size_t row_ = 0;
        Entity entity_;
    };

    Selection(detail::Core& core, Query query) : core_(&core), query_(std::move(query)) {}

    [[nodiscard]] Iterator begin() const { return {*core_, detail::start_loop<T...>(*core_, query_, "select", false)}; }
    [[nodiscard]] End end() const { return {}; }

private:
    detail::Core* core_;
    Query query_;
};

} // namespace oecs
