#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace oecs::detail {

/// Appends MessagePack to a string. Integers and sizes take their shortest form; floats keep their width and bits.
/// Text and binary values that a PackDocument would refuse throw Error.
class PackWriter {
public:
    explicit PackWriter(std::string& out) : out_(out) {}

    PackWriter& nil();
    PackWriter& boolean(bool value);
    PackWriter& signed_integer(std::int64_t value);
    PackWriter& unsigned_integer(std::uint64_t value);
    PackWriter& float32(float value);
    PackWriter& float64(double value);
    /// Writes a text value. Throws unless `value` is UTF-8.
    PackWriter& text(std::string_view value);
    PackWriter& binary(std::string_view value);
    /// Writes a text value if `value` is UTF-8, or else a binary one; PackValue::as_bytes reads both.
    PackWriter& text_or_binary(std::string_view value);
    /// Writes a binary value of `size` zeros, and returns them to be filled in before the next write.
    char* blank_binary(std::size_t size);
    PackWriter& ext(std::int8_t type, std::string_view value);
    /// Begins an array. The caller then writes its `size` values.
    PackWriter& array(std::size_t size);
    /// Begins a map. The caller then writes its `size` keys, each with its value.
    PackWriter& map(std::size_t size);
    /// Appends values that are MessagePack already.
    PackWriter& packed(std::string_view values);

private:
    std::string& out_;
};

} // namespace oecs::detail
