#include <oecs/history/rows/row_scan.hpp>

#include <oecs/history/rows/detail/wide.hpp>

#include <cstring>

namespace oecs::detail {

namespace {

// The lanes are really floats and the like, so they are read in a way that may alias.
std::uint32_t lane_at(const void* lanes, std::size_t index) {
    std::uint32_t lane = 0;
    std::memcpy(&lane, static_cast<const char*>(lanes) + index * 4, 4);
    return lane;
}

template <class Count> bool differ(const char* a, const char* b, Count lanes) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < lanes; ++i) {
        bits |= lane_at(a, i) ^ lane_at(b, i);
    }
    return bits != 0;
}

// Eight neighbours are compared at once where all are wanted; a row that is not may never have been written.
template <class Count>
void scan(const char* now, const char* before, Count lanes, const PageIds& among, PageIds& changed) {
    const std::size_t width = lanes * 4;
    among.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        std::uint64_t found = 0;
        for (std::size_t first = 0; first < 64 && bits >> first != 0; first += 8) {
            const std::size_t offset = (std::size_t{word} * 64 + first) * width;
            std::uint64_t wanted = bits >> first & 0xFFU;
            if (wanted != 0xFFU) {
                for (; wanted != 0; wanted &= wanted - 1) {
                    const std::size_t row = lowest_bit(wanted);
                    found |= std::uint64_t{differ(now + offset + row * width, before + offset + row * width, lanes)}
                             << (first + row);
                }
            } else if (differ(now + offset, before + offset, lanes * 8)) {
                for (std::size_t row = 0; row < 8; ++row) {
                    found |= std::uint64_t{differ(now + offset + row * width, before + offset + row * width, lanes)}
                             << (first + row);
                }
            }
        }
        changed.insert_word(word, found);
    });
}

void scan_page(const void* now, const void* before, std::size_t lanes, const PageIds& among, PageIds& changed) {
    with_lanes(lanes, [&](auto count) {
        scan(static_cast<const char*>(now), static_cast<const char*>(before), count, among, changed);
    });
}

bool scan_exponents(const std::uint32_t* lanes, std::size_t count) {
    // All of a float's exponent bits, which a double's high lane has set too if it is a NaN. Adding one carries out.
    std::uint32_t carries = 0;
    for (std::size_t i = 0; i < count; ++i) {
        carries |= (lane_at(lanes, i) & 0x7F800000U) + 0x00800000U;
    }
    return carries >> 31U != 0;
}

} // namespace

void find_changed_rows(const void* now, const void* before, std::size_t lanes, const PageIds& among, PageIds& changed) {
    Widest<scan_page>::call(now, before, lanes, among, changed);
}

bool may_hold_nan(const std::uint32_t* lanes, std::size_t count) {
    return Widest<scan_exponents>::call(lanes, count);
}

} // namespace oecs::detail
