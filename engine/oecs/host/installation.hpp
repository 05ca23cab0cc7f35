#pragma once

#include <filesystem>

namespace oecs {

/// The folders of an installed oecs, or of a build tree, which is laid out alike. All are absolute.
struct Installation {
    /// The folder of `oecs` and `oecs-inspector`.
    std::filesystem::path programs;
    /// What a compiler needs on its include path for `<oecs/oecs.hpp>`.
    std::filesystem::path headers;
    /// The folder of the engine's shared libraries.
    std::filesystem::path libraries;
    /// The folder of the plugins that the tools load, such as the gameplay checks.
    std::filesystem::path plugins;
    /// The folder of the games that came with oecs.
    std::filesystem::path games;
    /// The folder that `find_package(oecs)` reads, and so the value for `oecs_DIR`.
    std::filesystem::path package;
};

/// The installation that the running oecs::debug is part of, wherever it has been moved to. The folders need not
/// exist: a game may ship the library alone.
const Installation& installation();

} // namespace oecs
