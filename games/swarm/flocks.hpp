#pragma once

// Who follows whom, and the behaviours besides steering.

#include "components.hpp"

#include <oecs/script.hpp>

#include <cstdint>

namespace swarm {

inline constexpr std::uint32_t max_population = 1'000'000;
inline constexpr std::uint32_t flock_count = 6;

/// The singleton that says how many entities there should be, leaders included. The next tick meets it, and lowers
/// it to `max_population` if it is more.
struct Population {
    std::uint32_t target = 100'000;
};
OECS_COMPONENT(Population, target);

/// A singleton.
struct Stats {
    std::uint64_t born = 0, died = 0;
};
OECS_COMPONENT(Stats, born, died);

/// Gives an entity its colour, and a new leader if it loses its own.
struct Flock {
    std::uint8_t index = 0;
};
OECS_COMPONENT(Flock, index);

/// From a follower to its leader.
struct Follows {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Follows);

/// Wanders from one waypoint to the next. Each leader has random numbers of its own, so none waits for another.
struct Leader {
    static constexpr auto phase = oecs::Phase::PreUpdate;
    oecs::Random random;

    void tick(const Position& position, Goal& goal) {
        if (oecs::distance(oecs::float2{position.x, position.y}, oecs::float2{goal.x, goal.y}) < 60) {
            goal = {arena_width * random.between(0.1F, 0.9F), arena_height * random.between(0.15F, 0.85F)};
        }
    }
};
OECS_BEHAVIOUR(Leader, random);

/// Looks up where its leader is, so that steering needs no row but its own.
struct Follower {
    static constexpr auto phase = oecs::Phase::PreUpdate;

    void tick(const Follows& follows, oecs::ReadOnlyLookup<Position> positions, Goal& goal) const {
        if (const Position* leader = positions.try_get(follows.target)) {
            goal = {leader->x, leader->y};
        }
    }
};
OECS_BEHAVIOUR(Follower);

/// In seconds. A follower dies when its age reaches its span; leaders have no Life.
struct Life {
    float age = 0, span = 10;

    void tick(oecs::Tick now) { age += now.delta_time; }
};
OECS_BEHAVIOUR(Life, age, span);

struct Mover {
    static constexpr auto phase = oecs::Phase::PostUpdate;
    /// A longer step would overshoot by more than steering can bring back.
    static constexpr float longest_step = 0.25F;

    void tick(Position& position, const Velocity& velocity, oecs::Tick now) const {
        const float step = oecs::math::min(now.delta_time, longest_step);
        position.x += velocity.x * step;
        position.y += velocity.y * step;
    }
};
OECS_BEHAVIOUR(Mover);

} // namespace swarm
