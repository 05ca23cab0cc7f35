#pragma once

#include <oecs/core/world.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace support {

/// Saves a world of `game` in which one entity has the component `type`, with the one field `colour`. Loading it drops
/// that field if the game has such a type, and keeps it all if not.
inline void save_outdated(const std::filesystem::path& file, const std::string& game, const std::string& type) {
    oecs::World world;
    world.set_game(game);
    const oecs::TypeRef old = oecs::TypeBuilder::component(type).field("colour", oecs::Value::of(7)).build();
    world.add(world.create(), world.register_type(*old));
    oecs::save(world, file);
}

} // namespace support
