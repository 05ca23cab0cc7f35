#pragma once

// An export puts `'` in front of text that a spreadsheet would take for a formula, and an import takes it off.

#include <string_view>

namespace oecs::detail {

/// Also true of text that would seem to be guarded already, so that taking one `'` off always gives the text back.
[[nodiscard]] inline bool needs_guard(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    // Spreadsheets skip blank space before they look for a formula.
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return text.starts_with('\t') || text.starts_with('\r') ||
           (first != std::string_view::npos && std::string_view{"=+-@"}.find(text[first]) != std::string_view::npos);
}

[[nodiscard]] inline bool is_guarded(std::string_view cell) {
    return cell.starts_with('\'') && needs_guard(cell);
}

} // namespace oecs::detail
