#include <oecs/schema/text_scanner.hpp>

#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <charconv>

namespace oecs {

namespace {

constexpr std::size_t longest_text = std::size_t{64} << 20U;
constexpr std::size_t longest_token_shown = 40;
constexpr std::string_view escaped = "\"\\\b\f\n\r\t/";
constexpr std::string_view escape_letters = "\"\\bfnrt/";

bool is_continuation(char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

std::size_t column_at(std::string_view text, std::size_t offset) {
    std::string_view line = text.substr(0, offset);
    line.remove_prefix(line.rfind('\n') + 1);
    return line.size() - static_cast<std::size_t>(std::ranges::count_if(line, is_continuation)) + 1;
}

std::string place_text(std::string_view text, std::size_t offset) {
    const auto line = std::ranges::count(text.substr(0, offset), '\n') + 1;
    return (line > 1 ? "line " + std::to_string(line) + ", column " : "column ") +
           std::to_string(column_at(text, offset));
}

std::size_t identifier_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size()) {
        if (detail::is_name_character(text[length])) {
            ++length;
        } else if (length > 0 && text.substr(length, 2) == "::") {
            length += 2;
        } else {
            break;
        }
    }
    return length;
}

} // namespace

TextError::TextError(std::string_view text, std::size_t offset, std::size_t length, const std::string& cause)
    : Error(place_text(text, offset) + ": " + cause), offset_(offset), length_(length),
      column_(column_at(text, offset)), cause_(cause) {}

std::string quote(std::string_view text) {
    std::string out;
    detail::append_quoted(out, text);
    return out;
}

std::string quote_name(std::string_view name) {
    const bool plain = !name.empty() && !detail::is_digit(name[0]) && identifier_length(name) == name.size();
    return plain ? std::string{name} : quote(name);
}

std::string detail::shorten(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) {
        return std::string{text};
    }
    while (limit > 0 && is_continuation(text[limit])) {
        --limit;
    }
    return std::string{text.substr(0, limit)} + "…";
}

namespace detail {

std::size_t utf8_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.empty() ? '\xFF' : text[0]);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length ||
        !std::ranges::all_of(text.substr(1, length - 1), is_continuation)) {
        return 0;
    }
    const auto second = static_cast<unsigned char>(text[1]);
    const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    const bool no_character = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
    return overlong || no_character ? 0 : length;
}

void append_utf8(std::string& out, char32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    unsigned more = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
    out += static_cast<char>((0xFF80U >> more) | (code >> (6 * more)));
    while (more-- > 0) {
        out += static_cast<char>(0x80U | ((code >> (6 * more)) & 0x3FU));
    }
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

void append_quoted(std::string& out, std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    while (!text.empty()) {
        const auto byte = static_cast<unsigned char>(text[0]);
        const std::size_t length = utf8_length(text);
        if (length > 0 && byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7F) {
            out.append(text.data(), length);
        } else if (const std::size_t known = escaped.find(text[0]); known != std::string_view::npos) {
            out += {'\\', escape_letters[known]};
        } else {
            out += length == 0 ? "\\udc" : "\\u00";
            out += {hex[byte >> 4U], hex[byte & 15U]};
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    out += '"';
}

std::size_t Scanner::start() {
    while (position_ < text_.size() && is_space(text_[position_])) {
        ++position_;
    }
    if (comments_ && touches('#')) {
        text_ = text_.substr(0, position_);
    }
    return position_;
}

bool Scanner::accept(std::string_view token) {
    const bool found = text_.substr(start()).starts_with(token);
    position_ += found ? token.size() : 0;
    return found;
}

void Scanner::expect(std::string_view token) {
    if (!accept(token)) {
        fail_expecting(quote(token));
    }
}

void Scanner::expect_end() {
    if (!at_end()) {
        fail_expecting("nothing more");
    }
}

std::string Scanner::name(std::string_view what) {
    if (peek() == '"') {
        return string();
    }
    const std::size_t from = position_;
    position_ += identifier_length(text_.substr(from));
    if (position_ == from) {
        fail_expecting(what);
    }
    return std::string{since(from)};
}

std::string_view Scanner::word() {
    const std::size_t from = start();
    while (position_ < text_.size() &&
           (is_name_character(text_[position_]) || touches('+') || touches('-') || touches('.') || touches(':'))) {
        ++position_;
    }
    return since(from);
}

std::string Scanner::string() {
    const std::size_t from = start();
    if (!accept("\"")) {
        fail_expecting("text in double quotes");
    }
    std::string out;
    while (!touches('"')) {
        if (position_ == text_.size()) {
            fail(from, "this text has no closing quote");
        }
        if (touches('\\')) {
            read_escape(out);
        } else if (const std::size_t length = utf8_length(text_.substr(position_)); length > 0) {
            out += text_.substr(position_, length);
            position_ += length;
        } else {
            fail(position_, "this character is not UTF-8; save the text as UTF-8");
        }
        if (out.size() > longest_text) {
            fail(from, "this text is longer than the limit of 64 MiB");
        }
    }
    ++position_;
    return out;
}

char32_t Scanner::code_unit(std::size_t escape) {
    const std::string_view digits = text_.substr(position_, 4);
    unsigned unit = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr - digits.data() != 4) {
        fail(escape, "\\u takes four hexadecimal digits");
    }
    position_ += 4;
    return unit;
}

void Scanner::read_escape(std::string& out) {
    const std::size_t from = position_++;
    const char letter = position_ < text_.size() ? text_[position_++] : '\0';
    if (const std::size_t known = escape_letters.find(letter); known != std::string_view::npos) {
        out += escaped[known];
        return;
    }
    if (letter != 'u') {
        fail(from, "this is not a JSON escape; a backslash is written \\\\");
    }
    char32_t code = code_unit(from);
    if (code >= 0xDC80 && code <= 0xDCFF) {
        out += static_cast<char>(code & 0xFFU);
        return;
    }
    if (code >= 0xD800 && code < 0xDC00 && text_.substr(position_, 2) == "\\u") {
        position_ += 2;
        if (const char32_t low = code_unit(from); low >= 0xDC00 && low < 0xE000) {
            code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
        }
    }
    if (code >= 0xD800 && code < 0xE000) {
        fail(from, "this is half of a surrogate pair");
    }
    append_utf8(out, code);
}

void Scanner::fail(std::size_t from, const std::string& cause) const {
    throw TextError{text_, from, position_ - std::min(from, position_), cause};
}

void Scanner::fail_expecting(std::string_view what) {
    const std::size_t from = start();
    if (at_end()) {
        fail(from, "expected " + std::string{what});
    }
    if (word().empty()) {
        ++position_;
    }
    const std::string_view token = since(from);
    const bool typographic = token.starts_with("“") || token.starts_with("„") || token.starts_with("'");
    fail(from, "expected " + std::string{what} + ", not " + quote(shorten(token, longest_token_shown)) +
                   (typographic ? "; only straight double quotes (\") enclose text" : ""));
}

} // namespace detail

} // namespace oecs
