#pragma once

// All the state of the game. The line after each type lets oecs save, show, edit and record it.

#include <oecs/types/describe.hpp>

namespace mygame {

/// Each coordinate runs from 0 to this, and y grows downwards.
inline constexpr float arena_size = 100;

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

/// Per second.
struct Velocity {
    float x = 0, y = 0;
};
OECS_COMPONENT(Velocity, x, y);

/// A singleton.
struct Score {
    int bounces = 0;
};
OECS_COMPONENT(Score, bounces);

} // namespace mygame
