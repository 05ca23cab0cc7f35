// Outpost as a program with a loop and a window of its own. docs/game-loop.md explains it.

#include "screen.hpp"

#include "../outpost.hpp"

#include <oecs/remote/agent.hpp>

#include <SDL.h>

#include <chrono>
#include <iostream>
#include <thread>

namespace outpost {

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<float>;

/// After a longer frame than this, the game falls behind the clock rather than trying to catch up.
constexpr float longest_frame = 0.1F;

/// The player's orders are commands, which a recording keeps. They are private to the module, so this one goes by name.
void rally(World& world, glm::vec2 place) {
    oecs::Value command{world.schema().type(world.type_id("Rally"))};
    command.ref().field("at").assign(oecs::ValueView::of(place));
    world.commands().enqueue(std::move(command));
}

/// Returns false once the window has been closed.
bool read_input(World& world, oecs::Agent& agent, const Screen& screen) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) {
            return false;
        }
        if (event.type != SDL_MOUSEBUTTONDOWN) {
            continue;
        }
        const glm::vec2 place = screen.place_at(event.button.x, event.button.y);
        if (event.button.button == SDL_BUTTON_LEFT) {
            agent.select(Screen::thing_at(agent.shown_world(), place));
        } else if (event.button.button == SDL_BUTTON_RIGHT && !agent.shows_past()) {
            rally(world, place);
        }
    }
    return true;
}

void draw(const oecs::Agent& agent, Screen& screen) {
    const World& world = agent.shown_world();
    screen.draw_island(world);
    screen.draw_shapes(agent.shown_shapes());
    screen.draw_selection(world, agent.selected());
    const char* const state = agent.shows_past() ? ", past" : agent.is_paused() ? ", paused" : "";
    screen.show("Outpost: tick " + std::to_string(world.tick()) + state, agent.shows_past());
}

void play(const std::filesystem::path& recording) {
    Screen screen;
    oecs::GameInstance game{"outpost", /*seed=*/1};
    oecs::Agent agent{game.world(), game.systems(), "outpost", {.file = recording}};

    bool is_open = true;
    oecs::SystemGroup frame{game.world(), "frame"};
    frame.set_presents(true);
    frame.add("input", [&](World& world) { is_open = read_input(world, agent, screen); });
    frame.add("draw", [&] { draw(agent, screen); });
    agent.add(frame);

    float owed = 0;
    for (Clock::time_point start = Clock::now(); is_open;) {
        const Clock::time_point last_start = std::exchange(start, Clock::now());
        const float elapsed = Seconds{start - last_start}.count();
        agent.poll();
        for (owed += std::min(elapsed, longest_frame); owed >= step; owed -= step) {
            game.systems().run_timed(step);
        }
        frame.run_timed(elapsed);
        std::this_thread::sleep_for(Seconds{step} - (Clock::now() - start));
    }
}

} // namespace

} // namespace outpost

int main(int count, char** arguments) {
    if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
        std::cerr << "Usage: outpost_play [RECORDING]\n"
                     "Plays Outpost in a window, and records the run if a file is named.\n"
                     "A click selects, and a right click moves the guards' banner.\n";
        return 2;
    }
    int status = 0;
    try {
        outpost::play(count == 2 ? arguments[1] : "");
    } catch (const oecs::Error& error) {
        std::cerr << "outpost_play: " << error.what() << '\n';
        status = 1;
    }
    SDL_Quit();
    return status;
}
