#include "farm.hpp"

namespace farm {

/// Entity 2 is an oak as high as the seed, entity 3 a plant of no height, and both grow by 1 in each tick.
class Farm : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override {
        systems.add("grow", [](oecs::World& world) {
            world.for_each<Plant>([](Plant& plant) { ++plant.height; });
            world.mark_modified<Plant>(oecs::Query{});
        });
    }
    void populate(oecs::World& world, std::uint64_t seed) override {
        const oecs::Entity oak = world.create();
        world.add(oak, Plant{.height = static_cast<int>(seed)});
        world.add(oak, oecs::Name{.text = "oak"});
        world.create<Plant>();
        world.set_singleton(Weather{});
    }
    std::string title() const override { return "The farm"; }
    std::string description() const override { return "Plants grow."; }
    std::uint32_t save_version() const override { return 1; }
    void upgrade(oecs::WorldSnapshot& snapshot) const override { snapshot.singletons.set(Weather{9}); }
};
OECS_GAME(Farm, "farm");

} // namespace farm
