// `moths` plays in real time until it is ended. `moths TICKS FILE` plays that many ticks at once, and records them.

#include "moths.hpp"

#include <oecs/entt.hpp>

#include <cstdio>
#include <cstdlib>
#include <thread>

int main(int count, char** arguments) {
    using namespace moths;
    constexpr float step = 1.0F / 60;
    constexpr int most_moths = 40;
    const int ticks = count == 3 ? std::atoi(arguments[1]) : 0;
    if (count != 1 && ticks <= 0) {
        std::fputs("usage: moths [TICKS FILE]\n", stderr);
        return 2;
    }

    entt::registry registry;
    Tally tally;
    light_lanterns(registry);

    oecs::EnttOptions options;
    options.file = ticks > 0 ? arguments[2] : "";
    options.can_resume = true;
    oecs::EnttDebugger debugger{registry, "moths", options};
    debugger.watch("Tally", tally);
    debugger.on_edit([](const oecs::foreign::Edit& edit) {
        const bool takes_place =
            edit.action == oecs::foreign::Edit::Action::Remove && edit.component == "moths::Position";
        return takes_place ? "everything has to be somewhere" : "";
    });

    const Night& night = registry.ctx().get<Night>();
    while (ticks == 0 || night.tick < ticks) {
        if (auto tick = debugger.tick(step)) {
            pass_time(registry);
            burn_oil(registry);
            if (night.tick % 20 == 1 && tally.hatched - tally.eaten < most_moths) {
                hatch(registry, tally);
            }
            seek_light(registry);
            hunt(registry, tally);
            fly(registry, step);
        }
        // A game with a window would draw here, paused or not.
        if (ticks == 0 || debugger.is_paused()) {
            std::this_thread::sleep_for(std::chrono::duration<float>{step});
        }
    }
    std::printf("%d moths hatched, and the bat ate %d\n", tally.hatched, tally.eaten);
}
