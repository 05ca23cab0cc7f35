#pragma once

#include <oecs/core/internal/core.hpp>

namespace oecs {

/// What `World::sources` returns: the entities that pointed at a target when it was made, in ascending id or, for an
/// ordered relationship, in the game's order. One that has since died or lost that link is skipped at its turn, so the
/// world may change freely meanwhile.
class Sources {
public:
    /// An iterator is valid for as long as its range is, and the range must not outlast its world.
    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = Entity;
        using reference = Entity;
        using pointer = void;
        using iterator_category = std::input_iterator_tag;

        Iterator() = default;
        Iterator(const Sources& range, std::size_t index)
            : range_(&range), handles_(range.data()), index_(range.skip_gone(index)) {}

        Entity operator*() const { return handles_[index_]; }
        Iterator& operator++() {
            index_ = range_->skip_gone(index_ + 1);
            return *this;
        }
        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }

    private:
        friend class Sources;
        explicit Iterator(std::size_t end) : index_(end) {}

        const Sources* range_ = nullptr;
        const Entity* handles_ = nullptr;
        std::size_t index_ = 0;
    };

    Sources(const detail::Core& core, const detail::Pool& kind, Entity target);

    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return Iterator{size_}; }
    /// Counts the sources that there were when the range was made.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

private:
    static constexpr std::size_t most_few = 30;

    [[nodiscard]] const Entity* data() const { return size_ <= most_few ? few_.handles : many_.data(); }
    // While the stamp stands, so does the index that counts the retargets.
    [[nodiscard]] std::size_t skip_gone(std::size_t index) const {
        return core_->stamp == stamp_ && *retargets_ == retargets_then_ ? index : next_present(index);
    }
    [[nodiscard]] OECS_DETAIL_PURE std::size_t next_present(std::size_t index) const noexcept;
    void copy_any_list(const detail::ReverseIndex& links);

    const detail::Core* core_;
    TypeId kind_;
    Entity target_;
    detail::Stamp stamp_;
    const std::uint64_t* retargets_;
    std::uint64_t retargets_then_;
    std::vector<Entity> many_;
    /// It is a union so that it starts blank: zeroing it would take longer than filling it.
    union Few {
        Few() {}
        Entity handles[most_few];
    } few_;
    std::size_t size_;
};

} // namespace oecs
