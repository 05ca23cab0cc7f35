#pragma once

#include <oecs/core/change.hpp>
#include <oecs/core/commands.hpp>
#include <oecs/core/events.hpp>
#include <oecs/core/id_set.hpp>
#include <oecs/core/internal/run_records.hpp>

namespace oecs {

/// A place in a history: the number of steps before it. Step `n` leads from moment `n` to moment `n + 1`.
using Moment = std::uint64_t;

/// The kinds of Step that a history holds.
enum class StepKind : std::uint8_t {
    /// The program's own code wrote, enqueued or emitted between ticks.
    Outside,
    Edit,
    System,
    Command,
    Subscriber,
    Load,
    /// The program asked for something; the steps that follow are what came of it.
    Call,
    /// A tick ended, or was abandoned.
    TickEnd,
};

/// What the program asked for in a Call step: `run_*`, `step_*`, `execute_commands` or `post_changes`.
enum class CallKind : std::uint8_t { Tick, OneSystem, Drain, Post };

struct Step;

namespace detail {

/// The rows that one group has in one page of ids. Its bytes are laid out as docs/formats.md says.
struct Chunk {
    std::uint32_t page = 0;
    std::uint32_t count = 0;
    std::size_t offset = 0;
};

/// Ids that are not alive after a step, and whose version it changed.
struct DeadRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint8_t version = 0;
};

/// The writer of a reload's step.
[[nodiscard]] Writer reload_writer();
/// The writer of a step that stands for a gap.
[[nodiscard]] Writer gap_writer();

/// The facts about a world that change only with a load or a change of program.
struct Setting {
    std::string game{};
    std::uint32_t save_version = 0;
    /// Each pair has the numbers of two recorded types: a component, and the one that it is based on.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> bases{};

    friend bool operator==(const Setting&, const Setting&) = default;
};

/// A NaN or a forgotten mark, as a recording keeps it.
struct StepFinding {
    bool is_nan = false;
    /// How many steps before the one that holds it the guilty step came. A mark is missed only at the next post.
    std::uint32_t steps_back = 0;
    Entity entity{};
    std::uint32_t number = 0; ///< The number of the recorded type.
    std::string field{};
    std::uint32_t count = 1;
};

/// Changes of one kind that the game's subscribers are yet to hear. A step's writes say only what differs afterwards,
/// so these keep what else a subscriber can tell: the order of the changes, and those that a later one undid.
struct UnpostedRun {
    ChangeKind kind = ChangeKind::EntityAdded;
    /// The number of the recorded type, which is 0 for a change to the entities themselves.
    std::uint32_t number = 0;
    Writer writer{};
    /// The entities' ids, as a word of an IdSet and its bits, and a byte with the version of each.
    std::uint32_t word = 0;
    std::uint64_t bits = 0;
    std::string versions{};
    /// The packed row that a removal took away, if a subscriber is given that.
    std::optional<std::string> last_row{};

    template <class Visit> void for_each_entity(Visit visit) const {
        std::size_t index = 0;
        IdSet::for_each_bit(word, bits, [&](std::uint32_t id) {
            visit(make_entity(id, static_cast<std::uint8_t>(versions[index++])));
        });
    }
};

/// Names the set of ids that one system has yet to see through one term `changed` or `added`.
struct UnseenKey {
    /// The number of the recorded type.
    std::uint32_t number = 0;
    Since since = Since::Changed;
    SystemName system{};

    friend auto operator<=>(const UnseenKey&, const UnseenKey&) = default;
};

/// How a step changed one such set. A set that did not exist starts empty.
struct UnseenChange {
    UnseenKey key{};
    /// The ids that came or went, as words of an IdSet and their bits.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> flips{};
    /// Whether the set is no more, because its system was removed.
    bool gone = false;

    friend bool operator==(const UnseenChange&, const UnseenChange&) = default;
};

/// What one run has changed about its own system.
struct SystemAdvance {
    /// The system's place among all systems, in the order of their groups and names.
    std::uint32_t index = 0;
    /// The serial of the first event that it has not seen.
    std::uint64_t next_event = 0;
    /// The patch to the packed row of its described fields.
    std::string patch{};
};

/// Time that a step keeps besides its own: that of a subscriber which ran before it and wrote nothing, or of one of its
/// parts which ran beside others.
struct OtherRun {
    Writer writer{};
    std::uint64_t nanoseconds = 0;
    /// For a part, these are one more than the number of its thread, and its `TimedRun::start`. Otherwise both are 0.
    std::uint64_t thread = 0;
    std::uint64_t start = 0;
};

/// The rarely used parts of a step, kept apart so that ordinary steps stay small.
struct StepExtras {
    /// If this is set, the pending commands, the events and the systems are forgotten before the rest is applied.
    std::shared_ptr<const Setting> reset{};
    std::vector<DeadRun> dead{};
    std::vector<QueuedCommand> enqueued{};
    std::vector<std::uint64_t> dequeued{};
    std::vector<StoredEvent> emitted{};
    std::uint64_t events_dropped_until = 0;
    /// The serials of events that are gone, each with the earlier ones of its type.
    std::vector<std::uint64_t> events_trimmed{};
    std::vector<SystemRecord> systems{};
    /// The group and name of each system that is gone.
    std::vector<std::pair<std::string, std::string>> removed_systems{};
    std::vector<UnseenChange> unseen{};
    /// The recorded types that were copied for lookups of the previous tick.
    std::optional<std::vector<std::uint32_t>> previous{};
    /// The keyframe of that copy of the previous tick, if the step has a `reset` in the middle of a tick that reads
    /// one.
    std::shared_ptr<const Step> loaded_previous{};
    /// The rows that an input marked without changing them, which a replay must mark too.
    std::vector<std::pair<std::uint32_t, std::vector<std::uint32_t>>> marks{};
    std::vector<StepFinding> findings{};
    /// The changes that the step adds to the next post, in order. Within a tick, only its last step has them.
    std::vector<UnpostedRun> unposted{};
    /// The qualified names of the components whose changes during ticks go unrecorded, if that list has changed.
    std::shared_ptr<const std::vector<std::string>> left_out{};
};

} // namespace detail

