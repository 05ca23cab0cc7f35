#pragma once

// What a recording calls the values of each enum, in their order.

#include <oecs/types/error.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace oecs::detail {

inline constexpr auto step_kinds =
    std::to_array<std::string_view>({"outside", "edit", "system", "command", "subscriber", "load", "call", "tick_end"});
inline constexpr auto call_kinds = std::to_array<std::string_view>({"tick", "step", "drain", "post"});
inline constexpr auto writer_kinds =
    std::to_array<std::string_view>({"outside", "system", "command", "subscriber", "edit"});
inline constexpr auto change_kinds =
    std::to_array<std::string_view>({"created", "destroyed", "added", "removed", "modified"});
/// What a group of modifications is called if it holds patches.
inline constexpr std::string_view patched_kind = "patched";
inline constexpr auto kept_finding_kinds = std::to_array<std::string_view>({"forgotten_mark", "nan"});

template <class Names, class Enum> std::string_view name_of(const Names& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

template <class Enum, class Names> Enum value_of(const Names& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw Error{'"' + std::string{name.substr(0, 64)} + "\" is no kind that this version knows"};
    }
    return static_cast<Enum>(found - names.begin());
}

} // namespace oecs::detail
