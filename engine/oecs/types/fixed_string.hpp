#pragma once

#include <oecs/types/internal/traits.hpp>

namespace oecs {

/// UTF-8 text held in place, so trivially copyable. Text that does not fit is cut, never inside a character.
template <size_t bytes> class FixedString {
public:
    /// The most bytes of text it holds; one more is the terminating zero.
    static constexpr size_t capacity = bytes - 1;

    /// A new string is empty, or holds as much of the given text as fits.
    constexpr FixedString() = default;
    constexpr FixedString(const char* text) { append(text); }
    constexpr FixedString(const char* text, size_t size) { append(text, size); }

    /// Takes a std::string or std::string_view.
    template <class Text>
        requires requires(const Text& text) { text.substr(0); }
    constexpr FixedString(const Text& text) : FixedString(text.data(), text.size()) {}

    /// Adds up to `count` bytes, stopping at a zero. Returns false if some had to be cut.
    constexpr bool append(const char* text, size_t count = ~size_t{0}) {
        const size_t start = size();
        size_t taken = 0;
        while (taken < count && text[taken] != 0 && start + taken < capacity) {
            ++taken;
        }
        const bool whole = taken == count || text[taken] == 0;
        while (!whole && taken > 0 && (static_cast<uint8_t>(text[taken]) & 0xC0U) == 0x80U) {
            --taken;
        }
        for (size_t i = 0; i < taken; ++i) {
            text_[start + i] = text[i];
        }
        return whole;
    }

    /// Appends as much of the text as fits, without saying whether it was cut.
    constexpr FixedString& operator+=(const char* text) {
        append(text);
        return *this;
    }
    constexpr FixedString& operator+=(const FixedString& other) { return *this += other.c_str(); }

    constexpr void clear() { *this = FixedString{}; }

    /// The length in bytes.
    [[nodiscard]] constexpr size_t size() const {
        size_t length = 0;
        while (text_[length] != 0) {
            ++length;
        }
        return length;
    }
    [[nodiscard]] constexpr bool empty() const { return text_[0] == 0; }
    /// Returns the text, which always ends with a zero.
    [[nodiscard]] constexpr const char* c_str() const { return text_; }

    friend constexpr bool operator==(const FixedString&, const FixedString&) = default;

    /// Orders by bytes, which for UTF-8 is by code point.
    friend constexpr bool operator<(const FixedString& a, const FixedString& b) {
        size_t i = 0;
        while (i < capacity && a.text_[i] == b.text_[i]) {
            ++i;
        }
        return static_cast<uint8_t>(a.text_[i]) < static_cast<uint8_t>(b.text_[i]);
    }

private:
    char text_[bytes] = {}; // zeros follow the text, so equal texts are equal bytes
};

/// The usual size: 63 bytes of text.
using FixedString64 = FixedString<64>;

} // namespace oecs
