#pragma once

// The mirror of a game on another ECS holds each of the game's pointers as text of a fixed size.

#include <oecs/schema/value.hpp>

namespace oecs::detail {

[[nodiscard]] inline bool may_hold_address(const Type& type) {
    return type.kind() == Kind::Chars && type.size() == sizeof "0x0123456789abcdef";
}

[[nodiscard]] inline bool is_address(const ValueView& value) {
    return may_hold_address(value.type()) && (value.as_text() == "null" || value.as_text().starts_with("0x"));
}

} // namespace oecs::detail
