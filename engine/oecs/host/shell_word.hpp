#pragma once

#include <string>
#include <vector>

namespace oecs::detail {

/// Returns a text as one word for a POSIX shell.
[[nodiscard]] std::string shell_word(const std::string& text);
/// Joins words into a command for such a shell.
[[nodiscard]] std::string shell_command(const std::vector<std::string>& words);

} // namespace oecs::detail
