#pragma once

#include <oecs/types/description.hpp>

namespace oecs::detail {

/// Whether a value of this kind holds one value or none.
constexpr bool is_wrapper(Kind kind) {
    return kind == Kind::Optional || kind == Kind::Managed;
}

/// Whether a value of this kind holds values by position.
constexpr bool is_sequence(Kind kind) {
    return kind == Kind::Array || kind == Kind::List;
}

/// Whether a type of this kind has a name of its own, and so a definition in a file.
constexpr bool is_named(Kind kind) {
    return kind == Kind::Struct || kind == Kind::Enum || kind == Kind::Managed || kind == Kind::Variant;
}

} // namespace oecs::detail