/// The writes of one kind that one step made to one type. `History::write` gives each of them.
struct WriteGroup {
    ChangeKind kind = ChangeKind::ComponentModified;
    /// Whether the writes were marked. They are not if values were changed through a reference and not marked in the
    /// same step.
    bool marked = true;
    /// The component that was written, or null for EntityAdded and EntityRemoved. It lasts as long as the history.
    const Type* type = nullptr;
    /// How many entities were written to.
    std::size_t count = 0;

    // ---- For the engine's own use ----

    std::uint32_t number = 0; ///< The number of the recorded type.
    /// Whether its modified rows are kept as patches, and not whole.
    bool is_patched = false;
    std::vector<detail::Chunk> chunks{};
    std::string bytes{};
};

/// One thing that happened to a world: the run of a system, a command or a subscriber, an edit, a load, or the start
/// or end of a tick.
struct Step {
    StepKind kind = StepKind::Outside;
    /// Whether it came from outside the game's rules, so that a replay must feed it in.
    bool is_input = false;
    /// Whether it carries on an earlier step, which others interrupted, as when a system drains the queue itself.
    bool continues = false;
    /// For a Call, this is what the program asked for.
    CallKind call = CallKind::Tick;
    Writer writer{};
    /// The tick that was under way or, between ticks, the last that had ended.
    std::uint64_t tick = 0;
    /// The step's writes: removals, then additions, then modifications, and within each by the name of the type.
    std::vector<WriteGroup> writes{};
    /// What it threw, if it failed.
    std::optional<std::string> error{};

    /// The command that a Command step ran, and who enqueued it.
    Value command{};
    Writer sender{};
    /// The step that set this one off, if that was recorded: the one that enqueued a Command, or the one that made the
    /// last change which a Subscriber heard. For any other subscriber, it is the last that wrote anything.
    std::optional<Moment> cause{};

    /// For a Call that runs systems, these are the tick that was asked for and the name of the group.
    Tick call_tick{};
    std::string group{};

    /// How long the step took, without the recorder's own time.
    std::uint64_t nanoseconds = 0;
    /// What the game's code drew and logged during the step, as it was packed for the recorder.
    std::string drawn{};
    /// Whether it drew any shape, and logged any message. An outline has these too.
    bool has_shapes = false;
    bool has_messages = false;

    /// Whether it is a Load that only carried the world over to new code. A replay, which has one code, skips it.
    [[nodiscard]] bool is_reload() const;
    /// Whether it is a Load that stands for steps of an attached game which never arrived.
    [[nodiscard]] bool is_gap() const;
    /// Whether it is the Call that begins a tick.
    [[nodiscard]] bool begins_tick() const {
        return kind == StepKind::Call && !continues && call <= CallKind::OneSystem && clock.next_system.empty();
    }

    // ---- For the engine's own use ----

    /// Whether it is a Call that leads to a post, as all do but a drain.
    [[nodiscard]] bool posts() const { return kind == StepKind::Call && !continues && call != CallKind::Drain; }

    /// The world's clock after the step, and the serial that its next event will have.
    detail::Clock clock{};
    std::uint64_t next_event = 0;
    /// The highest serial that any command has had by then.
    std::uint64_t last_command = 0;
    /// How long the recorder took on the game's thread, after the step.
    std::uint64_t recorder_nanoseconds = 0;
    std::vector<detail::OtherRun> other_runs{};
    std::optional<detail::SystemAdvance> advance{};
    std::shared_ptr<const detail::StepExtras> extras{};
};

/// One stretch of time in which one thread ran a system, a command or a subscriber, or a part of a system.
struct TimedRun {
    /// The step that it belongs to. A subscriber that wrote nothing has no step, and goes with the next.
    Moment step = 0;
    std::uint64_t tick = 0;
    /// Who ran. It is the default writer for the time that the recorder took on the game's thread.
    Writer writer{};
    bool is_recorder = false;
    /// The game's own thread is 0, and its workers count from 1.
    std::uint32_t thread = 0;
    /// When it began, in nanoseconds since the program asked for this tick, step, drain or post.
    std::uint64_t start = 0;
    std::uint64_t nanoseconds = 0;
};

/// A moment that someone has marked.
struct Bookmark {
    Moment moment = 0;
    std::string note{};

    friend bool operator==(const Bookmark&, const Bookmark&) = default;
};

/// A part of a history that cannot be read: its file is damaged or has changed, or it is light and cannot be made
/// again. The message says which ticks, and why.
class Unreadable : public Error {
public:
    using Error::Error;
};

/// One change to one entity.
struct Write {
    /// The number of the step that made the write.
    Moment step = 0;
    Entity entity{};
    ChangeKind kind = ChangeKind::ComponentModified;
    bool marked = true;
    /// The component that was written, or null for EntityAdded and EntityRemoved.
    const Type* type = nullptr;
    /// `before` is empty for an addition, and `after` for a removal. Transient members are defaults. Where a load or
    /// a reload has changed the component's fields, `before` is of the old type.
    Value before{};
    Value after{};
};

/// Names who took a step, such as `ScoreHands`, `Hit`, `inspector`, `outside`, `load`, `reload` or `gap`. For a Call or
/// a TickEnd it says what the step is.
[[nodiscard]] std::string writer_text(const Step& step);

} // namespace oecs
