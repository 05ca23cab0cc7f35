#pragma once

// Finding a game that may not be part of this program: by its name, or by the path of its module.

#include <oecs/host/modules/library.hpp>

namespace oecs {

/// A game, and where it came from.
struct FoundGame {
    GameInfo info;
    /// The absolute path of the module that was loaded for it; empty if it is part of this program.
    std::filesystem::path module;
};

/// Where a game called NAME is installed as `libNAME.so` or `NAME.so`, in the order in which they are searched: the
/// absolute folders in `OECS_GAME_PATH`, `~/.local/lib/oecs/games`, and that of the installation.
[[nodiscard]] std::vector<std::filesystem::path> game_folders();

/// The game of this program with that name, or else the installed one. It never takes `name` for a path, so the name
/// may come from a file. Throws if the installed module is refused.
[[nodiscard]] std::optional<FoundGame> find_available_game(std::string_view name);

/// The games of this program and the installed ones, by name. `refused` gets a line for each module that is left out.
[[nodiscard]] std::vector<FoundGame> available_games(std::vector<std::string>* refused = nullptr);

/// Loads a module and returns its game called `name` or, given none, its only game. Throws Error with the reason.
[[nodiscard]] FoundGame load_game_module(const std::filesystem::path& file, std::string_view name = {});

namespace detail {
/// Returns a hint for a mistyped name, such as `; did you mean "swarm"?`, or nothing. It loads no module.
[[nodiscard]] std::string suggest_game(std::string_view name);
/// Whether a file is called as a shared library is: `.so`, perhaps with a version after it.
[[nodiscard]] bool is_module_name(const std::filesystem::path& file);

/// The game that a user means by `--game`: a name, a module's path, or `PATH:NAME`. Of several games in a module, a
/// path alone gives the one called `preferred`. Throws, suggesting the nearest name.
[[nodiscard]] FoundGame choose_game(const std::string& name_or_path, std::string_view preferred = {});
} // namespace detail

} // namespace oecs
