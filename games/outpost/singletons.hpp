#pragma once

#include "components.hpp"

#include <deque>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace outpost {

/// Each member switches on one planted bug, for practice with the debugger. docs/games.md describes them.
struct Bugs {
    bool spreading_nan = false;
    bool negative_health = false;
    bool leak = false;
    bool slow_system = false;
};
OECS_COMPONENT(Bugs, spreading_nan, negative_health, leak, slow_system);

enum class Ground : std::uint8_t { Sea, Shallows, Sand, Grass, Meadow, Forest, Hill, Trail };
OECS_ENUM(Ground, Sea, Shallows, Sand, Grass, Meadow, Forest, Hill, Trail);

struct Tile {
    Ground ground = Ground::Sea;
    /// Counts the feet that have trodden here. Enough of them make a trail.
    std::uint8_t wear = 0;
};
OECS_STRUCT(Tile, ground, wear);

/// The map is a square of `size` tiles a side, stored row by row.
struct Terrain {
    std::uint8_t size = 0;
    std::vector<Tile> tiles;

    /// Returns the index of the tile at a place, or nothing if that is off the map or not a number.
    [[nodiscard]] std::optional<std::size_t> index_at(glm::vec2 place) const {
        const auto side = static_cast<float>(size);
        if (place.x >= 0 && place.x < side && place.y >= 0 && place.y < side) {
            const std::size_t index = static_cast<std::size_t>(place.y) * size + static_cast<std::size_t>(place.x);
            return index < tiles.size() ? std::optional{index} : std::nullopt;
        }
        return std::nullopt;
    }
    [[nodiscard]] Ground ground_at(glm::vec2 place) const {
        const auto index = index_at(place);
        return index ? tiles[*index].ground : Ground::Sea;
    }
    [[nodiscard]] bool is_land(glm::vec2 place) const { return ground_at(place) >= Ground::Sand; }
    /// Scales a number that suits a map of 128 tiles a side to this one's area.
    [[nodiscard]] int scaled(int count) const { return 1 + (count - 1) * size * size / (128 * 128); }
};
OECS_COMPONENT(Terrain, size, tiles);

enum class Outcome : std::uint8_t { Playing, Won, Lost };
OECS_ENUM(Outcome, Playing, Won, Lost);

struct Colony {
    Outcome outcome = Outcome::Playing;
    Entity keep;
    Entity banner;
    glm::vec2 home{};
    /// Settlers fetch this good three times as often as each of the others.
    Good focus = Good::Wood;
    Goods store;
    bool starving = false;
};
OECS_COMPONENT(Colony, outcome, keep, banner, home, focus, store, starving);

struct Calendar {
    /// Counts the ticks since the colony was founded.
    std::uint64_t now = 0;
    std::uint64_t next_raid = 1200;
    std::uint8_t raids = 0;

    [[nodiscard]] bool every(std::uint64_t period, std::uint64_t offset = 0) const {
        return now % period == offset % period;
    }
};
OECS_COMPONENT(Calendar, now, next_raid, raids);

struct Chronicle {
    /// The last few things that happened, oldest first.
    std::deque<std::string> news;
    std::unordered_map<Kind, int> fallen;
};
OECS_COMPONENT(Chronicle, news, fallen);

/// What the last survey of the island's resources found.
struct Survey {
    /// The place of the resource with the fewest neighbours, around which new ones grow.
    glm::vec2 barest{};
    /// Counts the resources that the survey looked at, each as often as it did.
    std::uint64_t steps = 0;
};
OECS_COMPONENT(Survey, barest, steps);

struct Dice {
    std::mt19937 engine;
};
OECS_COMPONENT(Dice, engine);

struct Prefabs {
    std::unordered_map<Kind, Entity> of;
};
OECS_COMPONENT(Prefabs, of);

struct Autoplay {
    bool enabled = false;
};
OECS_COMPONENT(Autoplay, enabled);

} // namespace outpost
