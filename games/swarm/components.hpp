#pragma once

// What steering works on. The game shares this header with its script.

#include <oecs/script.hpp>

namespace swarm {

/// The swarm keeps to about this much of the plane, from (0, 0).
inline constexpr float arena_width = 1600;
inline constexpr float arena_height = 900;

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

/// In units a second.
struct Velocity {
    float x = 0, y = 0;
};
OECS_COMPONENT(Velocity, x, y);

/// Where an entity is heading: a follower for its leader, a leader for a waypoint.
struct Goal {
    float x = 0, y = 0;
};
OECS_COMPONENT(Goal, x, y);

/// What makes one entity fly unlike the next.
struct Temper {
    /// Scales its speed.
    float pace = 1;
    /// From 0 to 1: how far it lets itself be carried from its goal.
    float daring = 0;
};
OECS_COMPONENT(Temper, pace, daring);

} // namespace swarm
