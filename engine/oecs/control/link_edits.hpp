#pragma once

// Edits of a `many` relationship. They go link by link, so that undoing one leaves the source's other links as the game
// has made them since.

#include <oecs/control/edit.hpp>

namespace oecs::detail {

/// Throws, naming the relationship, unless an edit's links are sound. Calls `require` with each target that is new.
void check_links(const Edit& edit, const std::string& name, const std::function<void(Entity)>& require);

/// Applies a Change or Relink of a `many` relationship: adds the links that only `after` has, removes those that only
/// `before` has, and changes the rest. Returns the Change that undoes it.
Edit change_links(World& world, const Edit& edit);

} // namespace oecs::detail
