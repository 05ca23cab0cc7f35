#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace oecs {

/// What a script was when it was compiled into its game.
struct BuiltScript {
    /// The SHA-256 sum, in hexadecimal, of the script and of each of the game's headers that it included.
    std::map<std::filesystem::path, std::string> sums{};
    /// The names of the behaviours that it described, without their namespaces.
    std::vector<std::string> behaviours{};
};

/// Where scripts are, and how to compile them.
struct ScriptOptions {
    /// The folder to watch. Each `.cpp` file in it is a script, unless its name begins with a dot. Subfolders are not
    /// searched.
    std::filesystem::path folder{};
    /// GCC or Clang, by path or name. The environment variable OECS_CXX overrules it.
    std::string compiler = "c++";
    /// Include paths, definitions and other options, one argument each. The paths in them must be absolute.
    std::vector<std::string> flags{};
    /// The scripts that were compiled into the game. One is left alone while it and its headers have the same contents.
    std::map<std::filesystem::path, BuiltScript> built_in{};
};

/// The options that CMake's `oecs_add_game` or `oecs_add_scripts` left beside a program or a game module, in a file
/// with `.scripts` added to its name. Without that file, as after installing, they are the defaults, which name no
/// folder.
[[nodiscard]] ScriptOptions script_options_of(const std::filesystem::path& binary);

namespace detail {
/// Returns the flags that any tool needs to read a script: the language, the engine's headers and the game's own flags.
[[nodiscard]] std::vector<std::string> language_flags(const ScriptOptions& options);

/// The file of a program or shared library that this one is linked with, by an address within it. Any other
/// address, null included, gives the program.
[[nodiscard]] std::filesystem::path binary_at(const void* address);
} // namespace detail

} // namespace oecs
