#include <oecs/history/rows/detail/planes.hpp>

#include <oecs/core/internal/pool.hpp>
#include <oecs/history/rows/detail/wide.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace oecs::detail {

namespace {

constexpr std::size_t most_rows = Pool::page_ids;

// Two bits for each of a lane's four planes, in one byte before them.
enum Mode : std::uint8_t { Zero, Constant, Sparse, Raw };

// A Sparse plane holds only its bytes that are not zero. It begins with their number, if it lists their positions, or
// with one of these, if a mask says where they are.
constexpr std::uint8_t masked_bytes = 0;
constexpr std::uint8_t masked_nibbles = 255;

// Keeps small differences small whatever their sign.
std::uint32_t zigzag(std::uint32_t difference) {
    return difference << 1U ^ (0U - (difference >> 31U));
}

std::uint32_t apply(std::uint32_t to, std::uint32_t read, PlaneUse use) {
    const std::uint32_t difference = read >> 1U ^ (0U - (read & 1U));
    return use == PlaneUse::Set ? read : (use == PlaneUse::Add ? to + difference : to - difference);
}

void subtract(std::uint32_t* differences, const std::uint32_t* now, const std::uint32_t* before, std::size_t count) {
    std::transform(now, now + count, before, differences,
                   [](std::uint32_t is, std::uint32_t was) { return zigzag(is - was); });
}

void gather(std::uint32_t* lane, const std::uint32_t* first, std::size_t count, std::size_t lanes) {
    with_lanes(lanes, [=](auto stride) {
        for (std::size_t row = 0; row < count; ++row) {
            lane[row] = first[row * stride];
        }
    });
}

std::size_t mask_bytes(std::size_t count) {
    return (count + 7) / 8;
}

// A bit for each of 64 bytes that is not zero.
std::uint64_t non_zero_bytes(const std::uint8_t* bytes) {
    std::uint64_t bits = 0;
#ifdef __SSE2__
    for (std::size_t first = 0; first < 64; first += 16) {
        const __m128i zeros =
            _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + first)), _mm_setzero_si128());
        bits |= std::uint64_t{static_cast<std::uint16_t>(~_mm_movemask_epi8(zeros))} << first;
    }
#else
    for (std::size_t i = 0; i < 64; ++i) {
        bits |= std::uint64_t{bytes[i] != 0} << i;
    }
#endif
    return bits;
}

// The bytes just above a small difference are small themselves. Each takes four bits; those that do not fit have 0
// there, and follow whole. `values` are followed by eight zeros.
char* write_nibbles(char* out, const std::uint8_t* values, std::size_t count) {
    const auto nibble = [](std::uint8_t value) { return value < 16 ? value : 0; };
    for (std::size_t i = 0; i < (count + 1) / 2; ++i) {
        *out++ = static_cast<char>(nibble(values[2 * i]) | nibble(values[2 * i + 1]) << 4U);
    }
    for (std::size_t first = 0; first < count; first += 8) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, values + first, 8);
        for (std::uint64_t high = eight & 0xF0F0F0F0F0F0F0F0U; high != 0;) {
            const std::uint32_t byte = lowest_bit(high) / 8;
            *out++ = static_cast<char>(values[first + byte]);
            high &= ~(std::uint64_t{0xFF} << (byte * 8));
        }
    }
    return out;
}

// `plane` is followed by zeros up to a multiple of 64 bytes, and `out` has room for the whole of it and a mask.
Mode write_plane(char*& out, const std::uint8_t* plane, std::size_t count) {
    // The low bytes of floats are noise, which the first few tell.
    if (count >= 64 && plane[0] != plane[1] && std::popcount(non_zero_bytes(plane)) > 60) {
        out = std::copy_n(plane, count, out);
        return Raw;
    }
    std::uint16_t used = 0;
    std::uint16_t large = 0;
    std::uint8_t varies = 0;
    for (std::size_t i = 0; i < count; ++i) {
        used = static_cast<std::uint16_t>(used + (plane[i] != 0 ? 1 : 0));
        large = static_cast<std::uint16_t>(large + (plane[i] >= 16 ? 1 : 0));
        varies |= static_cast<std::uint8_t>(plane[i] ^ plane[0]);
    }
    if (varies == 0) {
        *out++ = static_cast<char>(plane[0]);
        return Constant;
    }
    // A mask that saves little is not worth the time.
    if (used + mask_bytes(count) > count * 3 / 4) {
        out = std::copy_n(plane, count, out);
        return Raw;
    }
    const bool lists = std::size_t{used} * 2 < mask_bytes(count);
    const bool halves = !lists && large * 2 < used;
    *out++ = static_cast<char>(lists ? used : (halves ? masked_nibbles : masked_bytes));
    std::uint8_t values[most_rows + 8];
    std::uint8_t* next = values;
    for (std::size_t first = 0; first < count; first += 64) {
        std::uint64_t bits = non_zero_bytes(plane + first);
        if (!lists) {
            out = std::copy_n(reinterpret_cast<const char*>(&bits), std::min<std::size_t>(8, mask_bytes(count - first)),
                              out);
        }
        for (; bits != 0; bits &= bits - 1) {
            const auto row = static_cast<std::uint16_t>(first + lowest_bit(bits));
            *next++ = plane[row];
            if (lists) {
                out = std::copy_n(reinterpret_cast<const char*>(&row), 2, out);
            }
        }
    }
    std::fill_n(next, 8, 0);
    out = halves ? write_nibbles(out, values, used) : std::copy(values, next, out);
    return Sparse;
}

