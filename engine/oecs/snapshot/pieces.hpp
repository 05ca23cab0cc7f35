#pragma once

// Where a value's described bytes lie in memory, for the formats that copy them as they are.

#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/value.hpp>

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
/// array only if that has nothing in it. The offsets mean nothing in a type with proxies.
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

/// Calls `visit(leaf)` for the parts that `all_leaves` asks about, but with views, which can see through proxies.
/// `Holder` is ValueView or ValueRef. What is written through a leaf's `data()` reaches the value.
template <class Holder, class Visit> void for_each_leaf(Holder value, const Visit& visit) {
    if constexpr (std::is_same_v<Holder, ValueRef>) {
        if (value.is_proxied()) {
            value.write_at_once([&](ValueRef saved) { for_each_leaf(std::move(saved), visit); });
            return;
        }
    }
    const Type& type = value.type();
    if (type.kind() == Kind::Struct) {
        for (std::size_t i = 0; type.size() > 0 && i < type.fields().size(); ++i) {
            for_each_leaf(value.field(i), visit);
        }
    } else if (type.kind() == Kind::Array) {
        for (std::size_t i = 0; type.size() > 0 && i < type.length(); ++i) {
            for_each_leaf(value.element(i), visit);
        }
    } else {
        visit(value);
    }
}

/// Copies the leaves of a value of fixed size to `to`, end to end, and returns where they end.
inline char* pack_leaves(ValueView value, char* to) {
    for_each_leaf(std::move(value), [&](const ValueView& leaf) {
        to = std::copy_n(static_cast<const char*>(leaf.data()), leaf.type().size(), to);
    });
    return to;
}

} // namespace oecs::detail
