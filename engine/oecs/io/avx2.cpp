#include <oecs/io/avx2.hpp>

// No header of C++'s own may follow: the linker could choose its AVX2 copy of an inline function for everyone.
#if OECS_DETAIL_AVX2
#pragma GCC target("avx2")
#include <immintrin.h>

#define XXH_INLINE_ALL
#define XXH_VECTOR 2 // XXH_AVX2
#include <xxhash.h>

namespace oecs::detail::avx2 {

namespace {

// Returns the first word of each of eight rows of `lanes` words. A permutation across the halves of a vector is slow,
// so there is only one.
template <size_t lanes> __m256 first_words(const float* rows) {
    const auto part = [rows](size_t number) { return _mm256_loadu_ps(rows + 8 * number); };
    if constexpr (lanes == 2) {
        const __m256 mixed = _mm256_shuffle_ps(part(0), part(1), _MM_SHUFFLE(2, 0, 2, 0));
        return _mm256_permutevar8x32_ps(mixed, _mm256_setr_epi32(0, 1, 4, 5, 2, 3, 6, 7));
    } else if constexpr (lanes == 3) {
        const __m256 mixed = _mm256_blend_ps(_mm256_blend_ps(part(0), part(1), 0b1001'0010), part(2), 0b0010'0100);
        return _mm256_permutevar8x32_ps(mixed, _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5));
    } else {
        const __m256 mixed = _mm256_shuffle_ps(_mm256_unpacklo_ps(part(0), part(1)),
                                               _mm256_unpacklo_ps(part(2), part(3)), _MM_SHUFFLE(1, 0, 1, 0));
        return _mm256_permutevar8x32_ps(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
}

template <size_t lanes> size_t gather_eights(char* to, const char* rows, size_t count) {
    size_t row = 0;
    // The loads reach a little into the ninth row.
    for (; row + 8 < count; row += 8) {
        _mm256_storeu_ps(reinterpret_cast<float*>(to + row * 4),
                         first_words<lanes>(reinterpret_cast<const float*>(rows + row * lanes * 4)));
    }
    return row;
}

} // namespace

uint64_t checksum(const char* bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

void gather_words(char* to, const char* rows, size_t stride, size_t count) {
    size_t row = 0;
    switch (stride) {
    case 4:
        __builtin_memcpy(to, rows, count * 4);
        return;
    case 8:
        row = gather_eights<2>(to, rows, count);
        break;
    case 12:
        row = gather_eights<3>(to, rows, count);
        break;
    case 16:
        row = gather_eights<4>(to, rows, count);
        break;
    default:
        break;
    }
    for (; row < count; ++row) {
        __builtin_memcpy(to + row * 4, rows + row * stride, 4);
    }
}

} // namespace oecs::detail::avx2
#endif
