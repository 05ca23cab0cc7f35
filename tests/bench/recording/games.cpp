#include "games.hpp"

#include <oecs/oecs.hpp>

#include <algorithm>

using oecs::Entity;
using oecs::SystemGroup;
using oecs::World;

namespace bench {

struct Place {
    float x = 0, y = 0;
};
OECS_COMPONENT(Place, x, y);

struct Heading {
    float x = 1, y = 1;
};
OECS_COMPONENT(Heading, x, y);

struct Mood {
    int phase = 0;
    double clock = 0;
    bool is_calm = false;
};
OECS_COMPONENT(Mood, phase, clock, is_calm);

struct Life {
    int points = 0, most = 100, state = 0;
};
OECS_COMPONENT(Life, points, most, state);

struct Weapon {
    int attack = 0, defence = 0;
};
OECS_COMPONENT(Weapon, attack, defence);

struct Side {
    int team = 0;
};
OECS_COMPONENT(Side, team);

struct Look {
    std::uint8_t symbol = 0;
};
OECS_COMPONENT(Look, symbol);

/// Seven small, branchy systems over seven components.
class Frame : public oecs::Game {
public:
    void add_systems(SystemGroup& systems) override {
        add<Place, const Heading>(systems, "move", [](Place& place, const Heading& heading) {
            place = {place.x + heading.x / 60, place.y + heading.y / 60};
        });
        add<Mood>(systems, "brood", [](Mood& mood) {
            mood = {(mood.phase + 1) % 1'000'000, mood.clock + 1.0 / 60, !mood.is_calm};
        });
        add<const Place, Heading, const Mood>(
            systems, "steer", [](const Place& at, Heading& heading, const Mood& mood) {
                if (mood.phase % 10 == 0) {
                    const auto turn = static_cast<float>(mood.phase % 17);
                    heading = at.x > at.y ? Heading{3 - turn, turn} : Heading{turn, 3 - turn};
                }
            });
        add<Life>(systems, "revive", [](Life& life) {
            life.state = life.points <= 0 ? (life.state == 0 ? 1 : 2) : 0;
            life.points = life.state == 2 ? life.most : life.points;
        });
        add<Life, const Weapon>(systems, "fight", [](Life& life, const Weapon& weapon) {
            life.points -= life.points > 0 && weapon.attack > weapon.defence ? weapon.attack - weapon.defence : 0;
        });
        add<Look, const Side, const Life>(systems, "dress", [](Look& look, const Side& side, const Life& life) {
            look.symbol = static_cast<std::uint8_t>(life.state == 0 ? 'a' + side.team : '_');
        });
        add<const Place, const Look>(systems, "draw", [this](const Place& place, const Look& look) {
            if (place.x >= 0 && place.x < 320 && place.y >= 0 && place.y < 240) {
                screen_[static_cast<std::size_t>(place.y) * 320 + static_cast<std::size_t>(place.x)] = look.symbol;
            }
        });
    }

    void populate(World& world, std::uint64_t seed) override {
        oecs::Random random{seed};
        const auto below = [&](std::uint64_t limit) { return static_cast<int>(random.below(limit)); };
        for (std::uint64_t i = 0; i < seed; ++i) {
            const Entity entity = world.create<Heading, Life, Look>();
            world.add(entity, Place{random.between(0, 420), random.between(0, 340)});
            world.add(entity, Mood{.phase = below(1000)});
            world.add(entity, Weapon{below(32), below(8)});
            world.add(entity, Side{below(3)});
        }
    }

private:
    template <class... Components, class Body> static void add(SystemGroup& systems, const char* name, Body body) {
        systems.add(name, [body](World& world) { world.for_each<Components...>(body); });
    }

    std::vector<std::uint8_t> screen_ = std::vector<std::uint8_t>(std::size_t{320} * 240);
};
OECS_GAME(Frame, "frame");

struct Ground {
    std::vector<std::uint16_t> cells{};
};
OECS_COMPONENT(Ground, cells);

/// One cell of a square map changes in each tick.
struct Tiles : oecs::Game {
    void add_systems(SystemGroup& systems) override {
        systems.add("dig", [](World& world) {
            std::vector<std::uint16_t>& cells = world.get_singleton<Ground>().cells;
            ++cells[world.tick() * 7919 % cells.size()];
        });
    }
    void populate(World& world, std::uint64_t seed) override {
        oecs::Random random{seed};
        Ground ground{std::vector<std::uint16_t>(seed * seed)};
        std::ranges::generate(ground.cells, [&] { return static_cast<std::uint16_t>(random.below(64)); });
        world.set_singleton(std::move(ground));
    }
};
OECS_GAME(Tiles, "tiles");

OECS_STRUCT(Item, name, count);
OECS_COMPONENT(Unit, health, title, bag, stats);

Unit make_unit(std::uint64_t number) {
    Unit unit{.title = "A guard of the gate, number " + std::to_string(number)};
    for (int i = 0; i < 8; ++i) {
        unit.bag.push_back({"a flask of kind " + std::to_string(i), i});
        unit.stats["stat" + std::to_string(i)] = static_cast<float>(i);
    }
    return unit;
}

/// A loop is handed all units, and changes one in a hundred.
struct Units : oecs::Game {
    void add_systems(SystemGroup& systems) override {
        systems.add("heal", [](World& world) {
            world.for_each<Unit>([tick = world.tick()](Entity entity, Unit& unit) {
                unit.health += (entity.id() + tick) % 100 == 0 ? 1 : 0;
            });
        });
    }
    void populate(World& world, std::uint64_t seed) override {
        for (std::uint64_t i = 0; i < seed; ++i) {
            world.add(world.create(), make_unit(i));
        }
    }
};
OECS_GAME(Units, "units");

struct Wound {
    Entity who{};

    void execute(World& world) const {
        world.patch<Life>(who, [](Life& life) { --life.points; });
    }
};
OECS_COMMAND(Wound, who);

/// Each entity is sent a command in each tick.
struct Orders : oecs::Game {
    void add_systems(SystemGroup& systems) override {
        systems.add("send", [](World& world) {
            world.for_each<const Life>(
                [&](Entity entity, const Life& /*life*/) { world.commands().enqueue(Wound{entity}); });
        });
    }
    void populate(World& world, std::uint64_t seed) override {
        for (std::uint64_t i = 0; i < seed; ++i) {
            world.create<Life>();
        }
    }
};
OECS_GAME(Orders, "orders");

} // namespace bench
