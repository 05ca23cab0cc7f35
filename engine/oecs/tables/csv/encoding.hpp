#pragma once

// The bytes of a CSV file, or of a file of console lines, become UTF-8 text here, and nowhere else.

#include <string>
#include <string_view>

namespace oecs::detail {

/// Decoded text has this character wherever its bytes could not be read.
inline constexpr std::string_view replacement_character = "\ufffd";

struct DecodedText {
    /// The text is UTF-8, without a byte-order mark.
    std::string text{};
    std::string encoding{};
    /// Whether a byte-order mark named the encoding.
    bool marked = false;
    /// The offset in `text` of the first bytes that could not be read, or `npos` if all could.
    std::size_t flaw = std::string::npos;
};

/// Reads `bytes` in the encoding of their byte-order mark, or else in `wanted`, or as UTF-8 if that is empty.
/// Throws Error, with the cause alone, if iconv knows no such encoding.
[[nodiscard]] DecodedText decode_text(std::string bytes, const std::string& wanted);

} // namespace oecs::detail
