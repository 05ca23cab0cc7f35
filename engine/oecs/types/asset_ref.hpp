#pragma once

#include <oecs/types/error.hpp>
#include <oecs/types/fixed_string.hpp>

namespace oecs {

namespace detail {
using AssetName = FixedString<128>;
}

/// The name of an asset of type T. Unlike a pointer, it means the same after a save, a load or a reload; turning it
/// into the asset is the game's job. T may be incomplete.
template <class T> class AssetRef {
public:
    /// The default reference names no asset.
    constexpr AssetRef() = default;

    /// Throws if `name` is longer than 127 bytes, because a cut name would be that of another asset.
    constexpr explicit AssetRef(const char* name) {
        if (!name_.append(name)) {
            throw Error{"AssetRef: the name is longer than the limit of 127 bytes"};
        }
    }

    /// If the reference names no asset, its name is empty and it is false.
    [[nodiscard]] constexpr const char* name() const { return name_.c_str(); }
    constexpr explicit operator bool() const { return !name_.empty(); }

    /// References compare as their names do.
    friend constexpr bool operator==(const AssetRef&, const AssetRef&) = default;
    friend constexpr bool operator<(const AssetRef& a, const AssetRef& b) { return a.name_ < b.name_; }

private:
    detail::AssetName name_;
};

} // namespace oecs
