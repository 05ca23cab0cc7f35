#include "generated.hpp"

namespace generated {

struct Compute {
    Entity entity;

    void execute(World& world) const { world.set(entity, Result{Formula{world, formula_seed(world)}.of(entity)}); }
};
OECS_COMMAND(Compute, entity);

namespace {

// Each tick writes its results in another way.
void compute(World& world) {
    const auto result_of = [&](Entity entity) { return Formula{world, formula_seed(world)}.of(entity); };
    if (world.tick() % 4 == 0) {
        world.for_each<Result>([&](Entity entity, Result& result) { result.value = result_of(entity); });
        return;
    }
    oecs::EditBuffer edits;
    for (auto [entity, result] : world.select<const Result>()) {
        if (world.tick() % 4 == 1) {
            world.patch<Result>(entity, [&, self = entity](Result& patched) { patched.value = result_of(self); });
        } else if (world.tick() % 4 == 2) {
            edits.set(entity, Result{result_of(entity)});
        } else {
            world.commands().enqueue(Compute{entity});
        }
    }
    edits.play_back(world);
}

} // namespace

class Generated : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override { systems.add("compute", compute); }

    void populate(World& world, std::uint64_t seed) override {
        std::mt19937_64 random{seed};
        const auto small = [&] { return static_cast<std::int16_t>(random() % 2001 - 1000); };
        world.set_singleton(Weather{small(), small() / 8.0});
        std::vector<Entity> all(12 + random() % 20);
        std::ranges::generate(all, [&] { return world.create<Result>(); });
        for (const Entity entity : all) {
            const auto other = [&] { return all[random() % all.size()]; };
            // No two are equally strong.
            const int strength = small() * 64 + static_cast<int>(entity.id());
            world.add(entity, Stats{strength, static_cast<std::uint8_t>(random()), small() / 4.0F, random() % 2 == 0});
            std::ranges::generate(world.add(entity, Bag{std::vector<std::int16_t>(12), other()}).items, small);
            world.add(entity, Serves{.target = other(), .zeal = small()});
            if (random() % 3 == 0) {
                world.add<Blessed>(entity);
            }
        }
    }
};
OECS_GAME(Generated, "generated");

} // namespace generated
