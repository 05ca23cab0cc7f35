#include "commands.hpp"

#include <algorithm>

namespace mygame {

/// Returns whether a wall was hit.
static bool advance(float& position, float& velocity, float seconds) {
    const float wanted = position + velocity * seconds;
    position = std::clamp(wanted, 0.0F, arena_size);
    if (position == wanted) {
        return false;
    }
    velocity = -velocity;
    return true;
}

static void move_balls(oecs::World& world, oecs::Tick tick) {
    world.for_each<Position, Velocity>([&](oecs::Entity ball, Position& position, Velocity& velocity) {
        const bool hit_side = advance(position.x, velocity.x, tick.delta_time);
        const bool hit_end = advance(position.y, velocity.y, tick.delta_time);
        // Observers, the view among them, hear of a write through a reference once it is marked.
        world.mark_modified<Position>(ball);
        if (hit_side || hit_end) {
            world.mark_modified<Velocity>(ball);
            ++world.get_singleton<Score>().bounces;
        }
    });
}

/// The inspector, the executable and the test all start from this class.
class Game : public oecs::Game {
public:
    [[nodiscard]] std::string description() const override { return "Balls that bounce in a box"; }

    void add_systems(oecs::SystemGroup& systems) override { systems.add("MoveBalls", move_balls); }

    void populate(oecs::World& world, std::uint64_t seed) override {
        // With its random numbers in the world, a saved or rewound game goes on as it would have.
        world.set_singleton(oecs::Random{seed});
        world.set_singleton(Score{});
        for (const float x : {25.0F, 50.0F, 75.0F}) {
            AddBall{.x = x}.execute(world);
        }
    }
};
OECS_GAME(Game, "mygame");

} // namespace mygame
