// A game needs no window to be tested. Any test framework can take the place of check().

#include "commands.hpp"

#include <iostream>

namespace mygame {

static int failures = 0;

static void check(bool holds, const char* rule) {
    std::cout << (holds ? "ok      " : "FAILED  ") << rule << '\n';
    failures += holds ? 0 : 1;
}

static void test_adding() {
    oecs::GameInstance game{"mygame", /*seed=*/1};
    oecs::World& world = game.world();
    const oecs::Query balls = world.query().with<Position, Velocity>().build();
    const std::size_t before = world.count(balls);

    world.commands().enqueue(AddBall{.x = 10, .y = 20});
    world.commands().enqueue(AddBall{.x = -10, .y = 20});
    world.execute_commands();
    check(world.count(balls) == before + 1, "a ball is added inside the arena");
    check(world.commands().errors().size() == 1, "a ball outside the arena is refused");
}

static void test_bouncing() {
    oecs::GameInstance game{"mygame", /*seed=*/1};
    oecs::World& world = game.world();
    const oecs::Entity ball = world.create();
    world.add(ball, Position{.x = 1, .y = 50});
    world.add(ball, Velocity{.x = -20, .y = 0});

    game.systems().run_timed(0.1F);
    check(world.read<Velocity>(ball).x == 20, "a wall turns a ball round");
    check(world.read_singleton<Score>().bounces == 1, "a bounce is counted");
}

} // namespace mygame

int main() {
    mygame::test_adding();
    mygame::test_bouncing();
    return mygame::failures == 0 ? 0 : 1;
}
