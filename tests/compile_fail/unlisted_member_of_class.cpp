// Expect: Door has a member that its describing macro does not list
#include <oecs/types/describe.hpp>

struct Door {
    Door() = default;
    double angle = 0;
    int key = 0, code = 0;
};
OECS_COMPONENT(Door, angle, code);
