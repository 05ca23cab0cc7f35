#pragma once

#include <oecs/foreign/ecs.hpp>
#include <oecs/schema/entity_numbers.hpp>

namespace oecs::foreign {

inline constexpr Handle handle_id_mask = (Handle{1} << handle_id_bits) - 1;

/// Whether a place of a pool holds no entity.
constexpr bool is_vacant(Handle handle) {
    return handle >> handle_id_bits == detail::max_foreign_version;
}

/// Returns the mirror's entity for one of the game.
constexpr Entity mirrored(Handle handle) {
    return (handle & handle_id_mask) == handle_id_mask
               ? Entity::null
               : detail::fold_numbers({handle & handle_id_mask, handle >> handle_id_bits});
}

/// Returns the game's entity for one of the mirror, or null if it has none.
constexpr Handle handle_of(Entity entity) {
    const auto [id, version] = detail::unfold_numbers(entity);
    return detail::is_folded(entity) ? version << handle_id_bits | id : null_handle;
}

} // namespace oecs::foreign
