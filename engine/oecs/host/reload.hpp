#pragma once

// Putting new code under a world that goes on.
//
// Values move to the new types by name, as in a load. A type whose layout is unchanged also keeps its transient
// members and its managed objects. A type that is gone keeps its values, as one known only from a snapshot does.
// Pending changes are posted first, and then one restored batch. A Recorder gets one step, which replays skip.

#include <oecs/host/modules/library.hpp>

namespace oecs {

/// A script's library and the one that takes its place.
struct CodeChange {
    /// The library that runs now, or null for a new script.
    std::shared_ptr<const Library> from{};
    /// The library that takes its place, or null for a deleted script.
    std::shared_ptr<const Library> to{};
    /// The short names of the behaviours that the game was built with from this script. Their systems are removed,
    /// unless a script has taken them over.
    std::vector<std::string> built_in{};
};

/// What a reload did, in lines for people.
struct ReloadReport {
    /// The types, fields and systems that came, went or changed. Empty if only code did.
    std::vector<std::string> changes;
    /// What did not carry over.
    std::vector<std::string> warnings;
    /// How long the world was held up.
    double seconds = 0;
};

/// Adopts the types and behaviours of scripts, all together. A behaviour takes the place of the one of its name in
/// whichever group has it, and is enabled again if an error had disabled that. New ones are added to `systems`.
///
/// Throws, and changes nothing, inside a system, command, post or loop, and if code that stays uses a type with
/// another layout. So scripts that share a changed header must be in one call.
ReloadReport reload(SystemGroup& systems, const std::vector<CodeChange>& changes);

/// Replaces a game that came from a Library by another build of it. Its systems are added anew, and take over the state
/// of those with their names. A higher save version has the world upgraded. A script that has another layout of one of
/// the game's types is dropped. Throws, and changes nothing, where a reload of scripts would, and if the new game fails
/// to start.
ReloadReport reload(GameInstance& game, const GameInfo& next);

} // namespace oecs
