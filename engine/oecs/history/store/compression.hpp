#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace oecs::detail {

/// Appends bytes as one zstd frame. It appends them as they are if that is no longer, or if this build has no zstd.
void append_compressed(std::string& out, std::string_view bytes);

/// Returns the `size` bytes of which `append_compressed` has made these. Throws if they are not that. Memory is taken
/// only as bytes come out, whatever `size` says.
[[nodiscard]] std::string decompressed(std::string stored, std::uint64_t size);

} // namespace oecs::detail
