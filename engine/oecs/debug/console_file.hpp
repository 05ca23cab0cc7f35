#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace oecs::detail {

/// The lines of a text file in UTF-8, blank ones too, so that they keep their numbers. The file is UTF-8, or UTF-16 or
/// UTF-32 of either byte order, with any line ending. Throws Error, naming the file, if it cannot be read, is not
/// text, or is larger than 256 MiB.
[[nodiscard]] std::vector<std::string> read_console_file(const std::filesystem::path& path);
[[nodiscard]] std::vector<std::string> read_console_file(std::istream& in, const std::string& name);

} // namespace oecs::detail
