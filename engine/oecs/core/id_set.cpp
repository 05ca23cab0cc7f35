#include <oecs/core/id_set.hpp>

#include <algorithm>
#include <bit>

namespace oecs {

namespace {

// The bits from that of `position` upwards.
std::uint64_t from(std::uint32_t position) {
    return ~(IdSet::bit(position) - 1);
}

} // namespace

std::size_t IdSet::count() const {
    std::size_t total = 0;
    for_each_word([&](std::uint32_t, std::uint64_t bits) { total += static_cast<std::size_t>(std::popcount(bits)); });
    return total;
}

void IdSet::clear() {
    for_each_word([&](std::uint32_t index, std::uint64_t) { words_[index] = 0; });
    std::ranges::fill(summary_, 0);
}

std::uint32_t IdSet::next(std::uint32_t id) const {
    if (const std::uint64_t bits = word(id / 64) & from(id); bits != 0) {
        return id / 64 * 64 + detail::lowest_bit(bits);
    }
    const std::uint32_t index = next_word(id / 64 + 1);
    return index == none ? none : index * 64 + detail::lowest_bit(words_[index]);
}

std::uint32_t IdSet::next_word(std::uint32_t index) const {
    std::uint64_t wanted = from(index);
    for (std::uint32_t group = index / 64; group < summary_.size(); ++group) {
        if (const std::uint64_t bits = summary_[group] & wanted; bits != 0) {
            return group * 64 + detail::lowest_bit(bits);
        }
        wanted = ~std::uint64_t{0};
    }
    return none;
}

void IdSet::grow(std::uint32_t index) {
    summary_.resize(index / 64 + 1);
    words_.resize(std::size_t{index} / 16 * 16 + 16);
}

} // namespace oecs
