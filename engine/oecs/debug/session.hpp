#pragma once

#include <oecs/debug/editor.hpp>
#include <oecs/debug/log.hpp>
#include <oecs/debug/log_entries.hpp>

#include <filesystem>

namespace oecs {

class SystemGroup;

/// What to open.
struct Source {
    /// A game's name or, if no game has that name, a snapshot's path.
    std::string name;
    /// The game to resume a snapshot with. A snapshot that names another is refused.
    std::string game{};
    /// For a new world; 1 if not given. A snapshot has its own random state, and refuses a seed.
    std::optional<std::uint64_t> seed{};
};

/// Is told how much of some work is done, from 0 to 1, and returns false to cancel it.
using Progress = std::function<bool(double done)>;

/// Thrown by work that its Progress cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// One open world with its game, logs and undo stack: all that the window and the command line drive.
///
/// Read the world freely, and subscribe to it with `as_tool()`. Change it only through the session, so that every
/// change is logged. Refusals throw Error and change nothing. What fails inside the game does not throw: it goes to
/// `problems()`, and a system that failed is disabled.
class Session {
public:
    /// Makes a new session and touches no other, so it may run on any thread, and a failure loses nothing.
    /// Throws Error, naming the source and the cause, or Cancelled.
    [[nodiscard]] static std::unique_ptr<Session> open(const Source& source, const Progress& progress = {});

    /// An empty world with no systems, to be filled through `world()` and `systems()`.
    Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    [[nodiscard]] World& world();
    [[nodiscard]] const World& world() const;
    /// Empty if the world has no game.
    [[nodiscard]] SystemGroup& systems();
    [[nodiscard]] const SystemGroup& systems() const;

    /// The game that runs the world or, failing that, the one that its snapshot names.
    [[nodiscard]] const std::string& game_name() const;
    /// Why ticks, steps, drains and commands are refused; empty if they are not. Edits and saves work all the same.
    [[nodiscard]] const std::string& why_it_cannot_tick() const;

    /// The snapshot last opened or saved; empty for a new world.
    [[nodiscard]] const std::filesystem::path& path() const;
    void save(const std::filesystem::path& file);
    /// Whether there are hand edits that no save holds.
    [[nodiscard]] bool dirty() const;

    /// Runs a logical tick, or with `delta_time` a timed one. If a tick is under way, runs the rest of that instead.
    void tick(std::optional<float> delta_time = {});
    /// Runs the next system, beginning such a tick if none is under way, and ending it after the last.
    void step(std::optional<float> delta_time = {});
    /// Runs the pending commands and posts, with no tick.
    void drain();
    /// Enqueues a copy of a command. Returns the serial of its entry in `commands()`.
    std::uint64_t send(ValueView command, std::string_view sender = "inspector");

    [[nodiscard]] Editor& edit();

    /// Commands and edits, in the order in which they were sent.
    [[nodiscard]] Log<CommandEntry>& commands();
    [[nodiscard]] Log<EventEntry>& events();
    [[nodiscard]] Log<Problem>& problems();

    /// Rises with every tick, step, drain, command and edit. While it stands still, so does the world.
    [[nodiscard]] std::uint64_t revision() const;

private:
    struct Parts;
    explicit Session(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace oecs
