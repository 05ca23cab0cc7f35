// How the swarm flies. This is a script: save it while the inspector runs the swarm. No other source names this type,
// so its fields can change as well as its tick.

#include "../components.hpp"

#include <oecs/script.hpp>

namespace swarm {

namespace {

/// Close to sin(2 pi turns), and unlike a sine it is vectorised.
float wave(float turns) {
    constexpr float rounder = 0x1.8p23F; // a float this large has no fraction
    const float phase = turns - ((turns + rounder) - rounder);
    return 16 * phase * (0.5F - oecs::math::abs(phase));
}

/// Eddies of two sizes. Neither part depends on its own axis, so the wind folds a flock without crushing it.
oecs::float2 wind_at(oecs::float2 place) {
    return {wave(place.y / 410) + 0.5F * wave(place.y / 150), wave(place.x / 470) + 0.5F * wave(place.x / 170)};
}

} // namespace

struct Steering {
    /// In units a second.
    float speed = 260;
    /// How quickly it turns to the course that it wants.
    float agility = 2.5F;
    /// How strongly it circles its goal.
    float swirl = 1;

    void tick(const Position& position, const Goal& goal, const Temper& temper, Velocity& velocity,
              oecs::Tick now) const {
        const oecs::float2 here{position.x, position.y};
        const oecs::float2 offset = oecs::float2{goal.x, goal.y} - here;
        const float range = oecs::length(offset) + 1;
        const oecs::float2 inwards = offset / range;
        const oecs::float2 around{-inwards.y, inwards.x};

        const float pull = oecs::math::min(range / (30 + 260 * temper.daring), 1.5F);
        const oecs::float2 course = inwards * pull + (around * swirl + wind_at(here) * 0.45F) * temper.daring;
        const oecs::float2 wanted = course * (speed * temper.pace);
        const float turn = oecs::math::min(agility * now.delta_time, 1);
        velocity.x += (wanted.x - velocity.x) * turn;
        velocity.y += (wanted.y - velocity.y) * turn;
    }
};
OECS_BEHAVIOUR(Steering, speed, agility, swirl);

} // namespace swarm
