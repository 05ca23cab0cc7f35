#include "games.hpp"

#include <bench/frame_game.hpp>

#include <algorithm>

using oecs::Entity;
using oecs::SystemGroup;
using oecs::World;

namespace bench {

/// Seven small, branchy systems over seven components.
class Frame : public oecs::Game {
public:
    void add_systems(SystemGroup& systems) override { add_frame_systems(systems, screen_); }

    void populate(World& world, std::uint64_t seed) override {
        oecs::Random random{seed};
        for (std::uint64_t i = 0; i < seed; ++i) {
            const Entity entity = world.create();
            std::apply([&](const auto&... values) { (world.add(entity, values), ...); }, random_actor(random));
        }
    }

private:
    Screen screen_;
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
