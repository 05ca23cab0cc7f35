#pragma once

#include <oecs/types/internal/traits.hpp>

namespace oecs {

class Entity;

namespace detail {
constexpr Entity entity_from_bits(uint32_t bits);
}

/// A handle to an entity: 24 bits of id and 8 of version. Only a world makes them; the default is `Entity::null`.
class Entity {
public:
    /// No entity. It is never alive.
    static const Entity null;
    /// The entity that carries the singletons. It cannot be destroyed and matches no query.
    static const Entity singleton;

    /// Ids and versions of live entities count from 1 up to these.
    static constexpr uint32_t max_id = (1U << 24U) - 1;
    static constexpr uint32_t max_version = 255;

    constexpr Entity() = default;

    /// An id is used again once its entity is gone, with a higher version.
    [[nodiscard]] constexpr uint32_t id() const { return bits_ >> 8U; }
    [[nodiscard]] constexpr uint32_t version() const { return bits_ & max_version; }
    /// Returns the whole handle as one number, `id * 256 + version`.
    [[nodiscard]] constexpr uint32_t bits() const { return bits_; }

    /// A handle is true unless it is `Entity::null`. Whether the entity is alive is a question for its world.
    constexpr explicit operator bool() const { return bits_ != 0; }

    /// Handles are ordered by id, then by version.
    friend constexpr bool operator==(Entity a, Entity b) { return a.bits_ == b.bits_; }
    friend constexpr bool operator<(Entity a, Entity b) { return a.bits_ < b.bits_; }
    friend constexpr bool operator>(Entity a, Entity b) { return b < a; }
    friend constexpr bool operator<=(Entity a, Entity b) { return !(b < a); }
    friend constexpr bool operator>=(Entity a, Entity b) { return !(a < b); }

private:
    friend constexpr Entity detail::entity_from_bits(uint32_t bits);

    uint32_t bits_ = 0;
};

namespace detail {

constexpr Entity entity_from_bits(uint32_t bits) {
    Entity entity;
    entity.bits_ = bits;
    return entity;
}

constexpr Entity make_entity(uint32_t id, uint32_t version) {
    return entity_from_bits(id << 8U | version);
}

} // namespace detail

inline constexpr Entity Entity::null{};
inline constexpr Entity Entity::singleton = detail::make_entity(1, 1);

/// A relationship that needs no struct of its own; name it with OECS_RELATIONSHIP_ALIAS. The two types only tell
/// kinds apart: neither end needs to have them.
template <class Source, class Target> struct Relationship {
    Entity source{};
    Entity target{};
};

} // namespace oecs
