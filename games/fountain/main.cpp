// A game with its own main and loop, to attach to:
//
//     build/examples/fountain &
//     build/bin/oecs-inspector --attach fountain

#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>

#include <csignal>
#include <cstdio>
#include <thread>

namespace fountain {

/// As on a screen, y grows downwards.
struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

struct Velocity {
    float x = 0, y = 0;
};
OECS_COMPONENT(Velocity, x, y);

struct Nozzle {
    int drops_per_tick = 4;
    float speed = 12;
    float spread = 2;
};
OECS_COMPONENT(Nozzle, drops_per_tick, speed, spread);

struct Weather {
    float gravity = 9.8F;
    float wind = 0;
};
OECS_COMPONENT(Weather, gravity, wind);

struct Gust {
    float push = 5;

    void execute(oecs::World& world) const {
        for (auto [drop, velocity] : world.select<Velocity>()) {
            velocity.x += push;
            world.mark_modified<Velocity>(drop);
        }
    }
};
OECS_COMMAND(Gust, push);

struct Fall {
    void tick(Position& position, Velocity& velocity, oecs::Singleton<const Weather> weather, oecs::Tick now) const {
        velocity.x += weather->wind * now.delta_time;
        velocity.y += weather->gravity * now.delta_time;
        position.x += velocity.x * now.delta_time;
        position.y += velocity.y * now.delta_time;
    }
};
OECS_BEHAVIOUR(Fall);

void spray(oecs::World& world) {
    const Nozzle nozzle = world.read_singleton<Nozzle>();
    for (int i = 0; i < nozzle.drops_per_tick; ++i) {
        oecs::Random& random = world.get_singleton<oecs::Random>();
        const Velocity start{random.between(-nozzle.spread, nozzle.spread), -nozzle.speed * random.between(0.9F, 1.0F)};
        world.add(world.create<Position, Fall>(), start);
    }
}

void splash(oecs::World& world) {
    world.for_each<const Position>([&](oecs::Entity drop, const Position& position) {
        if (position.y > 0) {
            world.destroy(drop);
        }
    });
}

} // namespace fountain

namespace {

volatile std::sig_atomic_t quits = 0;

void play() {
    constexpr std::chrono::microseconds frame{16'667};
    oecs::World world;
    world.register_type(oecs::type_of<fountain::Gust>());
    world.set_singleton(fountain::Nozzle{});
    world.set_singleton(fountain::Weather{});
    world.set_singleton(oecs::Random{1});
    oecs::SystemGroup systems{world};
    systems.add("spray", fountain::spray);
    systems.add<fountain::Fall>();
    systems.add("splash", fountain::splash);

    oecs::Agent agent{world, systems, "fountain", {.history_bytes = std::size_t{16} << 20U}};
    std::printf("Attach with: oecs-inspector --attach fountain\n");
    std::fflush(stdout);
    while (quits == 0) {
        const auto next_frame = std::chrono::steady_clock::now() + frame;
        agent.poll();
        systems.run_timed(std::chrono::duration<float>{frame}.count());
        std::this_thread::sleep_until(next_frame);
    }
}

} // namespace

int main() {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { quits = 1; });
    }
    try {
        play();
    } catch (const oecs::Error& error) {
        std::fprintf(stderr, "fountain: %s\n", error.what());
        return 1;
    }
}
