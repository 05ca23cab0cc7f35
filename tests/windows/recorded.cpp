// A tester's build, which writes a recording and checks that it replays.

#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/oecs.hpp>

struct Fuse {
    int left = 9;
    void tick() { --left; }
};
OECS_BEHAVIOUR(Fuse, left);

int main() {
    {
        oecs::World world;
        oecs::SystemGroup systems{world};
        systems.add<Fuse>();
        world.create<Fuse>();
        const oecs::Recorder recorder{world, {.file = "fuse.oecsrec"}};
        systems.run_logical();
    }
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add<Fuse>();
    return oecs::replay(oecs::open_recording("fuse.oecsrec").history, world).divergence ? 1 : 0;
}
