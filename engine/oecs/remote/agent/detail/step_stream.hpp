#pragma once

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/io/fork_witness.hpp>
#include <oecs/remote/agent/detail/server.hpp>

namespace oecs::detail {

/// Sends a world's history to one client: a snapshot, and then each step for as long as the client keeps up.
///
/// A step is sent by whichever thread adds it to the history. Only the game's thread calls the members, and each waits
/// for the recorder's thread unless it says otherwise.
class StepStream {
public:
    /// What a client is sent.
    struct Plan {
        /// How much may wait for the client, besides twice a snapshot.
        std::size_t backlog_bytes = 0;
        /// Whether the game keeps its history. The stream then starts at the first moment, and otherwise at the last.
        bool is_kept = false;
        RowForm form = RowForm::Packed;
        /// If this is given, a light history is sent as a recording, which lies at this path for a moment.
        std::filesystem::path scratch_file{};
        /// This is told, on the game's thread, of each NaN and forgotten mark from now on.
        std::function<void(const Finding&)> found{};
    };

    /// The recorder and the client must outlast the stream.
    StepStream(Recorder& recorder, Connection& client, Plan plan);
    StepStream(const StepStream&) = delete;
    StepStream& operator=(const StepStream&) = delete;
    ~StepStream() { recorder_.follow({}); }

    /// The form of the rows that the client reads and writes.
    [[nodiscard]] RowForm form() const { return plan_.form; }

    /// Does what the recorder's thread must not, because it may run the game's code: it describes new types and spells
    /// out findings. Then it sends the steps that have waited for that.
    void attend();
    /// Goes on with the history that was kept, or sends a fresh snapshot if the client has room for one again or
    /// `now` is set. Returns whether all up to the last moment has been sent.
    bool catch_up(bool now = false);
    /// Runs `load`, and sends a snapshot for that request in the place of the steps that it makes.
    void replace(std::uint64_t request, const std::function<void()>& load);
    /// Tells of the world's types, if they have changed.
    void note_schema(const Schema& schema);

    /// Returns the buffer to which other messages are appended, until the next step or `flush`.
    [[nodiscard]] std::string& out();
    void flush() { client_.send(out()); }

    // ---- These do not wait for the recorder's thread ----

    /// Has these messages follow the steps so far, or drops them if those cannot all be sent. A history that is not
    /// kept then forgets its steps.
    void send_after_steps(std::string messages);
    /// Whether `catch_up` or `note_schema` has anything to do that the recorder's thread cannot.
    [[nodiscard]] bool needs_game(const Schema& schema) const;

    /// Whether the stream is still sending the history that was kept.
    [[nodiscard]] bool is_starting() const { return mode_ == Mode::Starting; }
    [[nodiscard]] bool is_congested() const { return client_.backlog() > allowance_; }
    /// The number by which the client knows a moment, if it has been sent it.
    [[nodiscard]] std::optional<Moment> place(Moment moment) const;
    /// Rises with every step and snapshot sent.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Rises with those that took systems away.
    [[nodiscard]] std::uint64_t removals() const { return removals_; }

private:
    enum class Mode : std::uint8_t { Starting, Live, Lagging };

    /// Does what the recorder has called for, and closes the connection if that throws.
    template <class Action> void for_recorder(Action action) noexcept;
    void note_findings();
    void send_steps();
    void write_step();
    void write_snapshot(const Image& image, Moment moment, const char* reason, std::uint64_t request = 0);
    bool write_recording();
    /// Goes on from a moment that the message at that offset gives whole.
    void start_from(Moment moment, std::size_t offset);
    /// Puts the types that the client lacks before the message at that offset.
    void insert_types(std::size_t offset);
    [[nodiscard]] bool has_told(const Schema& schema) const;

    Recorder& recorder_;
    const History& history_;
    Connection& client_;
    const Plan plan_;
    const ForkWitness forks_;
    std::atomic<Mode> mode_;
    std::size_t allowance_;
    /// The moment that the client counts from, and the first step that has not been sent.
    Moment base_ = 0;
    Moment next_ = 0;
    /// The first step that has not been searched for findings, and those that have some which are not told yet.
    Moment unsearched_;
    std::vector<Moment> with_findings_;
    std::atomic<bool> needs_attention_ = false;

    /// The types that the client has been sent. They have the history's numbers and none of the game's code, so any
    /// thread may make values of them.
    RecordedTypes plain_types_;
    std::vector<const Type*> schema_;
    std::atomic<bool> has_loaded_ = false;
    std::atomic<std::uint64_t> revision_ = 0;
    std::atomic<std::uint64_t> removals_ = 0;
    std::size_t steps_in_a_row_ = 0;
    Step step_;
    std::string out_;
};

} // namespace oecs::detail
