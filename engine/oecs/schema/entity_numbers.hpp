#pragma once

// The id and version by which people know an entity. They are the handle's own, unless the world mirrors a game that
// is written on another ECS. That game's ids and versions count from 0, and its versions have 12 bits.
//
// Such numbers are folded into a handle by a fixed rule, so that a handle in any value or step can be read alone. A
// version is split into laps of 255, and each page of 1,024 ids has a page of handles for every lap.

#include <oecs/types/entity.hpp>

#include <cstdint>

namespace oecs::detail {

/// An id and a version.
struct EntityNumbers {
    std::uint32_t id = 0;
    std::uint32_t version = 0;
};

inline constexpr std::uint32_t foreign_page_ids = 1024;
inline constexpr std::uint32_t max_foreign_version = 4095;
inline constexpr std::uint32_t foreign_laps = max_foreign_version / Entity::max_version + 1;
inline constexpr std::uint32_t max_foreign_id = Entity::max_id / foreign_page_ids / foreign_laps * foreign_page_ids - 1;
/// Stands for numbers beyond those limits, such as those of a field that was never initialised.
inline constexpr Entity invalid_foreign_entity = make_entity(Entity::max_id, 1);

/// Returns the handle that stands for another ECS's id and version.
constexpr Entity fold_numbers(EntityNumbers numbers) {
    if (numbers.id > max_foreign_id || numbers.version > max_foreign_version) {
        return invalid_foreign_entity;
    }
    const std::uint32_t page = 1 + numbers.id / foreign_page_ids * foreign_laps + numbers.version / Entity::max_version;
    return make_entity(page * foreign_page_ids + numbers.id % foreign_page_ids,
                       numbers.version % Entity::max_version + 1);
}

/// Undoes `fold_numbers`.
constexpr EntityNumbers unfold_numbers(Entity entity) {
    const std::uint32_t page = entity.id() / foreign_page_ids - 1;
    return {page / foreign_laps * foreign_page_ids + entity.id() % foreign_page_ids,
            page % foreign_laps * Entity::max_version + entity.version() - 1};
}

/// Whether `fold_numbers` gives this handle for some numbers within its limits.
constexpr bool is_folded(Entity entity) {
    return entity != invalid_foreign_entity && fold_numbers(unfold_numbers(entity)) == entity;
}

/// Chooses whether this process writes and reads entities as another ECS numbers them. See `number_entities_as`.
void set_foreign_numbers(bool foreign);
[[nodiscard]] bool has_foreign_numbers();

/// Returns the numbers to show for a handle.
[[nodiscard]] EntityNumbers shown_numbers(Entity entity);
[[nodiscard]] inline std::uint32_t shown_id(Entity entity) {
    return shown_numbers(entity).id;
}

} // namespace oecs::detail
