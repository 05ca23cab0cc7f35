#pragma once

// Runs the code of a game or script that comes before any tick, so that its failure is only a refusal.

#include <oecs/systems/game.hpp>

#include <functional>
#include <optional>

namespace oecs::detail {

struct Containment {
    /// Any address in the library whose code is run.
    const void* code = nullptr;
    /// A world that the code is given, and that is used again after a failure.
    World* world = nullptr;
    /// Whether it may take longer than a system may.
    bool may_be_slow = false;
};

/// If `action` throws, crashes or never ends, throws an Error with the cause alone. That error outlasts the library,
/// which the library's own exceptions do not. As under a FaultBarrier, a crash skips the destructors within `action`.
void run_contained(const Containment& how, const std::function<void()>& action);

/// The same for the code of a game, which the error names. Given a world, it is held to the time of a system.
void run_starting(const GameInfo& game, World* world, const std::function<void()>& action);

/// With a new world or, given no seed, an empty one. Throws as above.
[[nodiscard]] std::unique_ptr<GameInstance> start_game(const GameInfo& game, std::optional<std::uint64_t> seed = {});

} // namespace oecs::detail
