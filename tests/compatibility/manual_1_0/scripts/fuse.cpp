#include <oecs/script.hpp>

struct Fuse {
    float seconds = 1;

    void tick(oecs::Entity self, oecs::Tick now, oecs::EditBuffer& edits) {
        seconds -= now.delta_time;
        if (seconds <= 0) {
            edits.destroy(self);
        }
    }
};
OECS_BEHAVIOUR(Fuse, seconds);
