#pragma once

#include <oecs/types/description.hpp>

namespace oecs::detail {

/// Holds one value or none.
constexpr bool is_wrapper(Kind kind) {
    return kind == Kind::Optional || kind == Kind::Managed;
}

/// Holds values by position.
constexpr bool is_sequence(Kind kind) {
    return kind == Kind::Array || kind == Kind::List;
}

} // namespace oecs::detail
