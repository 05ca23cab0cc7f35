#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace oecs::detail {

/// Returns the lines of a text file, blank ones too, so that they keep their numbers. The file is UTF-8 unless a
/// byte-order mark says otherwise, and has any line ending. Throws Error, naming the file, if it cannot be read, is not
/// such text, or is larger than 256 MiB.
[[nodiscard]] std::vector<std::string> read_console_file(const std::filesystem::path& path);
[[nodiscard]] std::vector<std::string> read_console_file(std::istream& in, const std::string& name);

} // namespace oecs::detail
