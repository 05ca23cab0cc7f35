#pragma once

// These functions tell what the text of a cell can mean. Nothing here depends on the locale.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace oecs::detail {

[[nodiscard]] std::string_view trim_unicode(std::string_view text);

/// Takes blank space off both ends of the text, no-break and zero-width spaces included.
[[nodiscard]] inline std::string_view trim(std::string_view text) {
    const auto is_solid = [](char c) { return static_cast<signed char>(c) > ' '; };
    return text.empty() || (is_solid(text.front()) && is_solid(text.back())) ? text : trim_unicode(text);
}

/// Returns the form in which names are matched loosely: in lower case, and without spaces, underscores and hyphens.
[[nodiscard]] std::string loose_name(std::string_view name);

/// Finds the index of the item with this `name` or, failing that, of the only one whose name is loosely the same.
template <class Items> [[nodiscard]] std::optional<std::size_t> find_named(const Items& items, std::string_view name) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i].name == name) {
            return i;
        }
    }
    const std::string loose = loose_name(name);
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (loose_name(items[i].name) == loose && std::exchange(found, i)) {
            return std::nullopt;
        }
    }
    return found;
}

/// Whether `word` is one of `words`, which have a space before and after each.
[[nodiscard]] bool is_among(std::string_view word, std::string_view words);

/// Reads `true` and `false` in any case, and what spreadsheets in other languages write for them.
[[nodiscard]] std::optional<bool> read_truth(std::string_view text);
/// Reads a cell that is known to hold a bool, which may also be `1`, `yes`, `x`, `off` and the like.
[[nodiscard]] std::optional<bool> read_flag(std::string_view text);
/// Reads `nan`, `inf`, `-Infinity` and the like.
[[nodiscard]] std::optional<double> read_non_finite(std::string_view text);
/// Whether the text is `N/A`, `-`, `#REF!` or another thing that stands where a value is missing.
[[nodiscard]] bool is_placeholder(std::string_view text);
/// Whether the text is an entity's handle, such as `42:v3`.
[[nodiscard]] bool is_handle(std::string_view text);

/// A number as it is written. Its size is `digits` times ten to the power of `exponent`.
struct Numeral {
    std::uint64_t digits = 0;
    int exponent = 0;
    bool negative = false;
    /// Whether digits other than 0 were left out of `digits`, for lack of room.
    bool inexact = false;
    bool has_mark = false;
    bool has_exponent = false;
    /// Whether the number starts with a needless zero, as `007` does.
    bool leading_zero = false;
    /// The first byte of the separator of the number's thousands, or 0 if it has none.
    char grouping = 0;

    /// Returns the number's size, if that is a whole number of at most 64 bits.
    [[nodiscard]] std::optional<std::uint64_t> whole() const;
    /// Returns the nearest double or float, or none if the number is out of range.
    [[nodiscard]] std::optional<double> to_double() const;
    [[nodiscard]] std::optional<float> to_float() const;
};

/// Reads all of `text`. Thousands may be separated by spaces, apostrophes, or the mark that `decimal` is not.
[[nodiscard]] bool read_numeral(std::string_view text, char decimal, Numeral& numeral);

/// The usual number, which is quick to read: a minus or none, then at most 18 characters that are digits, with no
/// needless zero in front, and perhaps one mark among them.
struct PlainNumber {
    std::uint64_t digits = 0;
    /// How many of the digits follow the decimal mark.
    std::size_t places = 0;
    bool negative = false;

    [[nodiscard]] bool read(std::string_view text, char decimal) {
        negative = text.starts_with('-');
        text.remove_prefix(negative ? 1 : 0);
        if (text.empty() || text.size() > 18 || (text[0] == '0' && text.size() > 1 && text[1] != decimal)) {
            return false;
        }
        const char* end = text.data() + text.size();
        for (const char* at = text.data(); at != end; ++at) {
            if (const auto digit = static_cast<unsigned>(*at - '0'); digit <= 9) [[likely]] {
                digits = digits * 10 + digit;
            } else if (*at == decimal && places == 0 && at != text.data() && at + 1 != end) {
                places = static_cast<std::size_t>(end - at - 1);
            } else {
                return false;
            }
        }
        return true;
    }
};

/// Puts a cell in quotes and cuts it short, for a message.
[[nodiscard]] std::string shown_cell(std::string_view text);
/// Words a count: `1 row`, `1,025 rows`.
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

} // namespace oecs::detail
