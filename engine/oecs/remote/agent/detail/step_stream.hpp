#pragma once

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/history.hpp>
#include <oecs/remote/agent/detail/server.hpp>

namespace oecs::detail {

/// Sends a world's history to one client: a snapshot, and then each step for as long as the client keeps up.
class StepStream {
public:
    /// With `whole`, the stream starts at the history's first moment, and otherwise at its last. All must outlast it.
    StepStream(const History& history, Connection& client, std::size_t backlog_bytes, bool whole, RowForm form);

    /// The form of the rows that the client reads and writes.
    [[nodiscard]] RowForm form() const { return form_; }

    /// The agent calls this as each step ends.
    void note_step(Moment number);
    /// Goes on with the history that was kept, or sends a fresh snapshot if the client has room for one again or
    /// `now` is set. Returns whether all up to the last moment has been sent.
    bool catch_up(bool now = false);
    /// Whether the stream is still sending the history that was kept.
    [[nodiscard]] bool is_starting() const { return mode_ == Mode::Starting; }
    [[nodiscard]] bool is_congested() const { return client_.backlog() > allowance_; }

    /// Runs `load`, and sends a snapshot for that request in the place of the steps that it makes.
    void replace(std::uint64_t request, const std::function<void()>& load);
    /// Tells of the world's types, if they have changed.
    void note_schema(const Schema& schema);

    /// The number by which the client knows a moment, if it has been sent it.
    [[nodiscard]] std::optional<Moment> place(Moment moment) const;
    /// Rises with every step and snapshot sent.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    /// Rises with those that took systems away.
    [[nodiscard]] std::uint64_t removals() const { return removals_; }

    /// Returns the buffer to which other messages are appended, until the next `flush`.
    [[nodiscard]] std::string& out() { return out_; }
    void flush();

private:
    enum class Mode : std::uint8_t { Starting, Live, Lagging };

    void write_step();
    void write_snapshot(const Image& image, Moment moment, const char* reason, std::uint64_t request = 0);
    /// Puts the types that the client lacks before the message at that offset.
    void insert_types(std::size_t offset);

    const History& history_;
    Connection& client_;
    const std::size_t backlog_bytes_;
    const RowForm form_;
    Mode mode_;
    std::size_t allowance_;
    /// The moment of the last snapshot, and the first step that has not been sent.
    Moment base_ = 0;
    Moment next_ = 0;
    std::uint32_t types_sent_ = 1;
    std::vector<const Type*> schema_;
    std::uint64_t revision_ = 0;
    std::uint64_t removals_ = 0;
    std::size_t steps_in_a_row_ = 0;
    std::string out_;
};

} // namespace oecs::detail
