#pragma once

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/systems/system_group.hpp>

#include <chrono>
#include <filesystem>

namespace oecs {

class Scripts;

namespace detail {
class AgentPlugin;
}

/// What an agent records, what it may spend, and what it puts up with.
struct AgentOptions {
    /// How much history to keep while nobody is attached, for the bug that has already happened. With 0 and no `file`,
    /// the world is recorded only while somebody is.
    std::size_t history_bytes = 0;
    /// How much may wait for a slow inspector, besides twice a snapshot. Past this, steps are left out until it has
    /// caught up.
    std::size_t backlog_bytes = std::size_t{16} << 20U;
    /// A larger message ends its connection.
    std::uint32_t max_message_bytes = 0xFFFF'FFFF;
    /// A message also ends its connection if no more arrives for this long.
    std::chrono::milliseconds message_timeout{10'000};

    /// These are the RecorderOptions of the same names. Given a file, the agent records from the start, and an
    /// inspector that attaches late gets the whole session.
    std::size_t max_bytes = History::default_max_bytes;
    std::vector<std::string> left_out{};
    std::filesystem::path file{};
    bool light = false;
};

/// Lets an inspector attach to a world that a game runs in a loop of its own.
///
///     oecs::Agent agent{world, systems, "mygame"};
///     while (window.is_open()) {
///         agent.poll();
///         systems.run_timed(delta_time);
///         draw(agent.shown_world());
///     }
///
/// It listens on a Unix socket that only its own user can open, and serves one inspector at a time. A thread of its
/// own moves the bytes; the world is touched only by `poll` and by the calls of the groups that it holds. It may
/// outlast the world and the groups.
///
/// While an inspector is attached, a system that throws, crashes or never ends is disabled, as under a FaultBarrier.
/// While none is, the game fails just as it would without an agent, except in code that `watch_scripts` has loaded.
class Agent {
public:
    /// `name` is 1 to 64 bytes of UTF-8 with no `/`, `@` or control character. Throws if it cannot listen or write
    /// its file, and if it is to keep a history of a world that has a Recorder.
    Agent(World& world, SystemGroup& systems, std::string name, AgentOptions options = {});
    /// Given `nullptr`, makes an agent with no fault barrier and no scripts, which needs only the library oecs::agent.
    /// A crash then ends the game even while an inspector is attached.
    Agent(World& world, SystemGroup& systems, std::string name, AgentOptions options,
          std::shared_ptr<detail::AgentPlugin> plugin);
    Agent(const Agent&) = delete;
    Agent& operator=(const Agent&) = delete;
    /// Waits at most a quarter of a second for an inspector to take the last steps.
    ~Agent();

    /// Holds another group of the same world, which then pauses with the first unless it only presents. Throws if an
    /// agent holds it already.
    void add(SystemGroup& systems);

    /// Watches the scripts in `folder` or, given none, those that CMake's `oecs_add_scripts` built into the program, in
    /// place of those watched before. They are compiled with the program's own flags, and `poll` swaps them in; new
    /// behaviours join the first group. Errors go to the inspector or, while none is attached, to standard error.
    /// Throws if the folder cannot be watched. The result lasts until the next call, or as long as the agent.
    Scripts& watch_scripts(const std::filesystem::path& folder = {});

    /// Carries out what the inspector has asked for, and never waits for it. Call it once a frame, paused or not.
    /// Throws inside a system, command, post or query loop.
    void poll();

    /// Whether the inspector has paused the game. While it has, the groups' `run_*` and `step_*` calls do nothing and
    /// return false. A breakpoint makes it so in the middle of such a call; the rest of that tick is run by the poll
    /// that ends the pause. A group that only presents is never held back.
    [[nodiscard]] bool is_paused() const;
    /// Whether an inspector is attached to this game.
    [[nodiscard]] bool is_attached() const;

    /// Returns the world to draw: the game's own or, while the inspector shows the past, a read-only world of that
    /// moment. That one has the present's transient members wherever the entity still has them, and accepts the
    /// present's queries. Ask again after each poll, since the last answer may be gone. Throws if the world is gone.
    [[nodiscard]] const World& shown_world() const;
    /// Whether `shown_world` is a moment of the past.
    [[nodiscard]] bool shows_past() const;
    /// Returns the shapes that the game's systems drew for the moment shown, without their steps and writers. Shapes
    /// are drawn only while the world is recorded, and kept for the game from its first call of this on.
    [[nodiscard]] std::vector<Drawing> shown_shapes() const;

    /// Selects an entity, or none, here and in the inspector.
    void select(Entity entity);
    /// Returns the entity that the game or the inspector last selected, or null. It may not be alive in the world
    /// shown.
    [[nodiscard]] Entity selected() const;

    /// Returns the path of the socket on which the agent listens.
    [[nodiscard]] const std::filesystem::path& socket() const;

private:
    struct Parts;

    /// Returns the groups that the agent holds and that still exist, in the order in which they were added.
    [[nodiscard]] std::vector<SystemGroup*> groups() const;
    [[nodiscard]] detail::AgentPlugin& plugin();

    std::unique_ptr<Parts> parts_;
};

} // namespace oecs
