#pragma once

// How an export writes text so that it is UTF-8 and no formula, and how an import gets the same text back.

#include <string>
#include <string_view>

namespace oecs::detail {

/// Makes text safe for a cell, before that is quoted. Text with a zero byte or bytes that are not UTF-8 becomes a JSON
/// string. A `'` goes before whatever a spreadsheet would take for a formula, wherever it may start a cell: at the
/// beginning, and after a semicolon, tab or line end.
[[nodiscard]] std::string guard_text(std::string_view text);

/// Gives back the text that `guard_text` was given. The result is a view of `cell` or of `storage`.
[[nodiscard]] std::string_view unguard_text(std::string_view cell, std::string& storage);

} // namespace oecs::detail
