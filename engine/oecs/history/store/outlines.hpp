#pragma once

// Steps as a history keeps them. A step's outline is a row of numbers, with the bytes that are always kept. Its detail
// is what a light recording leaves out: the rows that it wrote, and what it drew. See docs/formats.md.

#include <oecs/history/rows/recorded_types.hpp>
#include <oecs/history/step.hpp>

#include <bit>

namespace oecs::detail {

/// The numbers of one step. Names are given by their numbers in the RecordedTypes, and floats by their bits.
struct Outline {
    /// The three lowest bits of `flags` are the StepKind, and the next two the CallKind.
    enum Flag : std::uint64_t {
        Input = 1U << 5U,
        Continues = 1U << 6U,
        Timed = 1U << 7U,
        CallTimed = 1U << 8U,
        Failed = 1U << 9U,
        RunsCommand = 1U << 10U,
        Shapes = 1U << 11U,
        Messages = 1U << 12U,
        Findings = 1U << 13U,
        /// Its notes have commands that came or went, or events.
        Listed = 1U << 14U,
        /// Its notes say anew which components are left out.
        LeavesOut = 1U << 15U,
    };

    [[nodiscard]] StepKind kind() const { return static_cast<StepKind>(flags & 7U); }
    [[nodiscard]] bool is(std::uint64_t flag) const { return (flags & flag) != 0; }
    /// Whether its detail cannot be made again, and so is kept with the outline.
    [[nodiscard]] bool keeps_detail() const { return is(Input) || kind() == StepKind::Load; }
    /// Whether `sum` is filled in.
    [[nodiscard]] bool ends_sum() const { return is(Input) || kind() == StepKind::TickEnd; }
    /// Whether the world at the moment after it is that of a whole tick, or one that was loaded.
    [[nodiscard]] bool ends_tick() const { return kind() == StepKind::TickEnd || kind() == StepKind::Load; }

    std::uint64_t flags = 0;
    std::uint64_t writer = 0;
    std::uint64_t next_system = 0;
    std::uint64_t tick = 0;
    std::uint64_t clock_tick = 0;
    std::uint64_t delta_time = 0;
    std::uint64_t next_event = 0;
    std::uint64_t last_command = 0;
    std::uint64_t group = 0;
    std::uint64_t call_delta_time = 0;
    /// One more than `SystemAdvance::index`, or 0; and how far that system's next event is behind `next_event`.
    std::uint64_t system = 0;
    std::uint64_t events_unread = 0;
    std::uint64_t group_count = 0;
    std::uint64_t notes_size = 0;
    /// The size of its detail without what it drew, and of the patch within that.
    std::uint64_t detail_size = 0;
    std::uint64_t patch_size = 0;

    // A run that repeats another need not repeat the numbers below.

    /// How many steps before it its cause is, or 0.
    std::uint64_t cause = 0;
    std::uint64_t drawn_size = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t recorder_nanoseconds = 0;
    std::uint64_t runs_size = 0;
    /// The checksum of the details that are not kept, since the last step that `ends_sum`.
    std::uint64_t sum = 0;
};

/// Returns the flags and the numbers that a step's own members give. Names, sizes and its cause are left at 0.
[[nodiscard]] Outline outline_of(const Step& step);
/// Adds a detail to a checksum.
[[nodiscard]] std::uint64_t add_to_sum(std::uint64_t sum, std::string_view detail);
void append_run(std::string& runs, std::uint64_t name, const OtherRun& run);

/// One group of writes, without its rows.
struct GroupOutline {
    std::uint32_t number = 0;
    std::uint32_t count = 0;
    /// The three lowest bits are the ChangeKind. The next says that it is marked, and the next that it is patched.
    std::uint8_t form = 0;

    friend bool operator==(const GroupOutline&, const GroupOutline&) = default;
};

/// The details of some steps, end to end.
struct Details {
    /// The detail of the step at that index, with what it drew.
    [[nodiscard]] std::string_view of(std::size_t index) const {
        return std::string_view{bytes}.substr(starts[index], starts[index + 1] - starts[index]);
    }

    std::string bytes;
    std::vector<std::size_t> starts{0};
};

/// A step on its way into a block. The sizes and the sum of its outline are filled in there.
struct StepParts {
    Outline outline{};
    Span<const WriteGroup> writes{};
    const std::vector<DeadRun>* dead = nullptr;
    /// These are as `write_notes`, `write_unseen` and `append_run` make them.
    std::string_view notes{};
    std::string_view more_notes{};
    std::string_view unseen{};
    std::string_view runs{};
    std::string_view patch{};
    std::string_view drawn{};
};

/// The outlines of some neighbouring steps.
class Outlines {
public:
    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] const Outline& operator[](std::size_t index) const { return rows_[index].outline; }
    [[nodiscard]] Span<const GroupOutline> groups(std::size_t index) const;
    [[nodiscard]] std::string_view notes(std::size_t index) const;
    [[nodiscard]] std::string_view runs(std::size_t index) const;
    /// The detail of a step that `keeps_detail`.
    [[nodiscard]] std::string_view kept_detail(std::size_t index) const;
    /// How many bytes the steps wrote to each recorded type, by its number.
    [[nodiscard]] const std::vector<std::uint64_t>& written() const { return written_; }
    /// About how much memory it takes.
    [[nodiscard]] std::size_t bytes() const;

    /// Adds a step. `sum` is the checksum so far, which it carries on.
    void add(const StepParts& step, Details& details, std::uint64_t& sum);
    /// Adds a copy of a step of other outlines, whose detail is given.
    void add(const Outlines& other, std::size_t index, std::string_view detail, Details& details, std::uint64_t& sum);
    void clear();

    void encode(std::string& out) const;
    /// Throws unless the bytes hold just that many outlines.
    [[nodiscard]] static Outlines decode(std::string_view bytes, std::uint64_t count);
    /// Finds the steps in the bytes of their details. Throws if those are more or fewer.
    [[nodiscard]] Details find_details(std::string bytes) const;

private:
    struct Row {
        Outline outline;
        std::size_t first_group;
        std::size_t kept_at;
    };

    void close_row(const Outline& outline, std::size_t kept_at, Details& details, std::uint64_t& sum);

    std::vector<Row> rows_;
    std::vector<GroupOutline> groups_;
    /// For each step, its notes, its runs, and then its detail if that is kept.
    std::string kept_;
    std::vector<std::uint64_t> written_;
};

/// How much of a step to read.
enum class StepDepth : std::uint8_t { Outline, Notes, Whole };

/// Makes `step` the one at that index, which has the given number. `detail` is looked at only for the whole.
void read_step(Step& step, const Outlines& outlines, std::size_t index, Moment number, StepDepth depth,
               std::string_view detail, const RecordedTypes& types);

/// Reads a step's groups from the start of its detail, one after another.
class GroupReader {
public:
    explicit GroupReader(std::string_view detail) : rest_(detail) {}

    /// Reads the next group. Given a page, the group gets only the chunk for that page, if it has one.
    void read(WriteGroup& group, GroupOutline outline, const RecordedTypes& types,
              std::optional<std::uint32_t> page = {});
    void skip();
    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
};

} // namespace oecs::detail
