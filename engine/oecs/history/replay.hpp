#pragma once

#include <oecs/history/divergence.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/systems/game.hpp>

namespace oecs {

/// What `replay` compares, and how far it goes.
struct ReplayOptions {
    /// The only types to compare, and those to ignore, by short or qualified name.
    std::vector<std::string> only{};
    std::vector<std::string> ignore{};
    /// Goes on to the end after a difference, so that the new run can take the recording's place.
    bool to_the_end = false;
    Progress progress{};
};

/// What a replay found.
struct ReplayResult {
    /// The first difference, with the recording as A and today's run as B, or else what could not be compared. It is
    /// empty only if everything was compared and agrees.
    std::optional<Divergence> divergence;
    /// The history of today's run. With `to_the_end` it is whole, and has the recording's bookmarks. Otherwise it has
    /// the last ticks that fit in a quarter of the recording's `max_bytes`, or in up to 64 MiB of it if that is more.
    History history;
    /// What did not carry over to today's types, and inputs that today's world could not take.
    std::vector<std::string> warnings;
};

/// Loads a recording's first moment into a game, feeds it the recorded inputs and compares the two at the end of each
/// tick. A failure that was recorded too is no difference. A field that only one of them has cannot be compared, which
/// the result says. In a test:
///
///     oecs::GameInstance game{oecs::game_named("dungeon")};
///     const auto result = oecs::replay(oecs::open_recording("bug.oecsrec").history, game);
///
/// Throws if the game's world is being recorded, or cannot load the recording's.
ReplayResult replay(const History& recording, GameInstance& game, const ReplayOptions& options = {});
/// Replays into a world that is no GameInstance's. Its groups must have their systems already.
ReplayResult replay(const History& recording, World& world, const ReplayOptions& options = {});

} // namespace oecs
