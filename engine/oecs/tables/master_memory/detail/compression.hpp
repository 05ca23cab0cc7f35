#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace oecs::detail {

/// A MessagePack value that MessagePack-CSharp may have compressed: as extension 99, one LZ4 block, or as an array of
/// extension 98 and several.
class ExpandedPack {
public:
    /// Throws Error if it is damaged, or if expanding it would take `used_bytes` past `max_bytes`.
    /// `bytes` must outlive it.
    ExpandedPack(std::string_view bytes, std::uint64_t used_bytes, std::uint64_t max_bytes);

    /// Returns the value as plain MessagePack.
    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    [[nodiscard]] bool was_compressed() const { return expanded_ != nullptr; }

private:
    std::unique_ptr<char[]> expanded_;
    std::string_view bytes_;
};

} // namespace oecs::detail
