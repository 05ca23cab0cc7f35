#pragma once

#include <oecs/oecs.hpp>

struct Wheel {
    int turns = 0;
    void tick() { ++turns; }
};
OECS_BEHAVIOUR(Wheel, turns);
