#pragma once

#include <oecs/history/recorder.hpp>
#include <oecs/io/progress.hpp>

namespace oecs {

namespace detail {
class WorldFollower;
}

/// Time travel for one world: records it, shows it as it was, and goes on from there in a new branch.
///
/// While the past is shown, the world itself holds that moment and is read-only. Only subscribers made `as_tool()`
/// hear of it, by restored batches; the game's own hear nothing, and find the present exactly as they left it.
class Timeline {
public:
    static constexpr std::size_t max_branches = 16;

    /// Starts to record the world, which must outlast the timeline. The memory limit in the options is for all branches
    /// together.
    explicit Timeline(World& world, RecorderOptions options = {});
    Timeline(World& world, History earlier, RecorderOptions options = {});
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline();

    /// The timeline's recorder, for findings, files and types to leave out. Use the timeline's own `on_step` and
    /// `set_max_bytes`, and not the recorder's.
    [[nodiscard]] Recorder& recorder() { return recorder_; }
    [[nodiscard]] const History& history() const { return recorder_.history(); }
    /// `callback` gets each step's number as it ends, while the world is as that step left it. It may only read.
    void on_step(std::function<void(Moment number)> callback) { on_step_ = std::move(callback); }
    /// `callback` runs when `history()` has become another, before any input is replayed into it. It may only read.
    void on_branch(std::function<void(Moment fork)> callback) { on_branch_ = std::move(callback); }
    /// Gives the history and its branches the game's code; see `History::set_code`.
    void set_code(const MakeGame& make_game);
    /// Sets the memory limit of all branches together, and goes to the present.
    void set_max_bytes(std::size_t max_bytes);
    [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }

    /// A number that rises whenever `history()` becomes another history, so that what was read from the old one no
    /// longer holds.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    /// The moment that the world shows.
    [[nodiscard]] Moment moment() const { return past_ ? moment_ : history().last(); }
    [[nodiscard]] bool in_past() const { return past_ != nullptr; }
    /// Shows that moment in the world; the last one is the present. Throws, and stays where it is, if the moment is not
    /// kept.
    void go_to(Moment moment);
    void go_to_present();

    /// Makes the world writable again, to go on from the moment shown or, if that is not at rest, the next that is.
    /// Unless that is the present, its future becomes a branch, and the world is loaded with it as from a snapshot.
    /// Returns the load's warnings.
    std::vector<std::string> resume();

    /// The futures that were left, oldest first. The oldest are dropped when there are too many or they take half the
    /// memory, and a branch is dropped when its fork is.
    [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
    /// Goes to the end of that branch, and makes the present history a branch in its place.
    std::vector<std::string> switch_to(std::uint64_t branch_number);
    /// These two throw if there is no such branch.
    void name_branch(std::uint64_t branch_number, std::string name);
    void remove_branch(std::uint64_t branch_number);
    /// Sets or removes a bookmark of the present history; see `History::set_bookmark`.
    void set_bookmark(Moment moment, std::optional<std::string> note);

    /// Branches before the command that a step ran, runs `replacement` in its place or, given none, skips it, and
    /// feeds in the inputs that followed. Returns a line for each that no longer fitted. `progress` is asked
    /// between two inputs, while the world is at rest, and ends the replay there by returning false.
    std::vector<std::string> amend(Moment command_step, Value replacement = {}, const Progress& progress = {});
    /// Branches at the moment shown, and feeds the inputs that followed to the code as it is now.
    std::vector<std::string> replay_from_here(const Progress& progress = {});

    // ---- For the engine's own use ----

    /// Takes the branches that were saved with the history.
    void add_branches(std::vector<Branch> saved);
    /// Adds a note to the present history; see `History::add_note`.
    void add_note(Moment number, std::any note);
    /// The moment from which `amend` or `replay_from_here` feeds in the inputs, to reach this one again.
    [[nodiscard]] Moment replay_start(Moment moment) const;
    /// What `amend` runs in the place of that step's command. Throws if it refuses.
    [[nodiscard]] Value amendment(Moment command_step, Value replacement) const;

    /// Makes the timeline of a world that mirrors one in another process. Its steps are given to `append`, also while
    /// the past is shown.
    Timeline(World& world, History first, detail::Followed followed);
    /// Takes a step that has been applied to the history's tip. The world stays as it is until `catch_up`.
    void append(const Step& step);
    /// Brings the world to the history's last moment, unless the past is shown.
    void catch_up();
    /// Makes `next` the history, and the present one a branch. `taken` is the branch that it is a copy of, or 0.
    void follow_branch(History next, Moment fork, std::uint64_t taken);
    [[nodiscard]] detail::WorldFollower& follower() const { return *follower_; }

private:
    struct Past;

    void watch();
    /// Makes the past's image that of this moment.
    void rebuild(Moment moment);
    [[nodiscard]] std::vector<Branch>::iterator find_branch(std::uint64_t branch_number);
    std::vector<std::string> take_up(History next, Moment fork, bool for_replay = false);
    std::vector<std::string> replay_from(Moment from, std::map<Moment, Value> amendments, const Progress& progress);
    void keep_branch(History left, Moment fork);
    void share_memory();

    World& world_;
    std::size_t max_bytes_;
    Recorder recorder_;
    std::function<void(Moment)> on_step_;
    std::function<void(Moment)> on_branch_;
    std::unique_ptr<detail::WorldFollower> follower_;
    std::unique_ptr<Past> past_;
    Moment moment_ = 0;
    std::vector<Branch> branches_;
    std::uint64_t generation_ = 0;
    Moment known_first_ = 0;
};

} // namespace oecs
