#pragma once
// A small game with every kind of type and step. Its arithmetic is unsigned, so that no input makes it undefined.

#include <fuzz/readers.hpp>

#include <oecs/debug/session.hpp>

#include <span>

namespace fuzz {

inline constexpr const char* game_name = "zoo";

/// Its number of animals is the seed. With more than 32, a recording holds their rows as planes.
inline constexpr std::uint64_t few_animals = 3;
inline constexpr std::uint64_t many_animals = 70;

std::unique_ptr<oecs::Session> open_game(std::uint64_t animals = few_animals);

/// Something that a user does to that game.
using Action = void (*)(oecs::Session& session);

/// Between them, they take every kind of step and make every request.
std::span<const Action> actions();

/// Short runs of actions, by their places, none of which a new game refuses.
const std::vector<std::vector<std::size_t>>& plays();

} // namespace fuzz
