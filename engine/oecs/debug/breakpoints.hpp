#pragma once

#include <oecs/core/log.hpp>
#include <oecs/history/step.hpp>

#include <chrono>

namespace oecs {

class Session;

namespace detail {
class Watch;
class Travel;
} // namespace detail

/// What to stop at, or to search history for.
struct Condition {
    /// With the text form of each.
    enum class Kind : std::uint8_t {
        Match,      ///< `Chips.amount < 0`: an entity newly matches query text
        Change,     ///< `change Chips.amount`, `change 42 Chips`: a value is changed, added or removed
        Command,    ///< `command Hit`, `command`: a command runs
        Failure,    ///< `fail Hit`, `fail`: a command fails
        System,     ///< `system Payout`: a system is about to run
        NotANumber, ///< `nan`: a float becomes a NaN
    };

    Kind kind = Kind::Match;
    /// The query text, or the name of the type or system. Empty for any command.
    std::string subject{};
    /// For a Change: as FieldPath spells it, or empty for the whole component.
    std::string field{};
    /// For a Change: null for any entity.
    Entity entity{};

    friend bool operator==(const Condition&, const Condition&) = default;
};

/// Reads a condition's text form. Throws TextError, which suggests the nearest name that the session knows.
[[nodiscard]] Condition parse_condition(const Session& session, std::string_view text);
/// Writes that text form.
[[nodiscard]] std::string to_string(const Condition& condition);

/// A step that met a condition.
struct Hit {
    /// The breakpoint's id; 0 for what a search found.
    std::uint64_t breakpoint = 0;
    /// The guilty step, and the moment that shows it: just after it, or just before for a system about to run.
    Moment step = 0;
    Moment moment = 0;
    std::uint64_t tick = 0;
    std::string writer{};
    /// The culprit with the lowest id; null for a system, and for a command that holds no entity.
    Entity entity{};
    /// The qualified name of the component or command, and the field, where they are known.
    std::string type{};
    std::string field{};
    /// One line, such as `tick 12: Payout made 5:v1 match Chips.amount < 0`.
    std::string message{};

    // ---- For the engine's own use ----

    std::uint64_t generation = 0;
};

/// A condition that a session watches for.
struct Breakpoint {
    /// Counts from 1, and is never used again.
    std::uint64_t id = 0;
    Condition condition{};
    bool enabled = true;
    /// How often it has been met.
    std::uint64_t hits = 0;
};

/// A session's breakpoints, reached through `Session::breakpoints()`. `Session::stopping_hit()` says when one has
/// stopped it. Watching a step costs about what that step wrote.
class Breakpoints {
public:
    /// `add` refuses more.
    static constexpr std::size_t max_count = 256;

    Breakpoints(const Breakpoints&) = delete;
    Breakpoints& operator=(const Breakpoints&) = delete;
    ~Breakpoints();

    /// Takes a condition's text form and returns the breakpoint's id. One that is there already is switched on instead.
    /// Starts the session's recording if that is off. Throws TextError.
    std::uint64_t add(std::string_view condition);
    /// These two throw if there is no such breakpoint.
    void remove(std::uint64_t id);
    void set_enabled(std::uint64_t id, bool enabled);

    /// Oldest first.
    [[nodiscard]] const std::vector<Breakpoint>& all() const { return all_; }
    [[nodiscard]] bool any_enabled() const;
    /// The hits in the present history, in the order of their steps.
    [[nodiscard]] const Log<Hit>& hits() const { return hits_; }
    /// Rises whenever `all()` or `hits()` changes.
    [[nodiscard]] std::uint64_t revision() const { return revision_ + hits_.revision(); }

    // ---- For the engine's own use ----

    explicit Breakpoints(Session& session);

private:
    friend class detail::Travel;

    [[nodiscard]] std::size_t index_of(std::uint64_t id) const;
    /// Has each take the world as it is for its starting point, or only those that have none.
    void arm(bool afresh);
    void give_up(std::size_t index, const Error& error);
    void check_step(Moment number, bool replaying);
    void check_next_system(const std::string& system);
    void note(Breakpoint& breakpoint, Hit hit);

    Session& session_;
    std::vector<Breakpoint> all_;
    /// One for each breakpoint; null until it is armed.
    std::vector<std::unique_ptr<detail::Watch>> watches_;
    Log<Hit> hits_;
    std::uint64_t last_id_ = 0;
    std::uint64_t revision_ = 0;
};

/// Searches a session's history backwards for the latest step that met a condition, in slices of time. It changes
/// nothing; to cancel it, destroy it. The session must outlast it, and may run or scrub between slices.
class HistorySearch {
public:
    using Duration = std::chrono::steady_clock::duration;

    /// Looks for a hit whose moment is before `before`, so that a search from one hit finds the one before it.
    /// `history().last() + 1` searches everything. Throws TextError.
    HistorySearch(const Session& session, std::string_view condition, Moment before);
    HistorySearch(const HistorySearch&) = delete;
    HistorySearch& operator=(const HistorySearch&) = delete;
    ~HistorySearch();

    /// Goes on for about `budget`, and returns true once it is done. Throws if the session has branched meanwhile.
    bool run(Duration budget = Duration::max());
    /// From 0 to 1.
    [[nodiscard]] double progress() const;
    /// Once it is done: the hit, or nothing if the history holds none.
    [[nodiscard]] const std::optional<Hit>& found() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace oecs
