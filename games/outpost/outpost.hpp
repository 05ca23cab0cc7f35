#pragma once

// The game's systems, and the helpers that they share.

#include "singletons.hpp"

#include <algorithm>
#include <limits>

namespace outpost {

using oecs::Pen;
using oecs::World;

/// The game runs in fixed steps: every tick, logical or timed, is this many seconds.
inline constexpr float step = 1.0F / 60;
inline constexpr Good all_goods[] = {Good::Wood, Good::Stone, Good::Food};

// ---- island.cpp ----

/// Imports the rows of prefabs.csv.
void load_prefabs(World& world);
/// Replaces the map and everything on it.
void found_colony(World& world, std::uint8_t size);
Entity prefab_of(const World& world, Kind kind);
Entity spawn(World& world, Kind kind, glm::vec2 place);
Entity spawn_guard(World& world);
/// Counts the things of a kind that have a body, except those that are still being built.
int count_of(const World& world, Kind kind);
void announce(World& world, std::string news);

/// Returns a random whole number from 0 to `bound - 1`.
std::size_t roll(World& world, std::size_t bound);
/// Returns a random place within `radius` of `centre`.
glm::vec2 around(World& world, glm::vec2 centre, float radius);
/// Returns where an entity is, or nothing if it is gone.
inline std::optional<glm::vec2> place_of(const World& world, Entity entity) {
    const auto* transform = world.try_read<Transform>(entity);
    return transform != nullptr ? std::optional{transform->position} : std::nullopt;
}
inline int amount_of(const Goods& goods, Good good) {
    const auto found = goods.find(good);
    return found != goods.end() ? found->second : 0;
}

// ---- movement.cpp ----

void steer(World& world);
void separate(World& world);
void move(World& world);
void tread(World& world);

// ---- colony.cpp ----

void work(World& world);
void clear_sites(World& world);
void construct(World& world);
void households(World& world);

// ---- combat.cpp ----

void raids(World& world);
void march(World& world);
void look_out(World& world);
void fight(World& world);
void arrows(World& world);
void wounds(World& world, oecs::Events<Hit> hits);
void deaths(World& world, oecs::Events<Died> deaths);
void injuries(World& world);

// ---- magic.cpp ----

void rituals(World& world);
void channel(World& world);
void hexes(World& world);
void curses(World& world);

// ---- nature.cpp ----

void graze(World& world);
void breed(World& world);
void survey(World& world);
void regrow(World& world);
void fade(World& world);
/// Plants whatever grows on the ground at `place`, and returns false if nothing does.
bool plant(World& world, glm::vec2 place);
inline constexpr int resources_on_the_island = 3900;

// ---- commands.cpp ----

void autoplay(World& world);

} // namespace outpost
