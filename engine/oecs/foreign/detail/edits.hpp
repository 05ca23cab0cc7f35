#pragma once

#include <oecs/control/edit.hpp>
#include <oecs/foreign/detail/mirror.hpp>

namespace oecs::foreign {

/// Makes an inspector's edits in the game, and shows what came of them in the mirror as one step. Throws Error, having
/// undone what it had done, if the game's filter refuses one or it cannot be made.
detail::Applied edit_game(Mirror& mirror, const detail::Edits& edits, const EditFilter& filter);

/// Makes the game like the mirror, which has been loaded, as far as that can be done, and then the mirror like the
/// game. Adds a warning for each component that could not be wholly restored.
void restore_game(Mirror& mirror, std::vector<std::string>& warnings);

} // namespace oecs::foreign
