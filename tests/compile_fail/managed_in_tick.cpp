// Expect: a managed component cannot be asked for as a span; take a Lookup of it
#include <oecs/schema/managed.hpp>
#include <oecs/types/behaviour.hpp>

struct Planner {};
OECS_MANAGED(Planner);

struct Agent {
    void tick(Planner& /*planner*/) const {}
};
OECS_BEHAVIOUR(Agent);
