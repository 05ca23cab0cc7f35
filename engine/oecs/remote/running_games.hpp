#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oecs {

/// A process with an Agent.
struct RunningGame {
    /// The name that the game gave its agent.
    std::string name;
    /// `name@process`, which tells it from others of that name.
    std::string id;
    std::int64_t process = 0;
    std::filesystem::path socket;
    /// When its agent began to listen.
    std::chrono::system_clock::time_point since{};

    friend bool operator==(const RunningGame&, const RunningGame&) = default;
};

/// This user's running games, by name and then oldest first. It never waits for one, and clears away the sockets of
/// those that have died.
///
/// Sockets are in `$OECS_SOCKET_DIR` if that is set. Otherwise they are in `$XDG_RUNTIME_DIR/oecs` or, for a game that
/// had no such variable, in `oecs-UID` in the temporary folder.
[[nodiscard]] std::vector<RunningGame> running_games();

/// `name` is a running game's name or id or, if it has a slash, the path of a socket. Throws if there is no such game,
/// or several.
[[nodiscard]] RunningGame find_running_game(std::string_view name);

} // namespace oecs
