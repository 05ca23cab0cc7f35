#pragma once

// Where a value's described bytes lie in memory, for the formats that copy them as they are.

#include <oecs/schema/lifecycle.hpp>

#include <algorithm>

namespace oecs::detail {

/// Bytes that are neighbours both in memory and where they are copied to.
struct Piece {
    std::size_t offset;
    std::size_t size;
};

/// Joins it to the last piece if it follows on from that.
inline void append_piece(std::vector<Piece>& pieces, Piece piece) {
    if (!pieces.empty() && pieces.back().offset + pieces.back().size == piece.offset) {
        pieces.back().size += piece.size;
    } else {
        pieces.push_back(piece);
    }
}

/// Whether `accept(type, offset)` holds for every part of a value at `offset`, in order. It is asked about a struct or
/// array only if that has nothing in it.
template <class Accept> bool all_leaves(const Type& type, std::size_t offset, const Accept& accept) {
    if (type.size() > 0 && type.kind() == Kind::Struct && !type.fields().empty()) {
        return std::ranges::all_of(
            type.fields(), [&](const Field& field) { return all_leaves(*field.type, offset + field.offset, accept); });
    }
    if (type.size() > 0 && type.kind() == Kind::Array) {
        for (std::size_t i = 0; i < type.length(); ++i) {
            if (!all_leaves(type.element(), offset + i * stride(type), accept)) {
                return false;
            }
        }
        return true;
    }
    return accept(type, offset);
}

} // namespace oecs::detail
