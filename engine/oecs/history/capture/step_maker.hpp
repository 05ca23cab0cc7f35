#pragma once

#include <oecs/history/capture/findings.hpp>
#include <oecs/history/format/recording_writer.hpp>

#include <chrono>

namespace oecs::detail {

/// The listener behind a Recorder, which turns what the world tells it into the steps of a history.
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
    History exchange(History next, const std::function<void()>& change);
    /// Keeps a step that has been applied to the tip, and tells of it.
    void append(Step step);
    /// Swaps the history for another without a look at the world, and returns the old one.
    History replace(History next);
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
    void system_changes(const SystemRecord& record) override;
    void part_ran(std::chrono::steady_clock::time_point, double, std::size_t) override {}
    void call_begins(Call call, const std::string& group, Tick tick) override;
    void call_ends() noexcept override;
    void previous_copied() override;
    void restore_begins() override;
    void restore_ends() override;
    void world_ends() noexcept override;

    History history;
    WriteFinder write_finder;
    FindingWatch findings;
    std::unique_ptr<RecordingWriter> file;
    /// Why the recording is not whole; empty while it is.
    std::string failure;
    std::function<void(Moment)> on_step;
    std::uint64_t commands_run = 0;
    /// The commands to run in place of others, by the value that `commands_run` will have then.
    std::map<std::uint64_t, Value> amendments;

private:
    /// A step that has begun and not ended. The first is the program's own, and never ends.
    struct Frame {
        Step step;
        /// The rows that the step was handed before another interrupted it, and may still write to until the next post.
        std::vector<std::pair<TypeId, IdSet>> handed{};
    };

    static bool is_tick(Call call) { return call == Call::Tick || call == Call::OneSystem; }
    [[nodiscard]] bool is_outside() const { return calls_.empty() && frames_.size() == 1; }
    [[nodiscard]] Setting setting();
    [[nodiscard]] Step begin_step(StepKind kind, Writer writer) const;
    StepExtras& extras();
    void interrupt();
    void close(Step step, bool even_if_empty);
    void describe_everything();
    /// Compares the whole world, and records any difference as a load.
    void resynchronise();
    void notice_systems();
    void require_outside(const char* operation) const;
    void touch_again(Frame& frame);
    /// Gives the open step the changes that wait for the next post: `all` of them, or those that no step has yet.
    void note_unposted(bool all);
    /// Gives the open step what it takes to bring `known` up to the world's sets for the terms `changed` and `added`.
    /// Unless `all` is set, it looks only where they may have changed since it last did.
    void note_unseen(const UnseenImage& known, bool all);
    void touch_managed();
    void end_tick();
    /// Makes the file hold `next`, which is about to take the history's place.
    void branch_file(const History& next);
    /// Tells the game that a value of `type` could not be recorded or, given no type, that nothing more can.
    void fail(const Type* type, const std::string& message);
    void abandon(const std::string& reason) noexcept;

    State& state_;
    bool attached_ = true;
    std::vector<Frame> frames_;
    std::vector<Call> calls_;
    std::optional<StepExtras> extras_;
    std::uint64_t tick_ = 0; ///< The tick under way, while `calls_` has one.
    std::optional<QueuedCommand> next_command_;
    /// For each pending command, the step that enqueued it.
    std::unordered_map<std::uint64_t, Moment> enqueued_in_;
    std::optional<Moment> last_writing_;
    WriteFinder::Notes notes_;
    std::string drawn_;
    std::chrono::steady_clock::time_point began_;
    /// Why the file could not follow a branch. It is told afterwards, so that it belongs to the new branch.
    std::string branch_failure_;
};

} // namespace oecs::detail
