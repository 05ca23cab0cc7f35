#pragma once

// One type of each kind, for the engine's tests.

#include <support/checks.hpp>

namespace sample {

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

struct Velocity {
    float x = 0, y = 0;
};
OECS_COMPONENT(Velocity, x, y);

struct Health {
    int points = 100;
};
OECS_COMPONENT(Health, points);

struct Frozen {};
OECS_COMPONENT(Frozen);

struct Follows {
    oecs::Entity source{}, target{};
    float gap = 0;
};
OECS_RELATIONSHIP(Follows, gap);

struct ChildOf {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(ChildOf, OECS_OPTIONS(.destroy_with_target = true));

struct Planner {
    int goal = 0;
    oecs::Entity subject{};
};
OECS_MANAGED(Planner, goal, subject);

struct Hurt {
    oecs::Entity who{};
    int points = 1;
    void execute(oecs::World& world) const {
        world.patch<Health>(who, [&](Health& health) { health.points -= points; });
    }
};
OECS_COMMAND(Hurt, who, points);

struct Noise {
    int level = 0;
};
OECS_EVENT(Noise, level);

/// A new entity with these components.
template <class... T> oecs::Entity spawn(oecs::World& world, T... components) {
    const oecs::Entity entity = world.create();
    (world.add(entity, std::move(components)), ...);
    return entity;
}

} // namespace sample
