#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/tables/csv_export.hpp>

#include <iostream>

int main() {
    const auto session = oecs::Session::open({.name = "mill"});
    for (int tick = 0; tick < 3; ++tick) {
        session->tick();
    }
    const oecs::World& world = session->world();
    const std::vector<oecs::Entity> entities = world.entities(oecs::Query{});
    oecs::write_csv(std::cout, world, entities, oecs::csv_columns(world, oecs::components_of(world, entities)));
}
