// The game's own program. Its window, input and sound belong in this loop.

#include "components.hpp"

#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

int main(int count, char** arguments) {
    const std::uint64_t last_tick = count == 2 ? std::strtoull(arguments[1], nullptr, 10) : UINT64_MAX;
    if (count > 2 || last_tick == 0) {
        std::cerr << "Usage: mygame_play [TICKS]\nPlays that many ticks, or until Ctrl+C.\n";
        return 2;
    }

    oecs::GameInstance game{"mygame", /*seed=*/1};
    oecs::World& world = game.world();
    // With poll() below, this lets `oecs-inspector --attach mygame` look in. A shipped game can do without both.
    oecs::Agent agent{world, game.systems(), "mygame"};

    constexpr std::chrono::duration<float> frame{1.0F / 60};
    while (world.tick() < last_tick) {
        agent.poll();
        // While the inspector has paused the game, no tick runs.
        if (game.systems().run_timed(frame.count()) && world.tick() % 60 == 0) {
            const int bounces = world.read_singleton<mygame::Score>().bounces;
            std::cout << "tick " << world.tick() << ", bounces: " << bounces << std::endl;
        }
        std::this_thread::sleep_for(frame);
    }
}
