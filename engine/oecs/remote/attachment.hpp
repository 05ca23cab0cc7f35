#pragma once

#include <oecs/io/progress.hpp>
#include <oecs/remote/running_games.hpp>
#include <oecs/types/entity.hpp>

#include <optional>

namespace oecs {

/// What a session has if its world mirrors that of a game in another process. `oecs::attach` opens such a session.
///
/// The session's ticks, commands and edits are carried out by the game, at its next poll. Each call waits for that,
/// however long the game works on it. If the game shows no sign of that for `patience()`, the call throws Error, the
/// game still does what was asked once it polls again, and until then further calls are refused at once. In the past
/// they are refused too, until `Session::resume`.
///
/// Only the engine derives from it.
class Attachment {
public:
    using Duration = std::chrono::steady_clock::duration;

    /// How things stand with the game.
    enum class State : std::uint8_t {
        /// The game's world has not arrived yet.
        Connecting,
        Running,
        Paused,
        /// The game is gone, or no longer attached. Its history stays.
        Ended,
    };

    Attachment() = default;
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;
    virtual ~Attachment() = default;

    /// Returns the game that the session is, or last was, attached to.
    [[nodiscard]] virtual const RunningGame& game() const = 0;
    [[nodiscard]] virtual State state() const = 0;
    /// Says why the attachment has ended, such as `the game has died`, and is empty if it has not.
    [[nodiscard]] virtual const std::string& why_ended() const = 0;
    /// Whether the attachment has ended in any other way than by the game closing its agent.
    [[nodiscard]] virtual bool has_failed() const = 0;
    /// How long the game has been silent although it should be polling; about a quarter of a second in a sound one.
    [[nodiscard]] virtual Duration silence() const = 0;
    /// How many times steps were missed, because they were not taken in as fast as the game made them.
    [[nodiscard]] virtual std::uint64_t gaps() const = 0;

    /// Takes in what the game has sent, for about `budget` at most, and never waits for more. Nothing else moves the
    /// mirror on, but for the calls that wait for the game. Returns whether anything changed.
    virtual bool update(Duration budget = std::chrono::milliseconds{8}) = 0;
    /// Waits up to `limit` for something to arrive, then updates.
    virtual bool wait(Duration limit) = 0;
    /// Whether `update` left some of what has arrived for the next call.
    [[nodiscard]] virtual bool is_behind() const = 0;
    /// A descriptor that is readable when more has arrived, for an event loop; -1 once it has ended. The last one
    /// stays open until the session goes, or ends again.
    [[nodiscard]] virtual int descriptor() const = 0;

    /// Holds the game's ticks back, or shows the present and lets them run. It does not wait.
    virtual void set_paused(bool paused) = 0;

    /// How long a call waits for a game that shows no sign of working on it.
    [[nodiscard]] virtual Duration patience() const = 0;
    virtual void set_patience(Duration patience) = 0;
    /// While a call waits for the game and has no Progress of its own, `callback` is called many times a second, and
    /// may only read the session. If it returns false, the call throws Cancelled, and the game drops the request unless
    /// it has begun on it. With a callback, a call also waits for an earlier request, where it would be refused.
    virtual void on_waiting(Progress callback) = 0;
    /// Sets whether `wait`, and a call in which the game crashed, go on until the stack of each crash has arrived, as
    /// they do at first. A program that draws frames does not wait.
    virtual void set_waits_for_stacks(bool waits) = 0;

    /// The `delta_time` with which the game's own loop last ran the chosen group, if it runs timed ticks.
    [[nodiscard]] virtual std::optional<float> step() const = 0;

    /// Selects an entity, or none, in the game too; see `Agent::selected`. It does not wait.
    virtual void select(Entity entity) = 0;
    /// Returns the entity that this session or the game last selected, or null.
    [[nodiscard]] virtual Entity selected() const = 0;

    /// The names of the system groups that the agent holds. `Session::systems()` stands for the chosen one, which is
    /// also the one that ticks. At first that is the group which counts the ticks; a breakpoint chooses its own.
    [[nodiscard]] virtual std::vector<std::string> groups() const = 0;
    [[nodiscard]] virtual const std::string& chosen_group() const = 0;
    virtual void choose_group(std::string_view name) = 0;

    /// Once the attachment has ended, this returns the newest running game of the same name, if one has started since.
    [[nodiscard]] virtual std::optional<RunningGame> successor() const = 0;
    /// Goes on with that game, in the same history and with the same breakpoints. It does not wait. Throws unless the
    /// attachment has ended, and if nothing listens there.
    virtual void reconnect(const RunningGame& game) = 0;
};

} // namespace oecs
