#pragma once

// The loops that decide what saving costs, for processors with AVX2. Call them only if `has_wide_vectors`.

#include <oecs/types/internal/rows.hpp>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(_WIN32)
#define OECS_DETAIL_AVX2 1
#else
#define OECS_DETAIL_AVX2 0
#endif

namespace oecs::detail::avx2 {

inline constexpr bool is_built = OECS_DETAIL_AVX2;

uint64_t checksum(const char* bytes, size_t size);

/// Copies the first four bytes of each of `count` rows, which are `stride` bytes apart, to `to`.
void gather_words(char* to, const char* rows, size_t stride, size_t count);

} // namespace oecs::detail::avx2
