#pragma once

#include <string>
#include <string_view>

namespace oecs {

class World;

namespace detail {

/// The singleton of a world that mirrors a game written on another ECS. Its fields are `ecs` and `can_resume`.
inline constexpr std::string_view foreign_marker = "oecs::Mirror";

/// Returns the ECS whose game the world mirrors, such as `EnTT 3.16`, or nothing for a world of an oecs game. A mirror
/// has no commands, events, observers, relationships or scripts, and cannot be replayed.
[[nodiscard]] std::string foreign_ecs(const World& world);
/// Whether the world is a mirror whose game has not opted in to going on from the past.
[[nodiscard]] bool forbids_resuming(const World& world);

/// Makes this process write and read entities with the numbers that this world's game knows them by. A program calls it
/// for the world that it shows.
void number_entities_as(const World& world);

} // namespace detail

} // namespace oecs
