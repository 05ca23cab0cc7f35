#pragma once

#include <oecs/schema/type.hpp>

#include <cstring>

namespace oecs::detail {

// Making and ending values in raw memory. One that throws leaves nothing behind in `place`.

void construct(const Type& type, void* place);
void destroy_object(const Type& type, void* value) noexcept;
void copy_object(const Type& type, void* place, const void* from);
void move_object(const Type& type, void* place, void* from);

/// Copies bytes as memcpy does, but without a call for the usual sizes.
inline void* copy_bytes(void* place, const void* from, std::size_t size) noexcept {
    auto* const to = static_cast<std::byte*>(place);
    const auto both_ends = [&](auto piece) {
        std::memcpy(to, from, sizeof piece);
        std::memcpy(to + size - sizeof piece, static_cast<const std::byte*>(from) + size - sizeof piece, sizeof piece);
        return place;
    };
    if (size >= 8 && size <= 16) {
        return both_ends(std::uint64_t{});
    }
    return size >= 4 && size < 8 ? both_ends(std::uint32_t{}) : std::memcpy(place, from, size);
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
