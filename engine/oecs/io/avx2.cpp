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

// Eight rows at a time: each of the `lanes` vectors that they fill gives its share of the eight words.
template <size_t lanes> size_t gather_eights(char* to, const char* rows, size_t count) {
    const __m256i places = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(lanes));
    size_t row = 0;
    // The loads reach a little into the ninth row.
    for (; row + 8 < count; row += 8) {
        __m256i words = _mm256_setzero_si256();
#pragma GCC unroll 4
        for (size_t part = 0; part < lanes; ++part) {
            const __m256i loaded = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rows + row * lanes * 4) + part);
            const __m256i wanted =
                _mm256_cmpeq_epi32(_mm256_srli_epi32(places, 3), _mm256_set1_epi32(static_cast<int>(part)));
            words = _mm256_or_si256(words, _mm256_and_si256(_mm256_permutevar8x32_epi32(loaded, places), wanted));
        }
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + row * 4), words);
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
