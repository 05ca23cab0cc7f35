// Expect: the type of the member 'texture' is not supported
// One short error
#include <oecs/types/describe.hpp>

struct Sprite {
    int layer = 0;
    void* texture = nullptr;
};
OECS_COMPONENT(Sprite, layer, texture);
