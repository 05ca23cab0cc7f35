#pragma once

#include <oecs/schema/value.hpp>

#include <cstring>

namespace oecs::detail {

enum class End : std::uint8_t { Source, Target };

/// One end of a single link.
inline Entity end_of(const Type& link_type, const void* link, End end) {
    Entity entity;
    std::memcpy(&entity, static_cast<const std::byte*>(link) + link_type.fields()[static_cast<std::size_t>(end)].offset,
                sizeof entity);
    return entity;
}

inline void set_end(const Type& link_type, void* link, End end, Entity entity) {
    std::memcpy(static_cast<std::byte*>(link) + link_type.fields()[static_cast<std::size_t>(end)].offset, &entity,
                sizeof entity);
}

/// The links in a value of any relationship: the value itself or, if the relationship is `many`, the elements of its
/// list. Only a caller who may write the value may use the members that change it.
class LinkList {
public:
    explicit LinkList(ValueView relationship);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] ValueRef operator[](std::size_t index) const { return {*link_, first_ + index * link_->size()}; }
    [[nodiscard]] Entity target(std::size_t index) const {
        return end_of(*link_, first_ + index * link_->size(), End::Target);
    }
    [[nodiscard]] std::vector<Entity> targets() const;

    /// A link's place among the sources of its target. It is 0 if it has none yet, or the relationship is not ordered.
    [[nodiscard]] double order(std::size_t index) const;
    /// Does nothing unless the relationship is ordered.
    void set_order(std::size_t index, double order) const;

    /// Where the link to `target` is or belongs, in a list that is sorted as those in a world are.
    [[nodiscard]] std::size_t position(Entity target) const;
    /// The link to `target` in a sorted list, or no value.
    [[nodiscard]] ValueRef find(Entity target) const;

    /// Adds a default link to a `many` relationship, and returns it. If it throws, nothing has changed.
    ValueRef insert(std::size_t index);
    /// Takes a link out of a `many` relationship.
    void erase(std::size_t index) noexcept;
    /// Takes out the links whose target passes `test`. If that is all of them, returns false and changes nothing.
    bool erase_if(const std::function<bool(Entity)>& test);
    /// Puts the links in ascending order of their targets.
    void sort() const;

    /// Says why no world could hold these links, whichever entities are alive; or returns an empty text.
    [[nodiscard]] std::string fault() const;

private:
    void pop() noexcept;

    const Type* type_;
    const Type* link_;
    void* value_;
    std::byte* first_ = nullptr;
    std::size_t size_ = 1;
};

/// Returns a relationship's value with one link, which is moved from `link`. That is of the relationship's `link_type`
/// or, for an ordered one, of the game's own struct.
Value with_one_link(const Type& relationship, ValueRef link);

/// Fills in the source of every link.
void set_source(ValueRef relationship, Entity source);

/// Takes out the links whose target passes `test`. If that is all of them, one stays and points at `source`, so that
/// the value can be stored until its true links are known.
void park_links(ValueRef relationship, Entity source, const std::function<bool(Entity)>& test);

/// Clears the place of each link whose target passes `test`, so that it goes last among the sources of that.
void unplace_if(ValueRef relationship, const std::function<bool(Entity)>& test);

/// Clears the place of each link in `after` that was only given another target. Returns whether there was one.
bool unplace_retargeted(ValueView before, ValueRef after);

} // namespace oecs::detail
