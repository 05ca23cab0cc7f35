#pragma once

#include <oecs/core/internal/world_tables.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// The other values at which an input is tried, from the nearest to the farthest. The names are what they mean for a
/// number; another kind of value has its own, as many as `count_variations` says.
enum class Variation : std::uint8_t { Up, Down, High, Low, Zero, Twice, Highest, Lowest };

/// Counts the variations that a leaf has, from the first on.
[[nodiscard]] std::size_t count_variations(const ValueView& leaf);

/// The entities that an Entity field may be given.
struct OtherEntities {
    const WorldTables& tables;
    /// The entities that the write is about. Any value at all would come to matter if it were pointed at one of them.
    const std::vector<Entity>& avoided;
    /// The entity to take if none is like the one that the field has.
    Entity stand_in;
};

/// Changes a leaf. Leaves with different `salt` move by different amounts, so that their changes do not cancel. A float
/// that is not finite always becomes finite. Throws Error if the leaf's type refuses the value.
void vary(ValueRef leaf, Variation variation, std::size_t salt, const OtherEntities& others);

} // namespace oecs::detail
