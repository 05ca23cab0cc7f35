#include "wheel.hpp"

#include <cstdio>

int main() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add<Wheel>();
    const oecs::Entity wheel = world.create<Wheel>();
    systems.run_logical();
    systems.run_logical();

    oecs::World copy;
    oecs::load_from_bytes(copy, oecs::save_to_bytes(world));
    std::printf("wheel turned %d times\n", copy.read<Wheel>(wheel).turns);
}
