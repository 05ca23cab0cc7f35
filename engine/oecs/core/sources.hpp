#pragma once

#include <oecs/core/core.hpp>

namespace oecs {

/// What `World::sources` returns: the entities that pointed at a target when it was made, in ascending id. One that
/// has since died or been pointed elsewhere is skipped at its turn, so the world may change freely meanwhile.
class Sources {
public:
    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = Entity;
        using reference = Entity;
        using pointer = void;
        using iterator_category = std::input_iterator_tag;

        Iterator() = default;
        Iterator(const Sources& range, std::size_t index) : range_(&range), index_(range.skip_gone(index)) {}

        Entity operator*() const { return range_->entities_[index_]; }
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
        const Sources* range_ = nullptr;
        std::size_t index_ = 0;
    };

    Sources(const detail::Core& core, TypeId kind, Entity target);

    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, entities_.size()}; }
    /// How many there were when it was made.
    [[nodiscard]] std::size_t size() const { return entities_.size(); }
    [[nodiscard]] bool empty() const { return entities_.empty(); }

private:
    [[nodiscard]] std::size_t skip_gone(std::size_t index) const;

    const detail::Core* core_;
    TypeId kind_;
    Entity target_;
    std::vector<Entity> entities_;
};

} // namespace oecs
