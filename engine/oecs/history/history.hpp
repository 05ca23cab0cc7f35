#pragma once

#include <oecs/history/step.hpp>
#include <oecs/io/progress.hpp>

#include <any>
#include <map>

namespace oecs {

class GameInfo;
class GameInstance;

namespace detail {
class Backlog;
class Image;
class RecordedTypes;
class StepStore;
} // namespace detail

/// Starts a new instance of a game with an empty world, on any thread. A history uses it to run light ticks again.
using MakeGame = std::shared_ptr<const std::function<std::shared_ptr<GameInstance>()>>;
[[nodiscard]] MakeGame code_of_game(const GameInfo& game);

/// Which writes `History::visit_writes` visits, and how.
struct WriteRange {
    /// Only the steps between these two moments are read.
    Moment from = 0;
    Moment to = ~Moment{0};
    bool oldest_first = false;
    Progress progress{};
};

/// What a history takes, and what for.
struct HistoryUsage {
    struct Written {
        /// The qualified name of a component, `entities`, or `commands, events and systems`.
        std::string name;
        std::uint64_t bytes = 0;
    };

    std::uint64_t disk_bytes = 0;
    std::uint64_t memory_bytes = 0;
    /// How many of the bytes on disk and in memory are keyframes, and how many keyframes there are.
    std::uint64_t keyframe_bytes = 0;
    std::uint64_t keyframes = 0;
    /// How many ticks have ended, and the lowest and highest that the clock has shown. A load may set the clock back.
    std::uint64_t ticks = 0;
    std::uint64_t least_tick = 0;
    std::uint64_t most_tick = 0;
    /// What a tick takes on average once it is compressed, with its share of the keyframes. The newest steps are not
    /// compressed yet, and do not count; it is 0 if there are no others.
    double tick_bytes = 0;
    /// How much the steps wrote to each type before it was compressed, largest first. Light parts count too.
    std::vector<Written> written{};
};

/// The steps that a world went through, from which every moment between `first()` and `last()` can be rebuilt.
///
/// A Recorder makes one, and `open_recording` opens one. Its steps lie compressed in a file or in memory, in segments
/// that each begin with a keyframe, and are read as they are asked for. It needs the game's code only for its light
/// parts. Members that take a moment or a step's number throw Error if it is not kept, and Unreadable if it lies in a
/// part that is damaged, or is light and cannot be made again. One thread may use it at a time.
class History {
public:
    /// A history takes up to 512 MiB of memory unless it is given another limit.
    static constexpr std::size_t default_max_bytes = std::size_t{512} << 20U;

    /// Makes the history of a new world to which nothing has happened.
    History();
    History(History&& other) noexcept;
    History& operator=(History&& other) noexcept;
    ~History();

    /// The earliest moment that is kept. It is 0 until the oldest ticks have had to make room.
    [[nodiscard]] Moment first() const;
    [[nodiscard]] Moment last() const;
    /// Reads the step that leads from the moment `number` to the next.
    [[nodiscard]] Step step(Moment number) const;

    /// A step's outline is all of it but the rows of its writes, what it drew, and the parts for the engine's own use.
    /// It is quick to read, and is there even where the history is light.
    [[nodiscard]] Step outline(Moment number) const;
    /// Calls `visit` with the outline of each step between two moments, in order, until it returns false. It passes
    /// over those that are damaged; see `damage`.
    void visit_outlines(Moment from, Moment to, const std::function<bool(Moment, const Step&)>& visit) const;
    /// Calls `visit` for all that ran in the steps between two moments, in the order of the steps.
    void visit_runs(Moment from, Moment to, const std::function<void(const TimedRun&)>& visit) const;

    /// The bookmarks, in the order of their moments.
    [[nodiscard]] const std::vector<Bookmark>& bookmarks() const;
    /// Gives a moment a bookmark with that note or, given no note at all, takes its bookmark away.
    void set_bookmark(Moment moment, std::optional<std::string> note);

    /// The game that the world belongs to at the last moment.
    [[nodiscard]] const std::string& game() const;

    // ---- Finding moments ----

    /// These return what `World::tick()` and `World::next_system()` did at that moment.
    [[nodiscard]] std::uint64_t tick_at(Moment moment) const;
    [[nodiscard]] std::string next_system_at(Moment moment) const;
    /// The moment at which that tick ended, or at which the world was loaded or first recorded at that tick. If there
    /// are several, it is the latest.
    [[nodiscard]] std::optional<Moment> end_of_tick(std::uint64_t tick) const;
    /// These find the nearest moment before or after this one at which a tick ended, or else return `first()` or
    /// `last()`.
    [[nodiscard]] Moment previous_tick(Moment moment) const;
    [[nodiscard]] Moment next_tick(Moment moment) const;

    /// Whether a moment is at rest, which means that a run can go on from it. One in the middle of a drain or post is
    /// not.
    [[nodiscard]] bool is_at_rest(Moment moment) const;
    /// The nearest moment at rest, from this one on.
    [[nodiscard]] Moment rest_from(Moment moment) const;
    /// The nearest moment at rest before or after this one, with a system, command or edit in between.
    [[nodiscard]] Moment previous_stop(Moment moment) const;
    [[nodiscard]] Moment next_stop(Moment moment) const;

    /// The moment of the keyframe at or before this one, which can be shown even where the history is light; and that
    /// of the next keyframe after it, or else `last()`.
    [[nodiscard]] Moment segment_start(Moment moment) const;
    [[nodiscard]] Moment segment_end(Moment moment) const;

    // ---- Light parts ----

