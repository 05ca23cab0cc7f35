#pragma once

// The plain binary forms that a history uses where MessagePack would be too slow.

#include <oecs/types/error.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace oecs::detail {

/// The most bytes that a varint takes. A varint has seven bits of a number in each byte, lowest first, and the top bit
/// set in all but its last.
inline constexpr std::size_t most_varint_bytes = 10;

inline char* put_varint(char* out, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        *out++ = static_cast<char>(number | 0x80U);
    }
    *out++ = static_cast<char>(number);
    return out;
}

inline void append_varint(std::string& out, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        out += static_cast<char>(number | 0x80U);
    }
    out += static_cast<char>(number);
}

template <class T> std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Takes values from the front of some bytes, and throws if there are too few.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] bool empty() const { return rest_.empty(); }

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) [[unlikely]] {
            throw Error{"the data ends early"};
        }
        const std::string_view taken{rest_.data(), static_cast<std::size_t>(size)};
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <class T> T read() {
        T value;
        std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
        return value;
    }

    std::uint64_t varint() {
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const auto byte = read<std::uint8_t>();
            number |= std::uint64_t{byte & 0x7FU} << (shift % 64);
            if (byte < 0x80) {
                return number;
            }
        }
    }

    /// Takes a `uint32` length, and then that many bytes.
    std::string_view text() { return take(read<std::uint32_t>()); }

private:
    std::string_view rest_;
};

/// Appends what `ByteReader::text` takes.
inline void append_text(std::string& out, std::string_view text) {
    (out += bytes_of(static_cast<std::uint32_t>(text.size()))) += text;
}

/// How many bytes two runs have in common at their start. The standard library's `mismatch` goes byte by byte.
inline std::size_t common_start(const char* a, const char* b, std::size_t size) {
    std::size_t same = 0;
    for (const std::size_t stride : {std::size_t{16384}, std::size_t{256}, std::size_t{8}, std::size_t{1}}) {
        while (size - same >= stride &&
               (stride == 1 ? a[same] == b[same] : std::memcmp(a + same, b + same, stride) == 0)) {
            same += stride;
        }
    }
    return same;
}

/// Copies `size` bytes from each of `count` places that lie `from_stride` apart to places that lie `to_stride` apart.
inline void copy_strided(char* to, std::size_t to_stride, const char* from, std::size_t from_stride, std::size_t size,
                         std::size_t count) {
    const auto both_ends = [&](auto piece) {
        for (const std::size_t last = size - sizeof piece; count > 0; --count, to += to_stride, from += from_stride) {
            std::memcpy(to, from, sizeof piece);
            std::memcpy(to + last, from + last, sizeof piece);
        }
    };
    struct Sixteen {
        std::uint64_t halves[2];
    };
    if (size > 32 || size == 0) {
        for (; count > 0; --count, to += to_stride, from += from_stride) {
            std::memcpy(to, from, size);
        }
    } else if (size >= 8) {
        size >= 16 ? both_ends(Sixteen{}) : both_ends(std::uint64_t{});
    } else if (size >= 2) {
        size >= 4 ? both_ends(std::uint32_t{}) : both_ends(std::uint16_t{});
    } else {
        both_ends(char{});
    }
}

} // namespace oecs::detail
