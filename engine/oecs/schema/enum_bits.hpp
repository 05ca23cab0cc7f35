#pragma once

// The value of an enum as the bits that it has, whatever its size and sign.

#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// Returns an enumerator's bits, without those that a negative value gains beyond the enum's own size.
inline std::uint64_t bits_of(const Type& type, std::int64_t value) {
    return static_cast<std::uint64_t>(value) & (~std::uint64_t{0} >> (64 - 8 * type.size()));
}

inline void set_bits(ValueRef to, std::uint64_t bits) {
    const std::size_t spare = 64 - 8 * to.type().size();
    is_signed_integer(to.type().element().kind()) ? to.set_int(static_cast<std::int64_t>(bits << spare) >> spare)
                                                  : to.set_uint(bits);
}

} // namespace oecs::detail
