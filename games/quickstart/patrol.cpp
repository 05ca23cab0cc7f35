// A stateful system, an archetype chain, and a system that is run directly along a ring of links.

#include <oecs/oecs.hpp>

#include <iostream>
#include <unordered_set>

using oecs::Entity;

// A Tower is a Post, and a Post is a Waypoint: see register_component below.
struct Waypoint {
    Entity next;
    int visits = 0;
};
OECS_COMPONENT(Waypoint, next, visits);

struct Post {
    int guards = 2;
};
OECS_COMPONENT(Post, guards);

struct Tower {
    float height = 12;
};
OECS_COMPONENT(Tower, height);

/// Its listed fields are saved with the world and shown in the inspector.
struct PayGuards {
    int paid = 0;

    void run(oecs::World& world) {
        world.for_each<const Post>([&](const Post& post) { paid += post.guards; });
    }
};
OECS_SYSTEM(PayGuards, paid);

/// Takes an argument of its own, so it is run directly instead of in every tick.
struct Patrol {
    int steps = 0;

    void run(oecs::World& world, Entity start) {
        // The links may be broken, or lead into a ring that `start` is not part of.
        std::unordered_set<Entity> seen;
        for (Entity at = start; world.has<Waypoint>(at) && seen.insert(at).second; at = world.read<Waypoint>(at).next) {
            world.patch<Waypoint>(at, [](Waypoint& waypoint) { ++waypoint.visits; });
            std::cout << "step " << ++steps << ": " << world.read<oecs::Name>(at).text << '\n';
        }
    }
};
OECS_SYSTEM(Patrol, steps);

int main() {
    oecs::World world;
    world.register_component<Post, Waypoint>();
    world.register_component<Tower, Post>();

    const Entity well = world.create<Waypoint>();
    const Entity gate = world.create<Post>();
    const Entity keep = world.create<Tower>(); // has a Tower, a Post and a Waypoint
    world.add(well, oecs::Name{"well"});
    world.add(gate, oecs::Name{"gate"});
    world.add(keep, oecs::Name{"keep"});
    world.set(well, Waypoint{.next = gate});
    world.set(gate, Waypoint{.next = keep});
    world.set(keep, Waypoint{.next = well});

    oecs::SystemGroup systems{world};
    systems.run(Patrol{}, gate);

    const PayGuards& wages = systems.add<PayGuards>();
    systems.run_logical();
    const std::string saved = oecs::save_to_bytes(world);
    systems.run_logical();
    std::cout << "paid after two ticks: " << wages.paid << '\n';
    oecs::load_from_bytes(world, saved);
    std::cout << "paid after the load: " << wages.paid << '\n';
}
