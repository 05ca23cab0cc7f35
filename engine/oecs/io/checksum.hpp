#pragma once

#include <cstdint>
#include <string_view>

namespace oecs::detail {

/// Returns the checksum that every file format uses: XXH3, 64 bits, with no seed.
[[nodiscard]] std::uint64_t checksum(std::string_view bytes);

} // namespace oecs::detail
