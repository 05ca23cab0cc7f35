#pragma once

#include <oecs/history/history.hpp>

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
    /// The memory limit, past which the oldest ticks are dropped from memory. A file keeps them.
    std::size_t max_bytes = History::default_max_bytes;
    /// Components whose changes during ticks are not recorded, by short or qualified name, to reach further back.
    /// The past shows them as they were when last added, loaded or set from outside.
    std::vector<std::string> left_out{};
    /// If a file is given, every step is also appended to it as it ends. See `Recorder::record_to`.
    std::filesystem::path file{};
};

/// Records all that happens to a world: each step's exact writes, marked or not, with who made them and why.
///
///     oecs::Recorder recorder{world, {.file = "run.oecsrec"}};
///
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

    /// Starts a file with the history so far, and goes on appending to it. If the history was read from a recording,
    /// the file keeps every tick of that. Throws if it cannot be written, holds anything but a recording, or is another
    /// recorder's.
    void record_to(const std::filesystem::path& file);
    /// Why the recording is not whole, such as a full disk; empty while it is.
    [[nodiscard]] const std::string& failure() const;

    /// `callback` gets each step's number as it ends, while the world is as that step left it. It may only read.
    void on_step(std::function<void(Moment number)> callback);
    /// `callback` takes the place of any earlier one, and may only read. With none, failures go to standard error.
    void on_finding(std::function<void(const Finding&)> callback);

    // ---- For the engine's own use ----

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
