#pragma once

#include <oecs/core/log.hpp>
#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/debug/target_traits.hpp>
#include <oecs/history/store_options.hpp>
#include <oecs/io/progress.hpp>

#include <filesystem>

namespace oecs {

class Attachment;
class FaultBarrier;
class GameInfo;
class History;
class Scripts;
class SystemGroup;
class Timeline;
struct CodeChange;
struct ReloadReport;
struct ScriptStatus;

namespace detail {
class Target;
}

/// Names what `Session::open` opens.
struct SessionSource {
    /// A game's name or, if no game has that name, the path of a game module, a snapshot or a recording.
    std::string name{};
    /// The game to resume a file with, by its name or its module's path. A file that names another is refused.
    /// For a module with several games, the one to start.
    std::string game{};
    /// The seed of a new world, which is 1 if not given. A file has its own random state, and refuses a seed.
    std::optional<std::uint64_t> seed{};
    /// Whether the session records from the start. One that opens a recording always does.
    bool record = true;
};

/// A snapshot on its way to a file. It shares nothing with its session.
class PendingSave {
public:
    /// Throws Error or Cancelled, and the file is then as it was.
    void write(const Progress& progress = {}) const;

private:
    friend class Session;

    std::filesystem::path file_;
    std::string bytes_;
    std::uint64_t edit_state_ = 0;
};

/// One open world with its game, history, breakpoints, logs and undo stack: all that the window and the command line
/// drive.
///
/// Read the world freely, and subscribe to it with `as_tool()`. Change it only through the session, so that every
/// change is logged. Refusals throw Error and change nothing. What fails inside the game does not throw: it goes to
/// `problems()`, and a system that failed is disabled.
///
/// While the past is shown, the world holds that moment and is read-only. A tick, step, drain, command or edit there
/// first branches, unless it is refused or would change nothing. The logs describe the whole of the present history,
/// whatever moment is shown: those of a future that is left go with its branch, and come back with it.
class Session {
public:
    /// Makes a new session and touches no other, so it may run on any thread, and a failure loses nothing.
    /// Throws Error, naming the source and the cause, or Cancelled.
    [[nodiscard]] static std::unique_ptr<Session> open(const SessionSource& source, const Progress& progress = {});

    /// Makes a session on an empty world with no systems, to be filled through `world()` and `systems()`.
    Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// Returns the session's world, which is the same object for as long as the session lasts, whatever moment it
    /// shows.
    [[nodiscard]] World& world();
    [[nodiscard]] const World& world() const;
    /// Returns the game's systems. The group is empty if the world has no game.
    [[nodiscard]] SystemGroup& systems();
    [[nodiscard]] const SystemGroup& systems() const;

    /// Says what the game is like, for a tool that has to behave differently with some games.
    [[nodiscard]] TargetTraits traits() const;
    /// Returns the connection to the game, to show or control it. It is null unless the game is in another process.
    [[nodiscard]] Attachment* attachment() const;

    /// The game that runs the world or, failing that, the one that its snapshot names.
    [[nodiscard]] const std::string& game_name() const;
    /// Says why ticks, steps, drains and commands are refused, and is empty if they are not. Edits and saves work all
    /// the same.
    [[nodiscard]] const std::string& why_it_cannot_tick() const;

    /// Returns the game whose code runs the world, or null. The pointer is good until the next reload.
    [[nodiscard]] const GameInfo* game() const;
    /// The file that the game was loaded from; empty if it is part of this program.
    [[nodiscard]] std::filesystem::path module_path() const;
    /// These put new scripts, or a new build of the game, under the world, as `oecs::reload` does. The present is
    /// carried over even while the past is shown, and the same moment is shown afterwards. What was lost also goes to
    /// `problems()`.
    ReloadReport reload(const std::vector<CodeChange>& changes);
    ReloadReport reload(const GameInfo& next);

    /// The snapshot last opened or saved; empty for a new world or a recording.
    [[nodiscard]] const std::filesystem::path& path() const;
    /// What a save to that file would lose, if it is that snapshot: values that did not carry over into this world, or
    /// what another program has written since. Empty if nothing would be lost.
    [[nodiscard]] std::string loss_on_saving(const std::filesystem::path& file) const;
    /// Throws what `save` would throw about the file, and changes nothing.
    void check_save(const std::filesystem::path& file) const;
    /// Saves the moment that is shown. Throws if that would lose anything, or the file holds anything but a snapshot.
    void save(const std::filesystem::path& file);
    /// These save in three parts, so that the wait for the disk can be on another thread while the session goes on:
    /// `begin_save`, `PendingSave::write`, and `end_save` if that did not throw. Ask `loss_on_saving` first.
    [[nodiscard]] PendingSave begin_save(const std::filesystem::path& file) const;
    void end_save(const PendingSave& written);
    /// Saves these entities of the moment that is shown, as `oecs::save_level` does. Throws where `save` would, and if
    /// the file is the snapshot that was opened. `check_save_level` throws the same, and changes nothing.
    void save_level(const std::filesystem::path& file, const std::vector<Entity>& entities) const;
    void check_save_level(const std::filesystem::path& file) const;
    /// Brings a level in as `oecs::merge` does, as one hand edit. What did not carry over goes to `problems()`.
    /// `check_merge` throws what that would throw about the file, and changes nothing.
    std::vector<Entity> merge(const std::filesystem::path& file);
    void check_merge(const std::filesystem::path& file) const;
    /// Whether there are hand edits that no save holds.
    [[nodiscard]] bool is_dirty() const;

