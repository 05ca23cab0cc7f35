#pragma once

#include <oecs/history/capture/recording_pipe.hpp>
#include <oecs/history/capture/row_copier.hpp>
#include <oecs/history/capture/system_watch.hpp>

#include <chrono>

namespace oecs::detail {

/// The listener behind a Recorder. It runs on the game's thread, and turns what the world tells it into the records of
/// which its pipe makes the steps of a history.
class StepMaker final : public WriteListener {
public:
    StepMaker(World& world, std::optional<History> earlier, RecorderOptions options);
    /// Makes one that is given its steps, and does not listen to the world.
    StepMaker(World& world, History first);
    StepMaker(const StepMaker&) = delete;
    StepMaker& operator=(const StepMaker&) = delete;
    ~StepMaker();

    void flush();
    void leave_out(std::vector<std::string> types);
    void record_to(const std::filesystem::path& file, bool light);
    History exchange(History next, const std::function<void()>& change);
    /// Keeps a step that has been applied to the tip, and tells of it.
    void append(const Step& step);
    /// Waits for the steps so far, and tells of the findings and failures among them.
    void settle();
    /// Whether it listens to the world. It does not once it has had to give up, nor if it is given its steps.
    [[nodiscard]] bool listens() const { return attached_; }

    void step_begins(Writer writer) override;
    void step_fails(const std::string& message) override;
    void step_ends() noexcept override;
    void command_begins(const QueuedCommand& command) override;
    void queue_changes(CommandStatus status, const QueuedCommand& command) override;
    void event_emitted(const StoredEvent& event) override;
    void drawn(std::string_view packed) override { drawn_ += packed; }
    void events_dropped(std::uint64_t until) override;
    void events_trimmed(std::uint64_t last) override;
    void system_changes(const SystemSlot& system) override;
    void part_ran(std::chrono::steady_clock::time_point start, double seconds, std::size_t thread) override;
    void call_begins(Call call, const std::string& group, Tick tick) override;
    void call_ends() noexcept override;
    void previous_copied() override;
    void restore_begins() override;
    void restore_ends() override;
    void world_ends() noexcept override;

    RecordingPipe pipe;
    RowCopier rows;
    /// Why the recording is not whole; empty while it is.
    std::string failure;
    std::function<void(Moment)> on_step;
    /// Unless this is set, `on_step` is called only after an edit, a load or a failure, so that the game need not wait
    /// for its other steps.
    bool tells_every_step = true;
    bool tells_steps_in_memory = true;
    bool is_on_disk = false;
    std::function<void(const Finding&)> on_finding;
    /// If `on_finding` is set, this says whether it gets NaNs and forgotten marks too, as each call ends.
    bool tells_all_findings = true;
    std::uint64_t commands_run = 0;
    /// The commands to run in place of others, by the value that `commands_run` will have then.
    std::map<std::uint64_t, Value> amendments;

private:
    using TimePoint = std::chrono::steady_clock::time_point;

    /// What is known of a step before it ends.
    struct Opening {
        StepKind kind = StepKind::Outside;
        bool is_input = false;
        bool continues = false;
        Writer writer{};
        CallKind call = CallKind::Tick;
        Tick call_tick{};
        std::string_view group{};
    };

    /// A run that has begun and not ended. The first is the program's own, and never ends.
    struct Frame {
        Opening opening;
        bool has_record = false;
        std::optional<std::string> error{};
        QueuedCommand command{};
        /// For a subscriber to changes, it is who made the last of them.
        std::optional<Writer> prompter{};
        /// The rows that the step was handed before another interrupted it, and may still write to until the next post.
        std::vector<std::pair<TypeId, IdSet>> handed{};
    };

    static bool is_tick(Call call) { return call == Call::Tick || call == Call::OneSystem; }
    [[nodiscard]] bool is_outside() const { return calls_.empty() && depth_ == 0; }
    [[nodiscard]] bool has_news() const;
    [[nodiscard]] Frame& frame() { return frames_[depth_]; }
    [[nodiscard]] Setting setting();
    [[nodiscard]] Opening opening(StepKind kind, Writer writer = {}) const;
    [[nodiscard]] Opening continuation() const;
    StepExtras& extras();
    void interrupt();
    /// Ends a step. `flags` are those of an EndHead, and `run` is the run that it is a part of, if any.
    void close(const Opening& opened, std::uint32_t flags, Frame* run = nullptr);
    void describe(const Opening& opened, Frame* run);
    void apply_progress(RunImage& image);
    void finish_close(std::optional<Moment> told);
    void clear_step();
    /// Has the next step keep the time since the last, as that of a writer which has no step for it.
    void note_idle_run(Writer writer);
    void describe_everything();
    /// Compares the whole world, and records any difference as a load.
    void resynchronise();
    void require_outside(const char* operation) const;
    void touch_again(Frame& run);
    /// Gives the open step the changes that wait for the next post: `all` of them, or those that no step has yet.
    void note_unposted(bool all);
    /// Gives the open step what it takes to bring `known` up to the world's sets for the terms `changed` and `added`.
    /// Unless `all` is set, it looks only where they may have changed since it last did.
    void note_unseen(const UnseenImage& known, bool all);
    void touch_managed();
    void end_tick();
    /// Tells the game that a value of `type` could not be recorded or, given no type, that the file or all has stopped.
    void fail(const Type* type, const std::string& message);
    void abandon(const std::string& reason) noexcept;
    void stop_listening();

    State& state_;
    SystemWatch systems_;
    bool attached_ = true;
    /// A store is made only when there is something to put into it.
    bool is_first_step_ = true;
    /// Those beyond the depth keep their memory for the next run.
    std::deque<Frame> frames_{1};
    std::uint32_t depth_ = 0;
    std::vector<Call> calls_;
    std::uint64_t tick_ = 0; ///< The tick under way, while `calls_` has one.
    std::optional<QueuedCommand> next_command_;

    /// The step that is being made, without its writes.
    Step step_;
    std::shared_ptr<StepExtras> extras_ = std::make_shared<StepExtras>();
    bool has_extras_ = false;
    SystemAdvance advance_;
    const SystemSlot* advanced_ = nullptr;
    std::string drawn_;
    /// Whether a type whose marks the game depends on was handed out since the last post, and during this call.
    bool awaits_marks_ = false;
    bool may_have_missed_marks_ = false;

    TimePoint call_began_;
    TimePoint began_;
    /// The recorder's time that no step has yet.
    std::uint64_t own_nanoseconds_ = 0;
    /// The time of the running step, if it was told that and has not measured it.
    std::optional<std::uint64_t> reported_nanoseconds_;
    /// What `part_ran` has been told for each thread but the game's, in the order in which they were first seen.
    std::vector<std::size_t> threads_;
};

} // namespace oecs::detail
