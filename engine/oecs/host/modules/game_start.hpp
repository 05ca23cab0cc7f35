#pragma once

// Runs the code of a game that comes before any tick, so that a failure there is only a refusal.

#include <oecs/systems/game.hpp>

#include <functional>
#include <optional>

namespace oecs::detail {

/// Runs code of `game` as `run_contained` does, and names the game in the error. If the code is given a `world` that is
/// in use, it may take only as long as a system.
void run_starting(const GameInfo& game, World* world, const std::function<void()>& action);

/// Starts a game with a new world or, given no seed, an empty one. Throws Error if its code throws or crashes. A later
/// crash in its `upgrade` is an error of that load.
[[nodiscard]] std::unique_ptr<GameInstance> start_game(const GameInfo& game, std::optional<std::uint64_t> seed = {});

} // namespace oecs::detail
