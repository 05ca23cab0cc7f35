#include <oecs/tables/detail/cell_text.hpp>

#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <charconv>
#include <limits>

namespace oecs::detail {

namespace {

constexpr std::uint64_t most_digits = std::numeric_limits<std::uint64_t>::max();
constexpr std::string_view wide_spaces[] = {"\u00a0", "\u3000", "\u200b", "\ufeff", "\u202f", "\u2009"};

std::size_t separator_length(std::string_view text, char decimal) {
    if (text[0] == (decimal == '.' ? ',' : '.') || text[0] == ' ' || text[0] == '\'') {
        return 1;
    }
    for (const std::string_view separator : {"\u00a0", "\u202f", "\u2009", "\u2019"}) {
        if (text.starts_with(separator)) {
            return separator.size();
        }
    }
    return 0;
}

// Takes the digits at the start of `text`, and returns how many there were.
std::size_t take_digits(std::string_view& text, Numeral& numeral, bool fraction) {
    std::uint64_t digits = numeral.digits;
    std::size_t count = 0;
    int kept = 0;
    for (; count < text.size() && is_digit(text[count]); ++count) {
        const auto digit = static_cast<unsigned>(text[count] - '0');
        if (digits < most_digits / 10 ||
            (digits == most_digits / 10 && digit <= most_digits % 10 && !numeral.inexact)) {
            digits = digits * 10 + digit;
            ++kept;
        } else {
            numeral.inexact = numeral.inexact || digit != 0;
        }
    }
    numeral.digits = digits;
    numeral.exponent += fraction ? -kept : static_cast<int>(count) - kept;
    text.remove_prefix(count);
    return count;
}

bool take_groups(std::string_view& text, char decimal, Numeral& numeral) {
    const std::string_view separator = text.substr(0, separator_length(text, decimal));
    while (!separator.empty() && text.starts_with(separator)) {
        numeral.grouping = separator[0];
        text.remove_prefix(separator.size());
        if (take_digits(text, numeral, false) != 3) {
            return false;
        }
    }
    return true;
}

bool take_exponent(std::string_view text, Numeral& numeral) {
    if (text[0] != 'e' && text[0] != 'E') {
        return false;
    }
    text.remove_prefix(1);
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    std::uint16_t power = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), power);
    numeral.exponent += negative ? -power : power;
    numeral.has_exponent = true;
    return fault == std::errc{} && end == text.data() + text.size();
}

template <class Floating> std::optional<Floating> nearest(const Numeral& numeral) {
    // Where both parts are exact, one operation rounds correctly.
    static constexpr Floating powers[] = {1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
    Floating size = 0;
    if (numeral.digits >> std::numeric_limits<Floating>::digits == 0 && numeral.exponent <= 0 &&
        numeral.exponent >= -10) {
        size = static_cast<Floating>(numeral.digits) / powers[-numeral.exponent];
    } else {
        char text[48];
        char* end = std::to_chars(text, text + 24, numeral.digits).ptr;
        *end++ = 'e';
        end = std::to_chars(end, end + 16, numeral.exponent).ptr;
        if (std::from_chars(text, end, size).ec != std::errc{}) {
            return std::nullopt;
        }
    }
    return numeral.negative ? -size : size;
}

// Digits as they come from a Chinese or Japanese keyboard. The result is empty if the text has anything else.
std::string from_full_width(std::string_view text) {
    std::string narrow;
    for (; text.size() >= 3 && text.starts_with("\xef\xbc"); text.remove_prefix(3)) {
        narrow += static_cast<char>(text[2] - '\x90' + '0');
    }
    return text.empty() ? narrow : "";
}

} // namespace

