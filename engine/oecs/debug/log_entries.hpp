#pragma once

// What a session's logs hold. `tick` is the tick that was under way or, between ticks, the last that had ended.
// `step` is the number of the entry's step in the session's history, so `go_to(*step + 1)` shows what it did, unless
// it is before `History::first()`.

#include <oecs/core/commands.hpp>
#include <oecs/history/step.hpp>
#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

namespace oecs {

/// A command, whose one entry is amended when it leaves the queue, or a hand edit, which is done when it is logged.
struct CommandEntry {
    std::uint64_t tick = 0;
    /// `Enqueued` while it is pending.
    CommandStatus status = CommandStatus::Enqueued;
    /// A system, a command, or what was passed to `Session::send`; `inspector` for an edit.
    std::string sender{};
    /// The command, which can be changed and sent again. An edit has none.
    Value value{};
    /// What an edit did, such as `set 42:v3 Health.value=7`.
    std::string edit{};
    /// The first entity that an edit touched.
    Entity entity{};
    /// If the entry failed, this says why.
    std::string error{};
    /// The command's `QueuedCommand::serial` in the world's queue.
    std::uint64_t queue_serial = 0;
    /// The step that ran or removed it or, while it is pending, the one that enqueued it.
    std::optional<Moment> step{};
};

/// An event, and who emitted it.
struct EventEntry {
    std::uint64_t tick = 0;
    std::string sender{};
    Value value{};
    std::optional<Moment> step{};
};

/// What failed, or what was noticed.
enum class ProblemKind : std::uint8_t {
    Command,
    System,
    Subscriber,
    Load,
    NotANumber,
    ForgottenMark,
    Recording,
    Script
};

/// Something that went wrong inside a game, without stopping its session.
struct Problem {
    ProblemKind kind = ProblemKind::Command;
    std::uint64_t tick = 0;
    /// The command as a console line, or the system, subscriber or file.
    std::string source{};
    std::string message{};
    /// A line for each frame, if known.
    std::string stack{};
    /// The value at fault, if there is one.
    Entity entity{};
    TypeId type{};
    std::string field{};
    /// The guilty step.
    std::optional<Moment> step{};
    /// How many more times the same writer has made a NaN of this field or forgotten to mark it, and in which tick
    /// last.
    std::uint64_t repeats = 0;
    std::uint64_t last_tick = 0;
    /// Whether the problem has just arisen. It is false if it was only listed again, because the history branched or
    /// gave way to another branch.
    bool is_news = true;
    /// What was found in a script, which `source` names: the file at fault, which may be a header, and the place in it,
    /// from 1, or 0 if there is none.
    std::string file{};
    int line = 0;
    int column = 0;
    bool is_warning = false;
    /// Set once the script has been saved again. What is still wrong then has a new entry.
    bool is_outdated = false;
};

/// One line, such as `tick 3: system "move" failed: out of bounds`.
[[nodiscard]] std::string to_string(const Problem& problem);

} // namespace oecs
