#pragma once

#include <string>
#include <string_view>

namespace oecs::cli {

/// What a new project is called, in forms that CMake and C++ accept.
struct ProjectName {
    /// The name of the game, its module and its CMake targets.
    std::string game;
    /// The name of the game's namespace.
    std::string scope;
};

/// Returns the names that are nearest to the folder's and can be built. Any bytes give a usable name.
ProjectName project_name(std::string_view folder);

} // namespace oecs::cli
