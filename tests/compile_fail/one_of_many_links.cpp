// Expect: take const oecs::Links<T>&
#include <oecs/oecs.hpp>

struct Likes {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Likes, OECS_OPTIONS(.many = true));

struct Mood {
    void tick(const Likes& /*link*/) {}
};
OECS_BEHAVIOUR(Mood);