std::string_view trim_unicode(std::string_view text) {
    for (std::size_t before = 0; before != text.size() && !text.empty();) {
        before = text.size();
        text.remove_prefix(is_space(text.front()) ? 1 : 0);
        text.remove_suffix(!text.empty() && is_space(text.back()) ? 1 : 0);
        for (const std::string_view space : wide_spaces) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string loose_name(std::string_view name) {
    std::string loose = lower_case(trim(name));
    for (std::size_t at = loose.find("\u00a0"); at != std::string::npos; at = loose.find("\u00a0", at)) {
        loose.erase(at, 2);
    }
    std::erase_if(loose, [](char c) { return is_space(c) || c == '_' || c == '-'; });
    return loose;
}

bool is_among(std::string_view word, std::string_view words) {
    if (word.empty() || word.find(' ') != std::string_view::npos) {
        return false;
    }
    std::size_t at = words.find(word);
    while (at != std::string_view::npos && (words[at - 1] != ' ' || words[at + word.size()] != ' ')) {
        at = words.find(word, at + 1);
    }
    return at != std::string_view::npos;
}

std::optional<bool> read_truth(std::string_view text) {
    const auto spells = [&](std::string_view word) {
        return std::ranges::equal(text, word, [](char given, char lower) { return (given | 0x20) == lower; });
    };
    if (spells("true") || spells("false")) {
        return text.size() == 4;
    }
    if (text.size() < 4 || text.size() > 12 || (text[1] >= 'a' && text[1] <= 'z')) {
        return std::nullopt;
    }
    if (is_among(text,
                 " WAHR VRAI VERDADERO VERDADEIRO VERO WAAR PRAWDA PRAVDA SANT SAND SANN TOSI IGAZ DOĞRU ИСТИНА ")) {
        return true;
    }
    if (is_among(text, " FALSCH FAUX FALSO ONWAAR FAŁSZ NEPRAVDA FALSKT FALSK USANN EPÄTOSI HAMIS YANLIŞ ЛОЖЬ ")) {
        return false;
    }
    return std::nullopt;
}

std::optional<bool> read_flag(std::string_view text) {
    if (const auto truth = read_truth(text)) {
        return truth;
    }
    const std::string word = lower_case(text);
    if (is_among(word, " 1 1.0 yes y t on x ja oui 是 ○ ✓ ✔ ")) {
        return true;
    }
    return is_among(word, " 0 0.0 no n f off nein non 否 × ") ? std::optional{false} : std::nullopt;
}

std::optional<double> read_non_finite(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    if (text.size() != 3 && text.size() != 8) {
        return std::nullopt;
    }
    const std::string word = lower_case(text);
    if (word == "nan") {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (word == "inf" || word == "infinity" || word == "∞") {
        return (negative ? -1 : 1) * std::numeric_limits<double>::infinity();
    }
    return std::nullopt;
}

bool is_placeholder(std::string_view text) {
    return text.size() <= 8 && is_among(lower_case(text), " - -- --- – — ? ?? ??? / n/a na null nil none tbd todo \\n "
                                                          "#n/a #ref! #div/0! #value! #name? #num! #null! #error! ");
}

bool is_handle(std::string_view text) {
    const std::size_t colon = text.find(":v");
    return colon != std::string_view::npos && colon > 0 && colon + 2 < text.size() &&
           std::ranges::all_of(text.substr(0, colon), is_digit) &&
           std::ranges::all_of(text.substr(colon + 2), is_digit);
}

std::optional<std::uint64_t> Numeral::whole() const {
    std::uint64_t size = digits;
    for (int power = exponent; power != 0 && size != 0; power += power < 0 ? 1 : -1) {
        if (power < 0 ? size % 10 != 0 : size > most_digits / 10) {
            return std::nullopt;
        }
        size = power < 0 ? size / 10 : size * 10;
    }
    return inexact ? std::nullopt : std::optional{size};
}

std::optional<double> Numeral::to_double() const {
    return nearest<double>(*this);
}

std::optional<float> Numeral::to_float() const {
    return nearest<float>(*this);
}

bool read_numeral(std::string_view text, char decimal, Numeral& numeral) {
    constexpr std::string_view minus_sign = "\u2212";
    numeral = {};
    if (text.empty()) {
        return false;
    }
    if (text[0] == '\xef') {
        return read_numeral(from_full_width(text), decimal, numeral);
    }
    if (!is_digit(text[0])) {
        const std::size_t sign = text[0] == '-' || text[0] == '+' ? 1 : (text.starts_with(minus_sign) ? 3 : 0);
        numeral.negative = sign > 0 && text[0] != '+';
        text.remove_prefix(sign);
    }
    const bool from_zero = text.starts_with('0');
    const std::size_t first = take_digits(text, numeral, false);
    numeral.leading_zero = from_zero && first > 1;
    if (!text.empty() && text[0] != decimal && first > 0 && first <= 3 && !from_zero &&
        !take_groups(text, decimal, numeral)) {
        return false;
    }
    if (text.starts_with(decimal)) {
        text.remove_prefix(1);
        numeral.has_mark = true;
        if (take_digits(text, numeral, true) == 0 || (first == 0 && decimal == ',')) {
            return false;
        }
    }
    return (first > 0 || numeral.has_mark) && (text.empty() || take_exponent(text, numeral));
}

std::string shown_cell(std::string_view text) {
    return quote(shorten(text, 40));
}

std::string counted(std::size_t count, std::string_view noun) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text + ' ' + std::string{noun} + (count == 1 ? "" : "s");
}

} // namespace oecs::detail