    /// Whether a step's writes are kept only as a checksum, so that reading them means running its segment again.
    [[nodiscard]] bool is_light(Moment number) const;
    /// The runs of such steps, each as the moments before and after it.
    [[nodiscard]] std::vector<std::pair<Moment, Moment>> light_parts() const;
    /// Whether rebuilding that moment takes such a step.
    [[nodiscard]] bool needs_code(Moment moment) const;
    /// Gives it the game's code, or takes that away. `can_remake` says whether it has any.
    void set_code(MakeGame make_game);
    [[nodiscard]] bool can_remake() const;

    // ---- Values ----

    /// The write at `index`, in ascending id, of one group of a step.
    [[nodiscard]] Write write(Moment number, std::size_t group, std::size_t index) const;
    /// The ids that a group wrote to.
    [[nodiscard]] IdSet ids(Moment number, std::size_t group) const;
    /// The index of the write to `id` in one group of a step, if the group has one.
    [[nodiscard]] std::optional<std::size_t> index_of(Moment number, std::size_t group, std::uint32_t id) const;

    /// Calls `visit` for the writes to one entity, alive or dead, from the newest back, until it returns false.
    /// `type` is a qualified name; without one, all its components are included, and its creation and destruction.
    /// It passes over the segments that are damaged; see `damage`. Throws Cancelled.
    void visit_writes(Entity entity, std::string_view type, const std::function<bool(const Write&)>& visit,
                      const WriteRange& range = {}) const;
    /// Lists the writes that `visit_writes` would visit, oldest first.
    [[nodiscard]] std::vector<Write> writes_to(Entity entity, std::string_view type = {}) const;
    /// The latest entity to have had this id by then, alive or not; or null.
    [[nodiscard]] Entity entity_at(Moment moment, std::uint32_t id) const;

    /// The types that the history holds values of, sorted by name. A name appears once for each shape that it has had.
    [[nodiscard]] std::vector<const Type*> types() const;

    /// The qualified names of the components whose values at that moment are out of date, because the recorder was
    /// leaving them out.
    [[nodiscard]] std::vector<std::string> left_out_at(Moment moment) const;

    /// The bytes that `save` would have written at that moment.
    [[nodiscard]] std::string snapshot(Moment moment) const;
    /// The bytes that put a world back at that moment exactly: a system that a fault had disabled stays disabled.
    [[nodiscard]] std::string exact_snapshot(Moment moment) const;

    // ---- Memory, disk and branches ----

    /// About how much memory the steps take, with what has been read of them. The history also holds one copy of the
    /// world, which is not counted.
    [[nodiscard]] std::size_t bytes() const;
    /// Sets the memory limit. Steps that are in no file are dropped past it, oldest first, but the latest tick is
    /// always kept.
    void set_max_bytes(std::size_t max_bytes);
    [[nodiscard]] std::size_t max_bytes() const;
    /// Adds up what the history takes. It reads all outlines and, with `checks_all`, everything else too, so that
    /// `damage` is complete. Throws Cancelled.
    [[nodiscard]] HistoryUsage usage(const Progress& progress = {}, bool checks_all = false) const;
    /// Says of each part that has been passed over so far which ticks could not be read, and why.
    [[nodiscard]] const std::vector<std::string>& damage() const;

    /// Returns a copy of the history that ends at that moment. The two share their steps.
    [[nodiscard]] History until(Moment moment) const;
    /// A whole copy that another thread may read while this one goes on being recorded. They share their steps too.
    [[nodiscard]] History detached() const;
    /// Drops what it can of the steps before that moment.
    void drop_before(Moment moment);

    // ---- For the engine's own use ----

    explicit History(const Step& keyframe, std::shared_ptr<detail::RecordedTypes> types);
    explicit History(std::shared_ptr<detail::StepStore> store);

    /// What is behind it. Like every member, this first waits for the backlog that `wait_for` has named, which stays
    /// with this object when its steps are moved to another.
    [[nodiscard]] detail::StepStore& store() const;
    void wait_for(detail::Backlog* backlog) { backlog_ = backlog; }
    [[nodiscard]] const std::shared_ptr<detail::RecordedTypes>& recorded_types() const;
    /// Reads a step's outline with its commands, events, systems and findings, which a light history keeps too.
    [[nodiscard]] Step summary(Moment number) const;
    /// Rebuilds the world of that moment as an image.
    [[nodiscard]] detail::Image image(Moment moment) const;
    /// Keeps what a tool knows about a step and no recording holds, such as the stack of its failure. The note goes
    /// with its step, into a branch and out of memory. `number` may be `last()`, for the step that is yet to come.
    void add_note(Moment number, std::any note);
    [[nodiscard]] const std::multimap<Moment, std::any>& notes() const;
    [[nodiscard]] detail::Image& tip() const;
    /// Adds a step that has been applied to the tip, which is the image of the last moment.
    void append(const Step& step);
    /// Drops every step without the cost of a keyframe. From then on only the tip and the steps that follow it can be
    /// read, and no moment can be rebuilt.
    void forget_steps();
    /// The last moment that this history and a branch of it have in common.
    [[nodiscard]] Moment last_shared(const History& other) const;
    /// Whether it was opened from a file.
    [[nodiscard]] bool was_opened() const;

private:
    /// Returns the store, after checking that it has the moment.
    [[nodiscard]] detail::StepStore& require(Moment moment) const;
    [[nodiscard]] detail::StepStore& require_step(Moment number) const;

    std::shared_ptr<detail::StepStore> store_;
    detail::Backlog* backlog_ = nullptr;
};

/// A future that was left for another.
struct Branch {
    /// The branch's number. A timeline counts its branches from 1.
    std::uint64_t number = 0;
    /// The last moment that it shares with the timeline's present history.
    Moment fork = 0;
    History history;
    /// What its user calls it. It is empty until the branch is named.
    std::string name{};
};

} // namespace oecs
