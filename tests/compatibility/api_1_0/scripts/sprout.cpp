#include <oecs/script.hpp>

namespace farm {

struct Sprout {
    int age = 0;
    void tick() { ++age; }
};
OECS_BEHAVIOUR(Sprout, age);

} // namespace farm
