#include <oecs/oecs.hpp>
#include <oecs/remote/attach.hpp>

#include <iostream>

int main() {
    const auto session = oecs::Session::open({.name = "mill"});
    for (int tick = 0; tick < 3; ++tick) {
        session->tick();
    }
    const oecs::World& world = session->world();
    std::cout << world.read(world.entities().front(), world.type_id("Wheel")).field("turns").as_int() << " turns\n";
}
