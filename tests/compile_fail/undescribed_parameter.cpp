// Expect: Stranger.*this type is not described; add OECS_COMPONENT
// One short error
#include <oecs/script.hpp>

struct Stranger {
    int age = 0;
};

struct Greet {
    void tick(Stranger& stranger) const { ++stranger.age; }
};
OECS_BEHAVIOUR(Greet);
