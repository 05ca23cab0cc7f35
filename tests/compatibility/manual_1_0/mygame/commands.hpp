#pragma once

// All that a player can do. A command can be enqueued by code, sent by the view, or typed in the inspector's console.

#include "components.hpp"

#include <oecs/oecs.hpp>

namespace mygame {

/// Throws a ball from this place, in a random direction.
struct AddBall {
    float x = arena_size / 2, y = arena_size / 2;

    void execute(oecs::World& world) const {
        if (!(x >= 0 && x <= arena_size && y >= 0 && y <= arena_size)) {
            throw oecs::Error{"that place is outside the arena"};
        }
        auto& random = world.get_singleton<oecs::Random>();
        const oecs::Entity ball = world.create();
        world.add(ball, oecs::Name{"Ball"});
        world.add(ball, Position{x, y});
        world.add(ball, Velocity{random.between(-40, 40), random.between(-40, 40)});
        // By name, so that its script is free to change its fields.
        world.add(ball, world.type_id("Gravity"));
    }
};
OECS_COMMAND(AddBall, x, y);

} // namespace mygame
