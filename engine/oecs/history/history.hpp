#pragma once

#include <oecs/history/step.hpp>

#include <any>
#include <deque>
#include <map>

namespace oecs {

namespace detail {
enum class SavedFaults : std::uint8_t;
class Image;
class RecordedTypes;
class RowCodec;
struct RecordingOrigin;
} // namespace detail

/// The steps that a world went through, from which every moment between `first()` and `last()` can be rebuilt.
///
/// A Recorder makes one, and `open_recording` reads one. It needs none of the game's code. Members that take a moment
/// or a step's number throw if it is not kept.
class History {
public:
    /// A history takes up to 512 MiB unless it is given another limit.
    static constexpr std::size_t default_max_bytes = std::size_t{512} << 20U;

    /// Makes the history of a new world to which nothing has happened.
    History();
    History(History&& other); // NOLINT(performance-noexcept-move-constructor): moving a deque takes memory
    History& operator=(History&& other) noexcept;
    ~History();

    /// The earliest moment that is kept. It is 0 until the oldest ticks have had to make room.
    [[nodiscard]] Moment first() const { return first_; }
    [[nodiscard]] Moment last() const { return first_ + steps_.size(); }
    /// The step that leads from the moment `number` to the next. It lasts until it is dropped.
    [[nodiscard]] const Step& step(Moment number) const;

    /// A step's outline is all of it but the rows of its writes, what it drew, and the parts for the engine's own use.
    /// It is quick to read, and is there even where the history is light.
    [[nodiscard]] Step outline(Moment number) const { return step(number); }
    /// Calls `visit` with the outline of each step between two moments, in order, until it returns false.
    void visit_outlines(Moment from, Moment to, const std::function<bool(Moment, const Step&)>& visit) const;
    /// Calls `visit` for all that ran in the steps between two moments, in the order of the steps.
    void visit_runs(Moment from, Moment to, const std::function<void(const TimedRun&)>& visit) const;

    /// The bookmarks, in the order of their moments.
    [[nodiscard]] const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
    /// Gives a moment a bookmark with that note or, given no note at all, takes its bookmark away.
    void set_bookmark(Moment moment, std::optional<std::string> note);

    /// The game that the world belongs to at the last moment.
    [[nodiscard]] const std::string& game() const;

    // ---- Finding moments ----

    /// These return what `World::tick()` and `World::next_system()` did at that moment.
    [[nodiscard]] std::uint64_t tick_at(Moment moment) const;
    [[nodiscard]] const std::string& next_system_at(Moment moment) const;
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

    // ---- Values ----

    /// The write at `index`, in ascending id, of one group of a step.
    [[nodiscard]] Write write(Moment number, std::size_t group, std::size_t index) const;
    /// The ids that a group wrote to.
    [[nodiscard]] IdSet ids(Moment number, std::size_t group) const;
    /// The index of the write to `id` in one group of a step, if the group has one.
    [[nodiscard]] std::optional<std::size_t> index_of(Moment number, std::size_t group, std::uint32_t id) const;

    /// Calls `visit` for the writes to one entity, alive or dead, from the newest back, until it returns false.
    /// `type` is a qualified name; without one, all its components are included, and its creation and destruction.
    void visit_writes(Entity entity, std::string_view type, const std::function<bool(const Write&)>& visit) const;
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

    // ---- Memory and branches ----

    /// About how much memory the steps take. The history also holds one copy of the world, which is not counted.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    /// Sets the memory limit, past which the oldest ticks are dropped. The latest tick is always kept.
    void set_max_bytes(std::size_t max_bytes);
    [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }

    /// Returns a copy of the history that ends at that moment. The two share their steps.
    [[nodiscard]] History until(Moment moment) const;
    /// A whole copy that another thread may read while this one goes on being recorded. They share their steps too.
    [[nodiscard]] History detached() const;
    /// Drops what it can of the steps before that moment.
    void drop_before(Moment moment);

    // ---- For the engine's own use ----

    explicit History(const Step& keyframe, std::shared_ptr<detail::RecordedTypes> types);
    [[nodiscard]] detail::Image image(Moment moment) const;
    /// Returns the step that builds the world of the first moment from nothing.
    [[nodiscard]] const Step& first_keyframe() const { return *keyframes_.front().step; }
    /// Keeps what a tool knows about a step and no recording holds, such as the stack of its failure. The note goes
    /// with its step, into a branch and out of memory. `number` may be `last()`, for the step that is yet to come.
    void add_note(Moment number, std::any note) { notes_.emplace(number, std::move(note)); }
    [[nodiscard]] const std::multimap<Moment, std::any>& notes() const { return notes_; }
    [[nodiscard]] detail::Image& tip() const { return *tip_; }
    /// The step that enqueued a command which is pending at the last moment, if that is kept.
    [[nodiscard]] std::optional<Moment> enqueuing_step(std::uint64_t serial) const;
    /// Adds a step that has been applied to the tip, which is the image of the last moment.
    void append(Step step);
    /// Drops every step without the cost of a keyframe. From then on only the tip and the steps that follow it can be
    /// read, and no moment can be rebuilt.
    void forget_steps();
    /// The last moment that this history and a branch of it have in common.
    [[nodiscard]] Moment last_shared(const History& other) const;

    /// The file that this history was read from, if any, and the last moment that the two have in common.
    struct Origin {
        std::shared_ptr<const detail::RecordingOrigin> recording;
        Moment last = 0;
    } origin;

private:
    struct Keyframe {
        Moment moment;
        std::shared_ptr<const Step> step;
    };

    void require(Moment moment) const;
    [[nodiscard]] std::string write_snapshot(Moment moment, detail::SavedFaults faults) const;
    [[nodiscard]] detail::Image image(Moment moment, std::shared_ptr<detail::RecordedTypes> types) const;
    [[nodiscard]] History copy_until(Moment moment, std::shared_ptr<detail::RecordedTypes> types) const;
    [[nodiscard]] const Step& leading_to(Moment moment) const;
    [[nodiscard]] bool ends_tick(Moment moment) const;
    void index(std::shared_ptr<const Step> step);
    void drop_oldest();
    [[nodiscard]] std::string packed_at(Moment moment, std::uint32_t number, std::uint32_t id) const;
    [[nodiscard]] const std::deque<Moment>& steps_of(std::uint32_t number) const;

    Moment first_ = 0;
    std::deque<std::shared_ptr<const Step>> steps_;
    std::deque<Keyframe> keyframes_;
    std::multimap<Moment, std::any> notes_;
    std::vector<Bookmark> bookmarks_;
    /// For each recorded type, the steps that wrote to it.
    std::vector<std::deque<Moment>> by_type_;
    std::unique_ptr<detail::Image> tip_;
    std::size_t bytes_ = 0;
    std::size_t max_bytes_ = default_max_bytes;
    std::size_t bytes_since_keyframe_ = 0;
    std::size_t work_since_keyframe_ = 0;
};

namespace detail {
/// About how much memory a step takes.
std::size_t bytes_of(const Step& step);
} // namespace detail

} // namespace oecs
