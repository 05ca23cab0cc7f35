#pragma once

#include <oecs/debug/session.hpp>
#include <oecs/remote/attachment.hpp>

namespace oecs {

/// The options of `attach`.
struct AttachOptions {
    /// Whether the game is paused as it is attached to.
    bool pause = false;
    /// How long the game may be silent before attaching is given up; and the first `Attachment::patience()`.
    Attachment::Duration patience = std::chrono::seconds{30};
    /// The game that runs the light parts of its history again: a name, or a module's path. If it is empty, that is the
    /// game which the history names, if this program has it or it is installed.
    std::string game{};
};

/// Opens a session on a running game, as `find_running_game` finds it; see Attachment. It returns once the game's
/// world and the history that it has kept have arrived, and may run on any thread. Throws Error or Cancelled.
[[nodiscard]] std::unique_ptr<Session> attach(std::string_view name, const AttachOptions& options = {},
                                              const Progress& progress = {});

} // namespace oecs
