#pragma once

#include <oecs/types/error.hpp>

#include <string>
#include <string_view>

namespace oecs {

/// A fault at a place in typed text. `what()` is `column 11: ` and the cause, led by the line if that is not the first.
class TextError : public Error {
public:
    /// `offset` and `length` count bytes of `text`.
    TextError(std::string_view text, std::size_t offset, std::size_t length, const std::string& cause);

    /// The bytes of the text that are at fault.
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] std::size_t length() const { return length_; }
    /// Returns the column of the fault, counting characters from 1.
    [[nodiscard]] std::size_t column() const { return column_; }
    /// The message without its place.
    [[nodiscard]] const char* cause() const { return cause_.what(); }

private:
    std::size_t offset_;
    std::size_t length_;
    std::size_t column_;
    Error cause_;
};

} // namespace oecs
