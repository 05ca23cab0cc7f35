#pragma once

#include <oecs/types/internal/traits.hpp>

namespace oecs {

/// A timed tick lets game time pass; a logical one only lets the rules take a turn.
enum class TickType : uint8_t { Timed, Logical };

/// What a system is told about the tick that it runs in.
struct Tick {
    TickType type = TickType::Logical;
    /// The seconds of game time that pass in this tick, which are 0 in a logical one.
    float delta_time = 0;
    /// What `World::tick()` will be when this tick has ended. The first is 1.
    uint64_t number = 0;

    friend constexpr bool operator==(const Tick&, const Tick&) = default;
};

/// Systems run phase by phase, and in registration order within one.
enum class Phase : uint8_t { PreUpdate, Update, PostUpdate };

} // namespace oecs
