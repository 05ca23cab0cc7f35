// The game's own program. Its window, input and sound belong in the group `frame`.

#include "components.hpp"

#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

/// Stands in for a renderer. It prints a line once a second, and whenever the inspector shows something new.
class Screen {
public:
    void draw(const oecs::Agent& agent) {
        // While the inspector shows the past, this is the world of that moment.
        const oecs::World& world = agent.shown_world();
        std::string line = "tick " + std::to_string(world.tick()) + (agent.shows_past() ? " (past)" : "") +
                           ", bounces: " + std::to_string(world.read_singleton<mygame::Score>().bounces);
        // The game shares its selection with the inspector. On a click, call agent.select(entity).
        if (const auto* ball = world.try_read<mygame::Position>(agent.selected())) {
            line += ", selected ball at " + std::to_string(ball->x) + ", " + std::to_string(ball->y);
        }
        if (line != last_line_ && (agent.is_paused() || world.tick() % 60 == 0)) {
            std::cout << (last_line_ = line) << std::endl;
        }
    }

private:
    std::string last_line_;
};

int main(int count, char** arguments) try {
    const std::uint64_t last_tick = count >= 2 ? std::strtoull(arguments[1], nullptr, 10) : UINT64_MAX;
    const char* const recording = count == 3 ? arguments[2] : "run.oecsrec";
    if (count > 3 || last_tick == 0) {
        std::cerr << "Usage: mygame_play [TICKS [RECORDING]]\n"
                     "Plays that many ticks, or until Ctrl+C, and records them to that file or to run.oecsrec.\n";
        return 2;
    }

    oecs::GameInstance game{"mygame", /*seed=*/1};
    oecs::World& world = game.world();
    // This records the run, and lets `oecs-inspector --attach mygame` look in. A shipped game can do without it.
    oecs::Agent agent{world, game.systems(), "mygame", {.file = recording}};

    // A group that only presents goes on while the game is paused, and a replay does not need it.
    Screen screen;
    oecs::SystemGroup frame{world, "frame"};
    frame.set_presents(true);
    frame.add("draw", [&] { screen.draw(agent); });
    agent.add(frame);

    constexpr std::chrono::duration<float> step{1.0F / 60};
    while (world.tick() < last_tick) {
        agent.poll();
        // While the inspector has paused the game, this does nothing.
        game.systems().run_timed(step.count());
        frame.run_timed(step.count());
        std::this_thread::sleep_for(step);
    }
} catch (const oecs::Error& error) {
    std::cerr << "mygame_play: " << error.what() << '\n';
    return 1;
}
