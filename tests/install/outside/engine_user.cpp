#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/game.hpp>

#include <iostream>

int main() {
    oecs::GameInstance game{"mill", 1};
    game.systems().run_logical();
    game.systems().run_logical();

    oecs::World copy;
    oecs::load_from_bytes(copy, oecs::save_to_bytes(game.world()));
    std::cout << "tick " << copy.tick() << ", " << game.info().module().files().at(0).name << '\n';
}
