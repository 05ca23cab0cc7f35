#include <oecs/types/internal/rows.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace oecs::detail {

namespace {

using EightRows = std::array<uint16_t, 8>;

/// For each byte, this has the positions of its set bits, and how many they are.
struct ByteRows {
    alignas(16) std::array<EightRows, 256> positions;
    std::array<uint8_t, 256> counts;
};

constexpr ByteRows byte_rows = [] {
    ByteRows made{};
    for (unsigned byte = 0; byte < 256; ++byte) {
        for (uint16_t bit = 0; bit < 8; ++bit) {
            if ((byte >> bit & 1U) != 0) {
                made.positions[byte][made.counts[byte]++] = bit;
            }
        }
    }
    return made;
}();

} // namespace

// Eight rows are written for each byte, without a branch, and the next byte's overwrite those that are too many.
size_t ScatteredRows::list(const uint64_t* words, size_t first, size_t end) noexcept {
    end = std::min(end, first + most_words);
    uint16_t* next = rows;
    EightRows offsets;
    offsets.fill(static_cast<uint16_t>(first * 64));
    size_t index = first;
    do {
        uint64_t word = words[index];
#if defined(__GNUC__)
#pragma GCC unroll 8
#endif
        for (int byte = 0; byte < 8; ++byte, word >>= 8U) {
            EightRows found;
            for (size_t i = 0; i < found.size(); ++i) {
                found[i] = static_cast<uint16_t>(byte_rows.positions[word & 0xFFU][i] + offsets[i]);
                offsets[i] += 8;
            }
            std::memcpy(next, found.data(), sizeof found);
            next += byte_rows.counts[word & 0xFFU];
        }
    } while (++index < end && !has_few_runs(words[index]));
    last_word = index - 1;
    return static_cast<size_t>(next - rows);
}

// False until it is initialised, which suits a loop that runs earlier.
const bool has_wide_vectors = [] {
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#else
    return false;
#endif
}();

} // namespace oecs::detail
