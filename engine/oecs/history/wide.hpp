#pragma once

// OECS_WIDE compiles a function twice, with all that it calls, and lets the processor choose the copy with the widest
// vectors that it has. Only integer code uses it, so the results cannot differ.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && defined(__gnu_linux__) && \
    !defined(__SANITIZE_THREAD__)
#define OECS_WIDE __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define OECS_WIDE
#endif

#include <cstddef>
#include <type_traits>

namespace oecs::detail {

/// Calls `use(lanes)` with a compile-time constant for the common counts, which lets strided loops be vectorised.
template <class Use> void with_lanes(std::size_t lanes, Use use) {
    switch (lanes) {
    case 1:
        return use(std::integral_constant<std::size_t, 1>{});
    case 2:
        return use(std::integral_constant<std::size_t, 2>{});
    case 3:
        return use(std::integral_constant<std::size_t, 3>{});
    case 4:
        return use(std::integral_constant<std::size_t, 4>{});
    default:
        return use(lanes);
    }
}

} // namespace oecs::detail
