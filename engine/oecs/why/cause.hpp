#pragma once

// What an answer to "why is this value so?" is made of. All values are text, so an answer outlasts its history.

#include <oecs/history/step.hpp>

namespace oecs {

/// What a Cause is about.
enum class CauseKind : std::uint8_t {
    /// A component, or a field of one.
    Value,
    /// Whether the entity has the component.
    Presence,
    /// Whether the entity is alive.
    Life,
    Event,
    Command,
    /// A field of the system that ran. A history does not say when that last changed.
    SystemState,
    /// The transient members of a component, which no history holds.
    Cache,
    /// The last step that wrote anything before a subscriber was called.
    Trigger,
};

/// What happened to a write when its step was run again with one input changed. The order is that of importance.
enum class Influence : std::uint8_t {
    /// Another value was written.
    Value,
    /// The write was not made.
    Whether,
    /// Nothing, until other inputs were changed too.
    Together,
    /// Nothing.
    None,
    /// The input was not tried. Only the history connects it with the write.
    Untried,
};

/// One line of an answer: something that a step read, with the write that last changed it.
struct Cause {
    CauseKind kind = CauseKind::Value;
    Influence influence = Influence::Untried;
    /// The entity, which is null for an event, a command, a system's state and a trigger.
    Entity entity{};
    /// What the entity was called at the time, if that is known.
    std::string label{};
    /// The qualified name of the type, and the path of the field within it.
    std::string type{};
    std::string field{};

    /// The step that wrote or sent it. There is none if that was before the history's first moment, or is not known.
    std::optional<Moment> step{};
    std::uint64_t tick = 0;
    std::string writer{};
    /// The value on each side of the write, on one line. Each is empty where there was none.
    std::string before{};
    std::string after{};
    /// How many writes the line stands for. If they are several, each was made from the one before and nothing else;
    /// the first was in `first_tick`, and `before` is what that one found.
    std::uint64_t writes = 1;
    std::uint64_t first_tick = 0;

    /// Whether the new value is a NaN, or has one in it.
    bool is_nan = false;

    /// Returns what the line is about as a user would type it, such as `Health.hp`.
    [[nodiscard]] std::string subject() const;

    // ---- For the engine's own use ----

    /// For an event or a command, this counts those that its step sent after it.
    std::uint64_t sent_after = 0;
    /// For an event, this is its serial.
    std::uint64_t serial = 0;
    /// Whether the value was read from the copy of the previous tick.
    bool is_previous = false;
    /// For a cache, this is the write that it was read for.
    std::shared_ptr<const Cause> read_for{};
};

/// One call on the way to a write.
struct SourceFrame {
    std::string function{};
    /// The absolute path of the source file. It is empty, and `line` is 0, for code without line tables.
    std::string file{};
    int line = 0;
};

/// An entity that a loop was on.
struct LoopEntity {
    Entity entity{};
    std::string label{};
};

/// Why a step could not be traced.
enum class TraceObstacle : std::uint8_t {
    None,
    /// No code of the game made the write: it was an edit or a load, or is older than the history.
    NoCode,
    CodeMissing,
    CodeChanged,
    Crashes,
    DoesNotRepeat,
    /// The tracer itself could not be started, or failed.
    Tracer,
};

/// What is known about one write.
struct WhyAnswer {
    Cause write{};
    TraceObstacle obstacle = TraceObstacle::None;
    /// A sentence about the obstacle or, without one, about a limit of this answer. It is empty if there is neither.
    std::string note{};

    /// The calls that led to the write, innermost first and without the engine's own.
    std::vector<SourceFrame> stack{};
    /// The index in `stack` of the innermost call in the game's own code.
    std::size_t own_frame = 0;
    /// The entities that the query loops round the write were on, outermost first.
    std::vector<LoopEntity> loops{};

    /// The inputs that decided the write, the most telling first. If there is an obstacle, these are what the history
    /// alone knows, such as the command that ran.
    std::vector<Cause> inputs{};
    /// What was read and made no difference, most recent first. At most 1,000 are listed, without their last writes.
    std::vector<Cause> looked_at{};
    std::size_t looked_at_count = 0;
    /// Whether all that the step read was tried. If not, the note says so.
    bool is_complete = true;

    /// Returns the game's own line that made the write, or null if that is not known.
    [[nodiscard]] const SourceFrame* place() const { return own_frame < stack.size() ? &stack[own_frame] : nullptr; }
    /// Whether this write, as the last on the trail of a NaN, is known to have made it from finite numbers.
    [[nodiscard]] bool is_origin() const { return obstacle == TraceObstacle::None && inputs.empty() && is_complete; }

    // ---- For the engine's own use ----

    /// The moment at which the step began to read.
    Moment began = 0;
};

/// These give the parts of a line as the command line and the window show them: `ticks 1-500`, `magic.cpp:72`,
/// `Settler 42:v1` and `64 -> -103`. Each is empty if it is not known.
[[nodiscard]] std::string ticks_text(const Cause& cause);
[[nodiscard]] std::string place_text(const SourceFrame* frame);
[[nodiscard]] std::string owner_text(Entity entity, const std::string& label);
[[nodiscard]] std::string change_text(const Cause& cause, std::string_view arrow = "->");
/// Says how an input bore on the write, such as `decides whether`. It is empty for one that decided the value.
[[nodiscard]] std::string_view influence_text(Influence influence);

/// Describes a write on one line, such as `tick 500, curses, magic.cpp:72, Settler 42:v1, Health.hp: 64 -> -103`.
[[nodiscard]] std::string to_string(const WhyAnswer& explained);

} // namespace oecs
