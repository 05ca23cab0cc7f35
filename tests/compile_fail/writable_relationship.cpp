// Expect: const types and relationships are const
#include <oecs/core/world.hpp>

struct Follows {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Follows);

void retarget(oecs::World& world) {
    world.for_each<Follows>([](Follows& link) { link.target = {}; });
}
