#include <oecs/core/change.hpp>

#include <bit>

namespace oecs {

std::size_t Batch<Change>::size() const {
    std::size_t count = 0;
    for (const ChangeRun& run : runs_) {
        const std::uint64_t bits = run.bits();
        count += (bits & (bits - 1)) == 0 ? 1 : static_cast<std::size_t>(std::popcount(bits));
    }
    return count;
}

} // namespace oecs
