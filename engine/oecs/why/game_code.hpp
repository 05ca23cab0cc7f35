#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace oecs {

class Session;

/// Says where another process finds the code that made a history.
struct GameCode {
    /// The game's name.
    std::string game{};
    /// The path of its module. If that is empty, the game is looked for by name, as a recording's is.
    std::string module{};
    /// The compiled scripts that have been swapped in. These paths are good while the session has that code.
    std::vector<std::string> scripts{};
    /// The folder that those scripts came from.
    std::string scripts_folder{};
};

/// Returns the code that a session runs now. Of a game that is attached or missing, only the name is known.
[[nodiscard]] GameCode game_code_of(const Session& session);

} // namespace oecs
