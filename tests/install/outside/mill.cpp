#include <oecs/oecs.hpp>

struct Wheel {
    int turns = 0;
    void tick() { ++turns; }
};
OECS_BEHAVIOUR(Wheel, turns);

class Mill : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override { systems.add<Wheel>(); }
    void populate(oecs::World& world, std::uint64_t /*seed*/) override { world.create<Wheel>(); }
};
OECS_GAME(Mill, "mill");
