#pragma once

#include <oecs/history/capture/step_builder.hpp>
#include <oecs/io/fork_witness.hpp>

namespace oecs::detail {

/// The way from the game's thread to a history: a backlog, and the builder that empties it. The history waits for the
/// backlog whenever it is read, so it always seems up to date. Only the game's thread calls the members.
class RecordingPipe final : Backlog::Reader {
public:
    explicit RecordingPipe(History first);
    RecordingPipe(const RecordingPipe&) = delete;
    RecordingPipe& operator=(const RecordingPipe&) = delete;
    ~RecordingPipe();

    [[nodiscard]] Backlog& backlog() { return *backlog_; }
    /// The part of the history's last moment that the game's thread keeps.
    [[nodiscard]] RunImage& run_image() { return *run_image_; }

    /// These give the number of a type or a name. A new one has to wait for the backlog.
    std::uint32_t number(const Type& type);
    std::uint32_t number(Writer writer);
    /// Lets go of the types that have been numbered, whose code may be about to go.
    void forget_types() { type_numbers_.clear(); }

    /// Adds the End record of a step whose rows are in the backlog. `clock` is called last, and returns the recorder's
    /// time. Throws, and adds nothing, if one of its values is more than a file can hold.
    void end_step(const Step& step, EndHead head, const std::function<std::uint64_t()>& clock);
    void add_post() { backlog_->add(RecordKind::Post, {}); }
    /// Adds a keyframe if the builder has asked for one.
    void offer_keyframe();
    /// Whether the last step is safe in the file only after `write_out_now`.
    [[nodiscard]] bool must_write_out() { return backlog_->take_overrun() || writes_each_step_; }
    void write_out_now();

    /// Whether `settle` has a failure to tell of.
    [[nodiscard]] bool has_failed() const {
        return file_has_failed_.load(std::memory_order_relaxed) || backlog_->has_failed();
    }
    /// Waits for the backlog. Returns why the file has stopped, if that is news. Throws what the builder has thrown.
    std::string settle();
    /// Returns the findings that have not been told yet, and says whether to gather those from now on.
    std::vector<std::pair<Moment, StepFinding>> take_findings(bool gathers);

    /// Begins to make steps for the history as it is now, or stops to.
    void start();
    void stop();
    /// Makes the history's store if it is to outlast a crash, and moves the backlog into the history's file.
    void follow_file();
    /// Swaps the history for a branch of it, which takes over its file, and returns the old one.
    History replace(History next);

    /// Whether `fork` has left it in a process that has neither its thread nor the right to its file. It then lets go
    /// of both, and has an empty history.
    [[nodiscard]] bool was_left_by_fork() { return forks_.is_in_child() && leave_parent(); }

    History history;

private:
    void take(RecordKind kind, std::string_view bytes, std::uint64_t end) override;
    [[nodiscard]] std::uint64_t needed_from() const override;
    void write_out() override;
    bool leave_parent();
    std::uint32_t next_system_number(const std::string& name, std::uint32_t writer);
    void add_record(RecordKind kind, const Step& step, EndHead head, const std::function<std::uint64_t()>& clock);

    StepStore* store_;
    RunImage* run_image_ = nullptr;
    std::unique_ptr<StepBuilder> builder_;
    std::unique_ptr<Backlog> backlog_;
    ForkWitness forks_;
    std::atomic<bool> file_has_failed_{false};
    /// The writer whose file the backlog has last been fitted to, or 0.
    std::uint64_t followed_file_ = 0;
    bool is_mapped_ = false;
    bool writes_each_step_ = false;
    bool has_new_numbers_ = false;
    std::uint64_t keyframes_sent_ = 0;

    std::unordered_map<const Type*, std::pair<TypeRef, std::uint32_t>> type_numbers_;
    /// For each writer, this is the system that came next the last time, with its name.
    std::vector<std::pair<std::uint32_t, std::string_view>> next_systems_;
    std::array<std::string, 6> parts_;
    std::string large_;
};

} // namespace oecs::detail
