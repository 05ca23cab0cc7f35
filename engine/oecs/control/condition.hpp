#pragma once

#include <oecs/history/step.hpp>

namespace oecs {

/// How the left side of a comparison must stand to the right. `Contains` is written `~`.
enum class Relation : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, Contains };

/// A limit on the number of entities that match a query, such as `< 5100`.
struct CountBound {
    Relation relation = Relation::Equal;
    std::uint64_t count = 0;

    [[nodiscard]] bool admits(std::uint64_t found) const;
    friend bool operator==(const CountBound&, const CountBound&) = default;
};

/// What to stop at, or to search history for.
struct Condition {
    /// The kinds of condition, each shown with its text form.
    enum class Kind : std::uint8_t {
        Match,      ///< `Chips.amount < 0`: an entity newly matches query text
        Change,     ///< `change Chips.amount`, `change 42 Chips`: a value is changed, added or removed
        Command,    ///< `command Hit`, `command`: a command runs
        Failure,    ///< `fail Hit`, `fail`: a command fails
        System,     ///< `system Payout`: a system is about to run
        NotANumber, ///< `nan`: a float becomes a NaN
        Event,      ///< `event Died`, `event`: an event is emitted
        Count,      ///< `count > 5100 Transform`: the number of matches comes to meet a bound
        Slow,       ///< `slow 5ms`, `slow 5ms paths`: a system, command or subscriber takes at least this long
    };

    Kind kind = Kind::Match;
    /// The query text, or the name of the type or system. It is empty to match any command, event or slow step.
    std::string subject{};
    /// The field that a Change watches, as FieldPath spells it. It is empty to watch the whole component.
    std::string field{};
    /// The entity that a Change watches. It is null to watch them all.
    Entity entity{};
    /// The bound of a Count, and the time of a Slow.
    CountBound bound{};
    std::uint64_t nanoseconds = 0;

    friend bool operator==(const Condition&, const Condition&) = default;
};

/// Reads a condition's text form. Throws TextError, which suggests the nearest name that the world knows.
[[nodiscard]] Condition parse_condition(const World& world, std::string_view text);
/// Writes a condition's text form.
[[nodiscard]] std::string to_string(const Condition& condition);

/// A condition that a game is watched for, so that it stops when the condition is met.
struct Breakpoint {
    /// Ids count from 1, and none is used twice.
    std::uint64_t id = 0;
    Condition condition{};
    bool enabled = true;
    /// How often the condition has been met.
    std::uint64_t hits = 0;
};

/// The most breakpoints that one game is watched for.
inline constexpr std::size_t max_breakpoints = 256;

/// A step that met a condition.
struct Hit {
    /// The id of the breakpoint, or 0 if a search found the step.
    std::uint64_t breakpoint = 0;
    /// The guilty step, and the moment that shows it: just after it, or just before for a system about to run.
    Moment step = 0;
    Moment moment = 0;
    std::uint64_t tick = 0;
    std::string writer{};
    /// The culprit with the lowest id. It is null for a system, and for a command or event that holds no entity.
    Entity entity{};
    /// The qualified name of the component, command or event, and the field, where they are known.
    std::string type{};
    std::string field{};
    /// One line, such as `tick 12: Payout made 5:v1 match Chips.amount < 0`.
    std::string message{};
    /// The stack of the code that wrote, a frame on each line, if it was caught.
    std::string stack{};
};

} // namespace oecs