std::string_view take(std::string_view& in, std::size_t size) {
    if (size > in.size()) {
        throw Error{"its values end early"};
    }
    const std::string_view taken = in.substr(0, size);
    in.remove_prefix(size);
    return taken;
}

std::uint64_t mask_word(std::string_view mask, std::size_t at) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, mask.data() + at, std::min<std::size_t>(8, mask.size() - at));
    return bits;
}

std::size_t bits_before(std::string_view mask, std::size_t position) {
    std::size_t total = 0;
    for (std::size_t at = 0; at * 8 < position; at += 8) {
        const std::uint64_t bits = mask_word(mask, at);
        const std::size_t wanted = position - at * 8;
        total +=
            static_cast<std::size_t>(std::popcount(wanted >= 64 ? bits : bits & ((std::uint64_t{1} << wanted) - 1)));
    }
    return total;
}

class Plane {
public:
    Plane(std::string_view& in, unsigned modes, std::size_t byte, std::size_t count)
        : mode_(static_cast<Mode>(modes >> (byte * 2) & 3U)) {
        if (mode_ != Sparse) {
            values_ = take(in, mode_ == Raw ? count : std::size_t{mode_});
            return;
        }
        const auto codec = static_cast<std::uint8_t>(take(in, 1)[0]);
        if (codec != masked_bytes && codec != masked_nibbles) {
            positions_ = take(in, std::size_t{codec} * 2);
            values_ = take(in, codec);
            return;
        }
        mask_ = take(in, mask_bytes(count));
        const std::size_t used = bits_before(mask_, count);
        values_ = codec == masked_bytes ? take(in, used) : read_nibbles(in, used);
    }
    Plane(const Plane&) = delete;
    Plane& operator=(const Plane&) = delete;

    [[nodiscard]] std::uint8_t at(std::size_t row) const {
        if (!mask_.empty()) {
            return (static_cast<std::uint8_t>(mask_[row / 8]) >> (row % 8) & 1U) != 0 ? value(bits_before(mask_, row))
                                                                                      : 0;
        }
        for (std::size_t index = 0; index * 2 < positions_.size(); ++index) {
            if (position(index) == row) {
                return value(index);
            }
        }
        return mode_ == Zero || mode_ == Sparse ? 0 : value(mode_ == Raw ? row : 0);
    }

    void add_to(std::uint32_t* lane, std::size_t count, std::size_t shift) const {
        if (mode_ == Raw) {
            for (std::size_t row = 0; row < count; ++row) {
                lane[row] |= std::uint32_t{value(row)} << shift;
            }
        } else if (mode_ == Constant) {
            std::for_each(lane, lane + count,
                          [bits = std::uint32_t{value(0)} << shift](std::uint32_t& row) { row |= bits; });
        }
        for (std::size_t index = 0; index * 2 < positions_.size(); ++index) {
            lane[position(index) % most_rows] |= std::uint32_t{value(index)} << shift;
        }
        for (std::size_t at = 0, next = 0; at < mask_.size(); at += 8) {
            for (std::uint64_t bits = mask_word(mask_, at); bits != 0 && next < values_.size(); bits &= bits - 1) {
                lane[at * 8 + lowest_bit(bits)] |= std::uint32_t{value(next++)} << shift;
            }
        }
    }

private:
    std::string_view read_nibbles(std::string_view& in, std::size_t count) {
        const std::string_view pairs = take(in, (count + 1) / 2);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            widened_[2 * i] = static_cast<char>(pairs[i] & 15);
            widened_[2 * i + 1] = static_cast<char>(static_cast<std::uint8_t>(pairs[i]) >> 4U);
        }
        const std::string_view values{widened_, count};
        for (std::size_t at = values.find('\0'); at != std::string_view::npos; at = values.find('\0', at + 1)) {
            widened_[at] = take(in, 1)[0];
        }
        return values;
    }

    [[nodiscard]] std::uint8_t value(std::size_t index) const { return static_cast<std::uint8_t>(values_[index]); }

    [[nodiscard]] std::size_t position(std::size_t index) const {
        std::uint16_t row = 0;
        std::memcpy(&row, positions_.data() + index * 2, 2);
        return row;
    }

    Mode mode_;
    std::string_view positions_;
    std::string_view mask_;
    std::string_view values_;
    char widened_[most_rows];
};

