#include <oecs/tables/csv/detail/text_guard.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

constexpr auto nowhere = std::string_view::npos;

// Apostrophes do not change the answer, so that taking one off always gives the text back.
bool starts_formula(std::string_view text, bool is_first) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    if (is_first && (text.starts_with('\t') || text.starts_with('\r'))) {
        return true;
    }
    text.remove_prefix(std::min(text.find_first_not_of(is_first ? "'\" \t\r\n" : "'\" "), text.size()));
    static constexpr std::string_view signs[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    return std::ranges::any_of(signs, [&](std::string_view sign) { return text.starts_with(sign); });
}

// Adds or removes the apostrophe at each place where a spreadsheet may start a cell.
std::string change_apostrophes(std::string_view text, bool adding) {
    std::string changed;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(";\t\r\n", start), text.size() - 1) + 1;
        const bool formula = starts_formula(text.substr(start), start == 0);
        changed += formula && adding ? "'" : "";
        start += formula && !adding && text[start] == '\'' ? 1 : 0;
        changed += text.substr(start, end - start);
        start = end;
    }
    return changed;
}

bool looks_escaped(std::string_view text) {
    return text.starts_with('"') && (text.find("\\udc") != nowhere || text.find("\\u0000") != nowhere);
}

} // namespace

std::string guard_text(std::string_view text) {
    const bool is_plain = std::ranges::all_of(text, [](char c) { return static_cast<signed char>(c) > 0; });
    if (!is_plain || looks_escaped(text)) {
        if (const std::string escaped = quote(text); looks_escaped(escaped)) {
            return change_apostrophes(escaped, true);
        }
    }
    return change_apostrophes(text, true);
}

std::string_view unguard_text(std::string_view cell, std::string& storage) {
    if (cell.find('\'') != nowhere) {
        cell = storage = change_apostrophes(cell, false);
    }
    if (!looks_escaped(cell)) {
        return cell;
    }
    try {
        Scanner scanner{cell};
        std::string text = scanner.string();
        scanner.expect_end();
        return storage = std::move(text);
    } catch (const TextError&) {
        // Somebody has typed this into the sheet, so it is meant as it stands.
        return cell;
    }
}

} // namespace oecs::detail
