#include <oecs/io/checksum.hpp>

#include <oecs/io/avx2.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace oecs::detail {

std::uint64_t checksum(std::string_view bytes) {
    if constexpr (avx2::is_built) {
        if (has_wide_vectors) {
            return avx2::checksum(bytes.data(), bytes.size());
        }
    }
    return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace oecs::detail