void encode_planes(std::string& out, const std::uint32_t* rows, const std::uint32_t* before, std::size_t count,
                   std::size_t lanes) {
    std::uint32_t lane[most_rows];
    std::uint8_t plane[most_rows + 64];
    char coded[1 + 4 * most_rows + 8];
    std::fill_n(plane + count, 64, 0);
    // Narrow rows are subtracted as they lie, which leaves half as much to gather.
    std::uint32_t differences[most_rows * 4];
    if (before != nullptr && lanes <= 4) {
        subtract(differences, rows, std::exchange(before, nullptr), count * lanes);
        rows = differences;
    }
    for (std::size_t index = 0; index < lanes; ++index) {
        gather(lane, rows + index, count, lanes);
        if (before != nullptr) {
            std::uint32_t old[most_rows];
            gather(old, before + index, count, lanes);
            subtract(lane, lane, old, count);
        }
        std::uint32_t used = 0;
        for (std::size_t row = 0; row < count; ++row) {
            used |= lane[row];
        }
        unsigned modes = 0;
        char* end = coded + 1;
        for (unsigned byte = 0; byte < 4; ++byte) {
            if ((used >> (byte * 8) & 0xFFU) != 0) {
                std::transform(lane, lane + count, plane,
                               [byte](std::uint32_t value) { return static_cast<std::uint8_t>(value >> (byte * 8)); });
                modes |= unsigned{write_plane(end, plane, count)} << (byte * 2);
            }
        }
        coded[0] = static_cast<char>(modes);
        out.append(coded, end);
    }
}

void decode_planes(std::string_view in, std::uint32_t* rows, std::size_t count, std::size_t lanes, PlaneUse use) {
    std::uint32_t lane[most_rows];
    for (std::size_t index = 0; index < lanes; ++index) {
        const auto modes = static_cast<std::uint8_t>(take(in, 1)[0]);
        if (modes == 0 && use != PlaneUse::Set) {
            continue;
        }
        std::fill_n(lane, count, 0);
        for (std::size_t byte = 0; byte < 4; ++byte) {
            Plane{in, modes, byte, count}.add_to(lane, count, byte * 8);
        }
        std::transform(lane, lane + count, lane, [use](std::uint32_t read) { return apply(0, read, use); });
        for (std::size_t row = 0; row < count; ++row) {
            rows[row * lanes + index] = lane[row] + (use == PlaneUse::Set ? 0 : rows[row * lanes + index]);
        }
    }
    if (!in.empty()) {
        throw Error{"its values have bytes left over"};
    }
}

} // namespace

void write_planes(std::string& out, const std::uint32_t* rows, const std::uint32_t* before, std::size_t count,
                  std::size_t lanes) {
    Widest<encode_planes>::call(out, rows, before, count, lanes);
}

void read_planes(std::string_view in, std::uint32_t* rows, std::size_t count, std::size_t lanes, PlaneUse use) {
    Widest<decode_planes>::call(in, rows, count, lanes, use);
}

void read_plane_row(std::string_view in, std::uint32_t* row, std::size_t index, std::size_t count, std::size_t lanes,
                    PlaneUse use) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const auto modes = static_cast<std::uint8_t>(take(in, 1)[0]);
        std::uint32_t read = 0;
        for (std::size_t byte = 0; byte < 4; ++byte) {
            read |= std::uint32_t{Plane{in, modes, byte, count}.at(index)} << (byte * 8);
        }
        row[lane] = apply(row[lane], read, use);
    }
}

} // namespace oecs::detail
