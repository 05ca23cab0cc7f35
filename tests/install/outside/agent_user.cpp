// A game with an agent and nothing else of the tools. It runs until an inspector has come, ticked it and gone.

#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>

#include <iostream>
#include <thread>

int main() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    oecs::Agent agent{world, systems, "bare", {}, nullptr};
    std::cout << agent.socket().string() << std::endl;
    while (world.tick() == 0 || agent.is_attached()) {
        agent.poll();
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    std::cout << world.tick() << " ticks\n";
}
