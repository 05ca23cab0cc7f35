#pragma once

// The bytes of one drawing, as docs/formats.md describes them: a header, the points, the category and the text.

#include <oecs/schema/bytes.hpp>
#include <oecs/types/pen.hpp>

namespace oecs::detail {

struct DrawnHeader {
    static constexpr std::size_t most_category_bytes = 63;
    static constexpr std::size_t most_text_bytes = 1000;

    /// The size of the whole record, with this header.
    [[nodiscard]] std::uint64_t record_size() const {
        return sizeof(DrawnHeader) + std::uint64_t{points} * sizeof(float3) + category_bytes + text_bytes;
    }

    DrawingKind kind = DrawingKind::Line;
    std::uint8_t category_bytes = 0;
    std::uint16_t text_bytes = 0;
    std::uint32_t points = 0;
    std::uint32_t entity = 0;
    std::uint32_t colour = 0;
};
static_assert(sizeof(DrawnHeader) == 16);

} // namespace oecs::detail
