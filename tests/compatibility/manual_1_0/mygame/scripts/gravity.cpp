// A script. It is built into the game, and while the inspector is open, saving it changes the running game at once.

#include "../components.hpp"

#include <oecs/script.hpp>

namespace mygame {

/// A behaviour: a component whose `tick` runs for each entity that has it and a Velocity.
struct Gravity {
    float strength = 30;

    // Try -= here.
    void tick(Velocity& velocity, oecs::Tick now) const { velocity.y += strength * now.delta_time; }
};
OECS_BEHAVIOUR(Gravity, strength);

} // namespace mygame
