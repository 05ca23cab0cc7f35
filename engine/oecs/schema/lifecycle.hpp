#pragma once

#include <oecs/schema/type.hpp>

#include <cstring>

namespace oecs::detail {

// Making and ending values in raw memory. One that throws leaves nothing behind in `place`.

void construct(const Type& type, void* place);
void destroy_object(const Type& type, void* value) noexcept;
void copy_object(const Type& type, void* place, const void* from);
void move_object(const Type& type, void* place, void* from);

/// Copies from one to two times `piece` bytes, as two pieces that may overlap.
template <std::size_t piece>
OECS_DETAIL_INLINE void* copy_both_ends(void* place, const void* from, std::size_t size) noexcept {
    std::memcpy(place, from, piece);
    std::memcpy(static_cast<std::byte*>(place) + size - piece, static_cast<const std::byte*>(from) + size - piece,
                piece);
    return place;
}

/// Copies bytes as memcpy does, but without a call for the usual sizes.
OECS_DETAIL_INLINE void* copy_bytes(void* place, const void* from, std::size_t size) noexcept {
    if (size >= 8 && size <= 16) {
        return copy_both_ends<8>(place, from, size);
    }
    return size >= 4 && size < 8 ? copy_both_ends<4>(place, from, size) : std::memcpy(place, from, size);
}

inline void destroy(const Type& type, void* value) noexcept {
    if (!type.is_trivial()) {
        destroy_object(type, value);
    }
}

inline void copy_construct(const Type& type, void* place, const void* from) {
    if (type.is_trivial()) {
        std::memcpy(place, from, type.size());
    } else {
        copy_object(type, place, from);
    }
}

inline void move_construct(const Type& type, void* place, void* from) {
    if (type.is_trivial()) {
        std::memcpy(place, from, type.size());
    } else {
        move_object(type, place, from);
    }
}

/// Replaces a live value by moving from `from`, which must not be part of it.
inline void move_assign(const Type& type, void* value, void* from) noexcept {
    destroy(type, value);
    move_construct(type, value, from);
}

/// The distance between the elements of an Array.
inline std::size_t stride(const Type& array) {
    return array.length() == 0 ? 0 : array.size() / array.length();
}

} // namespace oecs::detail
