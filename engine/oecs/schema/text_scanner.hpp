#pragma once

#include <oecs/schema/text_error.hpp>

#include <string>
#include <string_view>

namespace oecs::detail {

/// `text` if it has at most `limit` bytes; otherwise its whole characters within the limit, and `…`.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t limit);
void append_quoted(std::string& out, std::string_view text);
void append_utf8(std::string& out, char32_t code);
/// The bytes of the valid character that `text` starts with, or 0.
[[nodiscard]] std::size_t utf8_length(std::string_view text);
/// `text` with A to Z in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}
constexpr bool is_name_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

/// The tokens that values, paths, query text and console lines share. Each reading member first skips blank space.
class Scanner {
public:
    /// With `comments`, a `#` between tokens ends the text.
    explicit Scanner(std::string_view text, bool comments = false) : text_(text), comments_(comments) {}

    /// Where the next token starts.
    std::size_t start();
    /// Where the last token ended, unless blank space has been skipped since.
    [[nodiscard]] std::size_t position() const { return position_; }
    void move_to(std::size_t position) { position_ = position; }
    [[nodiscard]] std::string_view since(std::size_t from) const { return text_.substr(from, position_ - from); }

    bool at_end() { return start() == text_.size(); }
    /// The next character, or 0 at the end.
    char peek() { return at_end() ? '\0' : text_[position_]; }
    /// Whether `c` follows with no space before it.
    [[nodiscard]] bool touches(char c) const { return position_ < text_.size() && text_[position_] == c; }

    bool accept(std::string_view token);
    void expect(std::string_view token);
    void expect_end();

    /// An identifier, which may hold `::`, or text in quotes. `what` says what is missing if there is neither.
    std::string name(std::string_view what);
    /// A number, enumerator, entity or the like: name characters and `+-.:`. Empty if there is none.
    std::string_view word();
    /// A JSON string.
    std::string string();

    /// Blames the text from `from` to the position.
    [[noreturn]] void fail(std::size_t from, const std::string& cause) const;
    /// Blames the next token: `expected WHAT, not "token"`.
    [[noreturn]] void fail_expecting(std::string_view what);

    /// Runs `action`, and blames the text since `from` for an Error that has no place yet.
    template <class Action> decltype(auto) blame(std::size_t from, Action action) const {
        try {
            return action();
        } catch (const TextError&) {
            throw;
        } catch (const Error& error) {
            fail(from, error.what());
        }
    }

private:
    char32_t code_unit(std::size_t escape);
    void read_escape(std::string& out);

    std::string_view text_;
    std::size_t position_ = 0;
    bool comments_;
};

} // namespace oecs::detail
