#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/control/edit.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/debug/target_traits.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/host/scripts.hpp>

namespace oecs {
class Attachment;
class FaultBarrier;
class GameInfo;
class GameInstance;
} // namespace oecs

namespace oecs::detail {

/// Hears what a target's game does. A call may come in the middle of a step, so it only reads the world, unless its
/// comment says that the world is at rest.
class TargetListener {
public:
    /// The target has a timeline from now on, whose history may hold steps already.
    virtual void history_begins() = 0;
    /// The history has gained this step.
    virtual void step_recorded(Moment number) = 0;
    /// The history has become another, which shares the steps before `fork` with the last.
    virtual void history_branches(Moment fork) = 0;

    virtual void breakpoint_hit(Hit hit) = 0;
    /// The breakpoint no longer fits the world's types, and the target has stopped watching for it.
    virtual void breakpoint_unfit(std::uint64_t id, const std::string& reason) = 0;
    /// Something went wrong that the history does not hold.
    virtual void problem_found(Problem problem) = 0;
    virtual void problem_found(const Finding& finding) = 0;
    /// The failure of this step has that stack.
    virtual void stack_found(Moment number, std::string stack) = 0;

    /// The world has changed although the session asked for nothing, and is at rest.
    virtual void world_moved() = 0;
    /// A game with its own loop is about to run on from the present. The world is at rest.
    virtual void game_runs_on() = 0;
    /// The edits so far can no longer be undone.
    virtual void edits_lost() = 0;

protected:
    ~TargetListener() = default;
};

/// The game that a session drives, wherever it runs. It owns the world that is shown and that world's timeline.
///
/// A request may be refused, which throws Error. One that is not answered in time throws too, and may be carried out
/// later; the listener then hears of its steps as of any others.
class Target {
public:
    enum class Run : std::uint8_t { Tick, Step, Drain };

    /// What came of a request to edit.
    struct Edited {
        /// The edits that undo it. Only the target that made them can carry them out.
        Edits inverse{};
        /// The number of its first step, or 0 if the world is not recorded.
        Moment step = 0;
        EntityMap created{};
        /// The living entities that an undo or redo touched.
        std::vector<Entity> touched{};
    };

    /// How the game is to go back in time. The future that it leaves becomes a branch.
    struct Rewind {
        /// Each kind does what the member of Timeline with its name does.
        enum class Kind : std::uint8_t { Resume, SwitchTo, ReplayFromHere, Amend };

        Kind kind = Kind::Resume;
        /// The number of the branch to switch to, or of the step whose command is amended.
        std::uint64_t number = 0;
        Value replacement{};
    };

    Target() = default;
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    /// Is called once, before anything else. The listener lasts for as long as the target is used.
    virtual void open(TargetListener& listener) = 0;
    [[nodiscard]] virtual TargetTraits traits() const = 0;
    /// Returns the connection to a game in another process, or null.
    [[nodiscard]] virtual Attachment* attachment() { return nullptr; }

    [[nodiscard]] virtual World& world() const = 0;
    [[nodiscard]] virtual SystemGroup& systems() const = 0;
    [[nodiscard]] virtual const std::string& why_it_cannot_tick() const = 0;

    // ---- Recording ----

    /// Returns null while the world is not recorded.
    [[nodiscard]] virtual Timeline* timeline() const = 0;
    /// Does nothing if the world is recorded already.
    virtual void start_recording() = 0;
    virtual void leave_out(std::vector<std::string> types) = 0;
    [[nodiscard]] virtual std::vector<std::string> left_out() const = 0;

    // ---- Requests. But for `watch` and `rewind`, they are made while the present is shown. ----

    /// Throws if the game can take no request now.
    virtual void require_ready() = 0;
    /// Has the game watched for the enabled ones among these breakpoints, in the place of those before.
    virtual void watch(const std::vector<Breakpoint>& breakpoints) = 0;
    /// Stops at the first hit of a breakpoint.
    virtual void run(Run run, std::optional<float> delta_time) = 0;
    /// Enqueues a command, and returns its serial in the game's queue.
    virtual std::uint64_t send(const Value& command, std::string_view sender) = 0;
    /// Makes edits that have passed `check_edits`, and posts. `are_inverse` says that they came from an Edited. `done`
    /// is called once they are made, which may be after this call has thrown for lack of an answer.
    virtual void edit(const Edits& edits, bool are_inverse, std::function<void(Edited)> done) = 0;
    /// A replay ends where it has got to when `progress` returns false.
    virtual void rewind(Rewind how, const oecs::Progress& progress) = 0;
    /// Is told that the world has come to show another moment of its history.
    virtual void moment_moved() {}
    /// Tells the listener of the problems and stacks that have become known since the last request.
    virtual void collect_problems() {}

    // ---- The game's code. Session's members say what these do. ----

    [[nodiscard]] virtual const GameInfo* game_code() const { return nullptr; }
    /// Returns the running game if it is in this process, and otherwise null.
    [[nodiscard]] virtual GameInstance* game_instance() const { return nullptr; }
    [[nodiscard]] virtual std::filesystem::path module_path() const { return {}; }
    [[nodiscard]] virtual FaultBarrier* fault_barrier() { return nullptr; }
    virtual ReloadReport reload(const std::vector<CodeChange>& changes) = 0;
    virtual ReloadReport reload(const GameInfo& next) = 0;
    /// `swap_in` is called with the scripts that have been compiled.
    virtual Scripts* watch_scripts(const std::filesystem::path& folder, Scripts::Swap swap_in) = 0;
    [[nodiscard]] virtual Scripts* scripts() const { return nullptr; }
    /// Returns the scripts' statuses if they have changed since the last call.
    virtual std::optional<std::vector<ScriptStatus>> poll_scripts() = 0;
};

} // namespace oecs::detail
