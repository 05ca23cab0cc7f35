#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace oecs::detail {

/// The T whose bytes are at `data`, which need not be aligned.
template <class T> T value_at(const void* data) {
    T value;
    std::memcpy(&value, data, sizeof value);
    return value;
}

/// The number in up to eight bytes, the highest first.
inline std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = number << 8U | static_cast<std::uint8_t>(byte);
    }
    return number;
}

} // namespace oecs::detail
