#include <oecs/core/change.hpp>

#include <algorithm>
#include <bit>

namespace oecs {

void Batch<Change>::grow() {
    runs_.resize(std::max<std::size_t>(runs_.size() + std::min<std::size_t>(runs_.size(), 1024), 4));
}

void Batch<Change>::push_back(const ChangeRun& run) {
    if (const std::uint64_t bits = run.bits(); bits != 0) {
        append(run);
        seal();
        size_ += (bits & (bits - 1)) == 0 ? 1 : static_cast<std::size_t>(std::popcount(bits));
    }
}

} // namespace oecs
