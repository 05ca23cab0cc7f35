// Expect: a managed component cannot be asked for as a span; use for_each
#include <oecs/core/world.hpp>

struct Planner {};
OECS_MANAGED(Planner);

void plan(oecs::World& world) {
    world.for_each_chunk<Planner>([](auto /*planners*/) {});
}
