#pragma once

// The simulated game: random but repeatable things to do on a Stage.

#include "stage.hpp"

#include <span>

namespace simulation {

using oecs::Random;

[[nodiscard]] inline bool one_in(Random& random, std::uint64_t odds) {
    return random.below(odds) == 0;
}
[[nodiscard]] inline std::uint32_t any_number(Random& random) {
    return static_cast<std::uint32_t>(random.below(number_limit));
}
[[nodiscard]] Part any_part(Random& random);
/// Seldom the singletons, and seldom one that is dead.
[[nodiscard]] Entity any_entity(const Stage& stage, Random& random);
[[nodiscard]] std::uint32_t any_value(const Stage& stage, Random& random, Part part);
[[nodiscard]] Interest any_interest(const Stage& stage, Random& random);

/// Notes whether `action` was refused.
void attempt(Stage& stage, const std::function<void()>& action);

/// One operation, which may be a loop with others inside it.
void play(Stage& stage, Random& random);

/// One of the operations that a group which only presents is likely to make, as when it reads input.
void poke(Stage& stage, Random& random);

/// These two fill and thin out pages, so that rows move home, are packed and are swept.
void swell(Stage& stage, Random& random);
void shrink(Stage& stage, Random& random);
/// Uses up the versions of the lowest free id.
void churn(Stage& stage, Random& random);
/// Adds a subscriber, or ends one or all.
void change_listeners(Stage& stage, Random& random);

// What the stage calls. Each depends only on its arguments and on what a snapshot holds, and may throw.

void hear(Stage& stage, const Listener& listener, std::span<const Note> notes);
void run_command(Stage& stage, std::uint32_t seed);
void run_watch_system(Stage& stage);
void run_meddle_system(Stage& stage, std::uint64_t tick_number, bool timed);

/// What the behaviour Fuse does when its number leaves this remainder.
enum FuseAction : std::uint8_t { fuse_destroys, fuse_spawns, fuse_enqueues, fuse_emits, fuse_period = 24 };

} // namespace simulation
