#pragma once

namespace oecs {

/// What a session's game is like. A tool asks this where it has to behave differently, and never where the game runs.
struct TargetTraits {
    /// The game ticks in a loop of its own, which `Attachment::set_paused` holds back or lets run. Otherwise it ticks
    /// only when the session is told to.
    bool has_own_loop = false;
    /// The session can reload the game's code, and choose the scripts that are watched.
    bool holds_code = true;
    /// A tick, command or edit in the past starts a branch. Otherwise it is refused until `Session::resume`.
    bool branches_on_input = true;
    /// The world goes on when the session ends, so edits that no file holds are not lost with it.
    bool outlives_session = false;
    /// The world has all the game's types from the start. Otherwise it learns of each when the game first uses it.
    bool knows_all_types = true;
};

} // namespace oecs
