#pragma once

#include <oecs/core/entity_table.hpp>
#include <oecs/core/pool.hpp>

#include <cstring>

namespace oecs::detail {

/// For one kind of relationship, the sources of each target. Linking and unlinking take constant time.
class ReverseIndex {
public:
    ReverseIndex();

    /// `source` has no link. Throws only if memory runs out, and then changes nothing.
    void link(std::uint32_t source, std::uint32_t target);
    void unlink(std::uint32_t source, std::uint32_t target) noexcept;
    /// The two targets differ. Like `link`, it changes nothing if it throws.
    void retarget(std::uint32_t source, std::uint32_t from, std::uint32_t to);

    [[nodiscard]] std::uint32_t count(std::uint32_t target) const;
    /// Appends the sources in ascending order.
    void collect(std::uint32_t target, const EntityTable& entities, std::vector<Entity>& sources) const;
    /// The ids that have a source.
    [[nodiscard]] const IdSet& targets() const { return targets_.ids(); }

    void clear() noexcept;
    void copy_from(const ReverseIndex& other);
    void tidy();

private:
    void open_ring(std::uint32_t target);
    void join(std::uint32_t source, std::uint32_t target) noexcept;
    void leave(std::uint32_t source, std::uint32_t target) noexcept;

    // The sources of a target form a ring, in the order in which they were linked.
    Pool sources_; ///< of {previous, next}
    Pool targets_; ///< of {first, count}
};

enum class End : std::uint8_t { Source, Target };

/// One end of a relationship value.
inline Entity end_of(const Type& relationship, const void* value, End end) {
    Entity entity;
    std::memcpy(&entity,
                static_cast<const std::byte*>(value) + relationship.fields()[static_cast<std::size_t>(end)].offset,
                sizeof entity);
    return entity;
}

inline void set_end(const Type& relationship, void* value, End end, Entity entity) {
    std::memcpy(static_cast<std::byte*>(value) + relationship.fields()[static_cast<std::size_t>(end)].offset, &entity,
                sizeof entity);
}

} // namespace oecs::detail
