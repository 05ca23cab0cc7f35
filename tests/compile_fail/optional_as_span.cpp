// Expect: an optional component cannot be asked for as a span; use for_each
#include <oecs/core/world.hpp>

struct Armour {
    int points = 0;
};
OECS_COMPONENT(Armour, points);

void repair(oecs::World& world) {
    world.for_each_chunk<Armour*>([](auto /*armours*/) {});
}
