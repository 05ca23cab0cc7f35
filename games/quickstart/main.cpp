#include <oecs/oecs.hpp>

#include <iostream>

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y); // described once: now it can be saved, shown and edited

struct Mover {
    float speed = 0;
    void tick(Position& position, oecs::Tick now) const { position.x += speed * now.delta_time; }
};
OECS_BEHAVIOUR(Mover, speed); // a component, and the system that calls its tick

struct Jump {
    oecs::Entity who;
    void execute(oecs::World& world) const {
        world.patch<Position>(who, [](Position& position) { position.y += 1; });
    }
};
OECS_COMMAND(Jump, who);

int main() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add<Mover>();

    const oecs::Entity hero = world.create<Position>();
    world.add(hero, Mover{.speed = 4});

    const oecs::Subscription watch = world.observe_component<Position>().subscribe([&](const oecs::Change& change) {
        const Position& position = world.read<Position>(change.entity);
        std::cout << to_string(change.entity) << " is at " << position.x << ", " << position.y << '\n';
    });

    systems.run_timed(0.5F);
    oecs::save(world, "hero.oecs");

    world.commands().enqueue(Jump{hero});
    systems.run_timed(0.5F);
    oecs::load(world, "hero.oecs");
}
