#pragma once

#include <oecs/debug/attachment.hpp>
#include <oecs/debug/session.hpp>

namespace oecs {

/// This user's running games, by name and then oldest first. It never waits for one, and clears away the sockets of
/// those that have died.
///
/// Sockets are in `$OECS_SOCKET_DIR` if that is set. Otherwise they are in `$XDG_RUNTIME_DIR/oecs` or, for a game that
/// had no such variable, in `oecs-UID` in the temporary folder.
[[nodiscard]] std::vector<RunningGame> running_games();

/// `name` is a running game's name or id or, if it has a slash, the path of a socket. Throws if there is no such game,
/// or several.
[[nodiscard]] RunningGame find_running_game(std::string_view name);

/// How to `attach`.
struct AttachOptions {
    /// Whether the game is paused as it is attached to.
    bool pause = false;
    /// How long the game may be silent before attaching is given up; and the first `Attachment::patience()`.
    Attachment::Duration patience = std::chrono::seconds{30};
};

/// Opens a session on a running game, as `find_running_game` finds it; see Attachment. It returns once the game's
/// world and the history that it has kept have arrived, and may run on any thread. Throws Error or Cancelled.
[[nodiscard]] std::unique_ptr<Session> attach(std::string_view name, const AttachOptions& options = {},
                                              const Progress& progress = {});

} // namespace oecs
