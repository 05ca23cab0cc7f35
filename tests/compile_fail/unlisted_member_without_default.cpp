// Expect: Sprite has a member that its describing macro does not list
#include <oecs/types/describe.hpp>

struct Handle {
    Handle(char /*number*/) {}
    char number = 0;
};

struct Sprite {
    int layer = 0;
    bool shown = true;
    Handle texture{1};
};
OECS_COMPONENT(Sprite, layer, shown);
