#pragma once

#include <oecs/io/pack_reader.hpp>

namespace oecs::detail {

/// The first bytes of a MessagePack array or map.
struct PackHeader {
    PackKind kind;
    /// The number of items or entries that the header declares, which may not be there.
    std::size_t count;
    /// The number of bytes that the header itself takes.
    std::size_t size;
};

/// Reads the header of an array or map, or returns none if the bytes begin otherwise. It serves to look into data that
/// a PackDocument would refuse as a whole.
[[nodiscard]] inline std::optional<PackHeader> container_header(std::string_view bytes) {
    const auto mark = static_cast<std::uint8_t>(bytes.empty() ? '\0' : bytes.front());
    if (mark >= 0x80 && mark <= 0x9F) {
        return PackHeader{mark < 0x90 ? PackKind::Map : PackKind::Array, mark & 0x0FU, 1};
    }
    PackHeader header{mark < 0xDE ? PackKind::Array : PackKind::Map, 0, mark % 2 == 0 ? 3U : 5U};
    if (mark < 0xDC || mark > 0xDF || bytes.size() < header.size) {
        return std::nullopt;
    }
    for (const char byte : bytes.substr(1, header.size - 1)) {
        header.count = header.count << 8U | static_cast<std::uint8_t>(byte);
    }
    return header;
}

} // namespace oecs::detail
