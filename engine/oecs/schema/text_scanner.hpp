#pragma once

#include <oecs/schema/text_error.hpp>

#include <string>
#include <string_view>

namespace oecs::detail {

/// Returns `text` if it has at most `limit` bytes, and otherwise its whole characters within the limit followed by `…`.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t limit);
void append_quoted(std::string& out, std::string_view text);
void append_utf8(std::string& out, char32_t code);
/// Returns how many bytes the first character of `text` has, or 0 if it is not valid UTF-8.
[[nodiscard]] std::size_t utf8_length(std::string_view text);
/// Returns `text` with A to Z in lower case.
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

    /// Reads an identifier, which may hold `::`, or text in quotes. If there is neither, the error says that `what` is
    /// missing.
    std::string name(std::string_view what);
    /// Reads a number, enumerator, entity or the like, which is made of name characters and `+-.:`. The result is empty
    /// if there is none.
    std::string_view word();
    /// Reads a JSON string, and returns it without its quotes and escapes.
    std::string string();

    /// Throws a TextError that points at the text from `from` to the present position.
    [[noreturn]] void fail(std::size_t from, const std::string& cause) const;
    /// Throws a TextError that points at the next token, and says `expected WHAT, not "token"`.
    [[noreturn]] void fail_expecting(std::string_view what);

    /// Runs `action`. If that throws an Error with no place, it becomes a TextError that points at the text since
    /// `from`.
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
