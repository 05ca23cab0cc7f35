#include <oecs/oecs.hpp>

#include <unistd.h>

struct Brain {
    int goal = 0;
};
OECS_MANAGED(Brain, goal);

struct Health {
    int value = 0;
};
OECS_COMPONENT(Health, value);

void looks_up(oecs::ReadOnlyLookup<Brain> /*brains*/) {} // <- ENG0005

void thinks(oecs::World& world, oecs::Entity e, oecs::Tick /*now*/) {
    world.get<Health>(e).value = 1;
    (void)world.has<Brain>(e);                                // <- ENG0005
    world.get<Brain>(e)->goal = 1;                            // <- ENG0005
    world.for_each<Health, const Brain>([](auto&, auto&) {}); // <- ENG0005
    world.remove<Brain>(e);                                   // NOLINT(ENG0005)
    usleep(1);                                                // <- ENG0003
}

void populate(oecs::World& world) {
    world.add<Brain>(world.create());
}
