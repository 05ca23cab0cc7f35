#pragma once

// Moths circle lanterns at night, and a bat hunts them. Nothing here knows of oecs.

#include <entt/entity/registry.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace moths {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

struct Lantern {
    std::string name;
    int oil = 0;
};

/// A lantern that is burning.
struct Lit {};

enum class Mood : std::uint8_t { Wandering, Dazzled };

struct Moth {
    Mood mood = Mood::Wandering;
    entt::entity lantern = entt::null;
};

struct Bat {
    entt::entity prey = entt::null;
    /// The ticks in which it has eaten.
    std::vector<int> meals;
};

/// This is in the registry's context.
struct Night {
    int tick = 0;
    std::uint32_t dice = 2027;
};

/// This is outside the registry.
struct Tally {
    int hatched = 0;
    int eaten = 0;
};

void light_lanterns(entt::registry& registry);
void pass_time(entt::registry& registry);
void burn_oil(entt::registry& registry);
void hatch(entt::registry& registry, Tally& tally);
void seek_light(entt::registry& registry);
void hunt(entt::registry& registry, Tally& tally);
void fly(entt::registry& registry, float seconds);

} // namespace moths
