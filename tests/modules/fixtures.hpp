#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

namespace fixtures {

/// Where an edition such as `orchard_1` has been built.
inline std::filesystem::path path_of(const std::string& edition) {
    return OECS_FIXTURES "/lib" + edition + ".so";
}

inline std::string bytes_of(const std::filesystem::path& file) {
    return (std::ostringstream{} << std::ifstream{file, std::ios::binary}.rdbuf()).str();
}

/// In place, as a linker or `cp` may.
inline void write(const std::filesystem::path& file, std::string_view bytes) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << bytes;
}

inline void install(const std::string& edition, const std::filesystem::path& file) {
    write(file, bytes_of(path_of(edition)));
}

} // namespace fixtures
