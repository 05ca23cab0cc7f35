#pragma once

#include <string>
#include <string_view>

namespace oecs::detail {

struct DecodedText {
    /// UTF-8, without a byte-order mark.
    std::string text;
    std::string encoding;
};

/// Reads `bytes` in the encoding `wanted` or, if that is empty, in the one that they seem to be in.
/// Throws TableError if they are not text in it.
[[nodiscard]] DecodedText decode_text(std::string bytes, const std::string& wanted, const std::string& file);

/// The likeliest legacy encoding of text that is not Unicode; empty if none can read it.
[[nodiscard]] std::string guess_legacy_encoding(std::string_view bytes);

struct Transcoded {
    /// As far as the bytes could be read.
    std::string text{};
    bool known_encoding = true;
    bool complete = false;
};

/// The only use of iconv.
[[nodiscard]] Transcoded to_utf8(std::string_view bytes, const std::string& encoding);

} // namespace oecs::detail
