#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

/// Errors from here give the cause alone, such as `No such file or directory`; the caller names operation and file.
namespace oecs::detail {

/// A path as UTF-8, for messages.
[[nodiscard]] std::string path_text(const std::filesystem::path& path);

/// Opens a file to read its bytes. Throws Error if that fails, or if it is a folder.
[[nodiscard]] std::ifstream open_file(const std::filesystem::path& path);

/// Appends bytes from `in` until it ends or `most` are added. Memory is taken only for bytes that are there.
void append_from(std::istream& in, std::uint64_t most, std::string& out);

/// Makes `bytes` the file's content. Whenever this fails or the process dies, the old content is whole.
/// A symbolic link is followed and permissions are kept. A device or a pipe is just written to.
/// `progress` is told the share that is written. If it returns false, so does this, and the old content stays.
bool replace_file(const std::filesystem::path& path, std::string_view bytes,
                  const std::function<bool(double done)>& progress = {});

} // namespace oecs::detail
