#pragma once

#include <oecs/host/reload.hpp>

namespace oecs::detail {

class LoadedCode;

/// The code that a reload takes away and the types that it brings.
struct Succession {
    std::vector<std::shared_ptr<const LoadedCode>> leaving;
    std::vector<const Type*> arriving;
    /// Whether a whole game is reloaded, and not scripts. A script that does not fit the new game gives way to it.
    bool is_game = false;
    /// The short names of the game's behaviours that were built from scripts which have changed since.
    std::vector<std::string> outdated_behaviours{};

    [[nodiscard]] bool leaves(const std::shared_ptr<const LoadedCode>& code) const;
};

/// Does what `oecs::reload` does for scripts, with types that need not come from a library.
ReloadReport reload_types(SystemGroup& systems, Succession succession);

} // namespace oecs::detail