    /// Runs a logical tick, or with `delta_time` a timed one. If a tick is under way, runs the rest of that instead.
    void tick(std::optional<float> delta_time = {});
    /// Runs the next system, beginning such a tick if none is under way, and ending it after the last.
    void step(std::optional<float> delta_time = {});
    /// Runs the pending commands and posts, with no tick.
    void drain();
    /// Enqueues a copy of a command. Returns the serial of its entry in `commands()`.
    std::uint64_t send(ValueView command, std::string_view sender = "inspector");

    /// Returns the editor, which makes hand edits and undoes them.
    [[nodiscard]] Editor& edit();

    /// Watches the scripts in `folder` or, given none, the game's own, in place of those watched before. From then on
    /// each tick and step first swaps in what has been saved and compiled, and what went wrong goes to `problems()`.
    /// Returns null if no folder is given and the game has none. Throws if the folder cannot be watched.
    Scripts* watch_scripts(const std::filesystem::path& folder = {});
    /// Returns the watcher of the scripts, or null unless scripts are watched.
    [[nodiscard]] Scripts* scripts() const;
    /// Swaps in what is ready without running anything, unless a tick is part done. Returns whether a status changed.
    bool poll_scripts();
    /// Returns the status of each watched script as of the last poll. An attached game reports its own.
    [[nodiscard]] const std::vector<ScriptStatus>& script_statuses() const;

    /// Lists the history's commands and edits, in the order in which they were sent. It is empty unless the session
    /// records.
    [[nodiscard]] const Log<CommandEntry>& commands() const;
    /// Lists the history's events, in the order in which they were emitted.
    [[nodiscard]] const Log<EventEntry>& events() const;
    /// Lists failures and warnings, oldest first, whether or not the session records.
    [[nodiscard]] Log<Problem>& problems();
    /// Returns what keeps a crash or an endless loop in the game's code from taking the program with it. It is null if
    /// that code does not run in this process.
    [[nodiscard]] FaultBarrier* fault_barrier();

    /// Returns a number that rises with every tick, step, drain, command and edit, and every move through time. While
    /// it stands still, so does the world.
    [[nodiscard]] std::uint64_t revision() const;

    // ---- Time travel. While the session does not record, those that need a history throw. ----

    /// Whether the session keeps a history. `SessionSource::record` says whether it does from the start.
    [[nodiscard]] bool is_recording() const;
    /// Begins to keep a history. Does nothing if the session records already.
    void start_recording();
    /// Also appends every step to a file, which begins with the history so far. See `Recorder::record_to`.
    void record_to(const std::filesystem::path& file, bool light = false);
    /// Begins to record, and keeps the history in a store on disk, so that no tick has to make room. Without this or a
    /// file, it is kept in memory alone.
    void use_store(StoreOptions options);
    /// These set and give the `max_disk_bytes` of the store. They do nothing, and give 0, if there is none.
    void set_disk_budget(std::uint64_t bytes);
    [[nodiscard]] std::uint64_t disk_budget() const;
    /// Returns the timeline, which has the history's branches and its memory limit.
    [[nodiscard]] const Timeline& timeline() const;
    [[nodiscard]] const History& history() const;
    /// These two go to the present, then change the RecorderOptions `max_bytes` and `left_out`.
    void set_history_limit(std::size_t max_bytes);
    void leave_out(std::vector<std::string> types);
    [[nodiscard]] std::vector<std::string> left_out() const;

    /// These tell which moment of the history is shown, and show another.
    [[nodiscard]] Moment moment() const;
    [[nodiscard]] bool in_past() const;
    void go_to(Moment moment);
    /// Goes to where that tick ended. Throws, naming the ticks that are kept, if it is not one of them.
    void go_to_tick(std::uint64_t tick);
    void go_to_present();
    /// Makes the moment shown the present, and keeps what followed it as a branch. An attached game is loaded with it.
    void resume();

    /// These switch to a branch, replay with one command replaced or skipped, and replay from the moment shown. What
    /// did not carry over goes to `problems()`. Breakpoints count their hits during a replay, and the first is shown
    /// when it is over. One that is cancelled ends where it has got to, and throws Cancelled; the run that was left is
    /// a branch all the same.
    void switch_to(std::uint64_t branch_number);
    void amend(Moment command_step, Value replacement = {}, const Progress& progress = {});
    void replay_from_here(const Progress& progress = {});

    /// These do what the members of Timeline with their names do.
    void name_branch(std::uint64_t branch_number, std::string name);
    void remove_branch(std::uint64_t branch_number);
    void set_bookmark(Moment moment, std::optional<std::string> note);

    /// Writes the steps between two moments as a recording, with their bookmarks and the branches that fork there.
    void export_recording(const std::filesystem::path& file, Moment from, Moment to,
                          const Progress& progress = {}) const;
    /// Writes a snapshot and the console lines that lead on from it, for `oecs run SNAPSHOT -f LINES`. The range is
    /// widened to the ticks, steps and edits that it cuts. Throws, and writes nothing, if an input has no console line
    /// or either file holds something of another kind.
    void export_lines(const std::filesystem::path& snapshot, const std::filesystem::path& lines, Moment from, Moment to,
                      const Progress& progress = {}) const;

    /// Returns the breakpoints, which stay through branches and reloads.
    [[nodiscard]] Breakpoints& breakpoints();
    /// The hit that stopped the last tick, step, drain or edit, until the world next runs, is edited or moves in time;
    /// otherwise null. Whoever ticks in a loop stops at it. If later steps had run by then, its moment is shown as the
    /// past, and running on from there goes through those steps and their hits, with no branch.
    [[nodiscard]] const Hit* stopping_hit() const;

    // ---- For the engine's own use ----

    explicit Session(std::unique_ptr<detail::Target> target);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace oecs
