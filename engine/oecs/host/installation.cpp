#include <oecs/host/installation.hpp>

#include <dlfcn.h>

namespace oecs {

namespace {

namespace fs = std::filesystem;

fs::path own_folder() {
    static const char anchor = 0;
    Dl_info found{};
    std::error_code error;
    fs::path file = dladdr(&anchor, &found) != 0 ? fs::canonical(found.dli_fname, error) : fs::path{};
    if (file.empty()) {
        // Linked into a program, whose name need not be a path.
        file = fs::canonical("/proc/self/exe", error);
    }
    return file.parent_path();
}

Installation locate() {
    const fs::path libraries = own_folder();
    // A build tree has the usual layout, whichever was chosen for installing.
    const auto beside = [&](const char* installed, const char* built) {
        std::error_code error;
        return (libraries / (fs::is_directory(libraries / installed, error) ? installed : built)).lexically_normal();
    };
    return {.programs = beside(OECS_TO_PROGRAMS, "../bin"),
            .headers = beside(OECS_TO_HEADERS, "../include"),
            .libraries = libraries,
            .plugins = libraries / "oecs",
            .games = libraries / "oecs/games",
            .package = libraries / "cmake/oecs"};
}

// The library may have been loaded by a relative path, which means nothing once the program changes folder.
[[maybe_unused]] const Installation& located_at_start = installation();

} // namespace

const Installation& installation() {
    static const Installation located = locate();
    return located;
}

} // namespace oecs
