#pragma once

#include <filesystem>

namespace oecs {

/// The folders of an installed oecs, or of a build tree, which is laid out alike. All are absolute.
struct Installation {
    /// Holds `oecs` and `oecs-inspector`.
    std::filesystem::path programs;
    /// What a compiler needs on its include path for `<oecs/oecs.hpp>`.
    std::filesystem::path headers;
    /// Holds the engine's shared libraries.
    std::filesystem::path libraries;
    /// Holds what the tools load for their own use.
    std::filesystem::path plugins;
    /// Holds the modules of the games that came with it.
    std::filesystem::path games;
    /// Holds what `find_package(oecs)` reads; the value for `oecs_DIR`.
    std::filesystem::path package;
};

/// The installation that the running oecs::debug is part of, wherever it has been moved to. The folders need not
/// exist: a game may ship the library alone.
const Installation& installation();

} // namespace oecs
