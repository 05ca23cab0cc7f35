#pragma once

#include <oecs/history/history.hpp>
#include <oecs/history/store_options.hpp>

#include <filesystem>

namespace oecs {

namespace detail {
class StepMaker;
/// A tag that asks for a recorder or timeline whose steps are taken in another process.
struct Followed {};
} // namespace detail

/// Something that a recorder noticed and a programmer would want to know.
struct Finding {
    enum class Kind : std::uint8_t {
        /// A value of a type that the game observes changed, and nothing had marked it by the next post.
        ForgottenMark,
        /// A float that was not a NaN has become one.
        NotANumber,
        /// A value or the file could not be recorded.
        Failure,
    };

    Kind kind = Kind::ForgottenMark;
    /// The number of the step that did it.
    Moment step = 0;
    Writer writer{};
    std::uint64_t tick = 0;
    /// The first entity that it happened to, and the first field.
    Entity entity{};
    const Type* type = nullptr;
    std::string field{};
    /// How many entities it happened to in that step.
    std::size_t count = 1;
    /// One line that describes the whole finding, except for its tick.
    std::string message{};
};

/// What is recorded, and where.
struct RecorderOptions {
    /// The memory limit. With a file, the steps lie there and memory is only a cache. Without one, the oldest ticks are
    /// dropped past this.
    std::size_t max_bytes = History::default_max_bytes;
    /// Components whose changes during ticks are not recorded, by short or qualified name, to reach further back.
    /// The past shows them as they were when last added, loaded or set from outside.
    std::vector<std::string> left_out{};
    /// If a file is given, the steps go into it. See `Recorder::record_to`.
    std::filesystem::path file{};
    /// A light history keeps only keyframes, inputs and each step's outline. The rest is made again when it is looked
    /// at, by running the game's code. It leaves no component out.
    bool light = false;
};

/// Records all that happens to a world: each step's exact writes, marked or not, with who made them and why.
///
///     oecs::Recorder recorder{world, {.file = "run.oecsrec"}};
///
/// The game's thread only copies what a step was handed. A thread of the recorder's own compares, packs and writes it.
/// It changes nothing in the world, which can have one recorder at a time. It may outlast the world.
class Recorder {
public:
    /// Starts to record the world. Throws inside a system, command or post, and if the file cannot be written.
    explicit Recorder(World& world, RecorderOptions options = {});
    /// Goes on with an earlier history. If the world is not as that history ends, the difference is recorded as a load.
    Recorder(World& world, History earlier, RecorderOptions options = {});
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// The history so far. The program's own writes since the last tick or edit join it only at the next one, or at
    /// `flush`.
    [[nodiscard]] const History& history() const;
    /// Ends the step in which the program's own writes are gathering. Does nothing inside a system, command or edit.
    void flush();

    /// These change the options of the same names from now on.
    void set_max_bytes(std::size_t max_bytes);
    void leave_out(std::vector<std::string> types);
    [[nodiscard]] const std::vector<std::string>& left_out() const;

    /// Starts a file with the whole history so far, and goes on adding to it; `light` is as in the options. A game that
    /// crashes or is killed leaves every step that had ended. Throws if the file cannot be written, holds anything but
    /// a recording, or is another recorder's.
    void record_to(const std::filesystem::path& file, bool light = false);
    /// Keeps the history in a store, unless it goes to a file. If there is a store already, it sets its limit.
    void use_store(StoreOptions options);
    /// Why the recording is not whole, such as a full disk; empty while it is.
    [[nodiscard]] const std::string& failure() const;

    /// `callback` gets each step's number as it ends, while the world is as that step left it. It may only read. The
    /// game's thread then does all of the recorder's work itself.
    void on_step(std::function<void(Moment number)> callback);
    /// `callback` takes the place of any earlier one, and may only read. It has heard of all findings by the end of
    /// each tick, for which the game then waits. With none, failures go to standard error.
    void on_finding(std::function<void(const Finding&)> callback);

    // ---- For the engine's own use ----

    /// As `on_finding`, but only for failures, so that the game never waits.
    void on_failure(std::function<void(const Finding&)> callback);
    /// Unless this is set, as it is at first, `on_step` is called only for edits, loads and steps that failed. That is
    /// so only while the recorder `is_on_disk`, unless `even_in_memory` is set.
    void tell_every_step(bool every, bool even_in_memory = false);
    /// Has a light history keep its latest details in memory, for somebody who is watching.
    void keep_recent_detail(bool keeps);
    /// Whether it has been given a file or a store.
    [[nodiscard]] bool is_on_disk() const;
    /// From now on, whichever thread has just added steps to the history calls `follower`. That may read the steps, but
    /// not the tip, and must not throw.
    void follow(std::function<void()> follower);
    /// Has `job` called in the same way, once the steps so far have been added and before any later one is.
    void after_steps(std::function<void()> job);
    /// While this is set, the recorder's thread looks for work every few milliseconds, however little has gathered.
    void set_prompt(bool is_prompt);
    /// Has the game's thread do all of the work from now on. A recorder with no file then goes on in a forked child.
    void end_thread();
    /// Counts the bytes that the game's thread has handed to the recorder's.
    [[nodiscard]] std::uint64_t bytes_handed_over() const;
    /// Whether all of those have been worked through. Any thread may ask, even in a signal handler.
    [[nodiscard]] bool is_caught_up() const;

    /// Replaces the history with `next`, which is a branch of it, and returns the old one. `change` is called
    /// unrecorded, to bring the world to the last moment of `next`. If it throws, the history stays.
    History exchange(History next, const std::function<void()>& change);

    /// Runs `replacement` in place of a command that is yet to run, with `amended_sender()` as its sender. `ahead` is
    /// how many others run first. An empty value withdraws all such requests.
    void amend_command(std::size_t ahead, Value replacement);
    [[nodiscard]] static Writer amended_sender();

    /// Makes a recorder that does not listen to the world, and is given its steps.
    Recorder(World& world, History first, detail::Followed /*followed*/);
    [[nodiscard]] detail::StepMaker& step_maker() const { return *step_maker_; }

private:
    std::unique_ptr<detail::StepMaker> step_maker_;
};

} // namespace oecs
