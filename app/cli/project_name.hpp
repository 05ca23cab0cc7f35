#pragma once

#include <string>
#include <string_view>

namespace oecs::cli {

/// What a new project is called, in forms that CMake and C++ accept.
struct ProjectName {
    /// Of the game, its module and its CMake targets.
    std::string game;
    /// Of its namespace.
    std::string scope;
};

/// As near to the folder's name as can be built. Any bytes give a usable name.
ProjectName project_name(std::string_view folder);

} // namespace oecs::cli
