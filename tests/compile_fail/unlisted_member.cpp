// Expect: Unit::armour.*missing from its type's describing macro|missing from its type's describing macro.*armour
#include <oecs/types/describe.hpp>

struct Unit {
    int health = 0, armour = 0, speed = 0;
};
OECS_COMPONENT(Unit, health, speed);
