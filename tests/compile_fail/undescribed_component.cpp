// Expect: Stranger.*this type is not described; add OECS_COMPONENT
// One short error
#include <oecs/oecs.hpp>

struct Stranger {
    int age = 0;
};

int visit(oecs::World& world, oecs::Entity door) {
    world.add(door, Stranger{3});
    world.for_each<Stranger>([](Stranger& stranger) { ++stranger.age; });
    return world.get<Stranger>(door).age;
}
