#pragma once

#include <cstdint>
#include <string_view>

namespace oecs::detail {

/// XXH3, 64 bits, with no seed: the checksum of every file format.
[[nodiscard]] std::uint64_t checksum(std::string_view bytes);

} // namespace oecs::detail
