#pragma once

#include <oecs/history/history.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/history/store/block.hpp>
#include <oecs/history/store_options.hpp>
#include <oecs/io/output.hpp>

namespace oecs::detail {

class RecordingWriter;
struct RemadeSegment;

/// Whether a step leaves the world between two ticks and outside any call, where a keyframe may follow.
[[nodiscard]] inline bool is_between_ticks(const Step& step) {
    return step.clock.next_system.empty() && step.kind != StepKind::Call &&
           (step.kind == StepKind::TickEnd || (step.is_input && step.kind != StepKind::Command));
}

/// About how long it takes to make again the details of steps with that `BlockHead::work` and time; and how long a
/// light segment may take.
[[nodiscard]] constexpr std::uint64_t remake_nanoseconds(std::uint64_t work, std::uint64_t nanoseconds) {
    return nanoseconds + work * 3 / 2;
}
inline constexpr std::uint64_t longest_remake = 1'200'000'000;

/// What is behind a History: its steps in blocks, of which the newest is still open, and the keyframes among them. A
/// segment is a keyframe with the steps up to the next.
///
/// step_store.cpp reads it, step_store_growth.cpp adds to it and keeps it within its limits, and step_store_copies.cpp
/// makes branches and slices of it. One thread uses it at a time.
class StepStore {
public:
    using Blocks = std::deque<std::shared_ptr<Block>>;

    /// A step, found. It is good until the store is next used.
    struct Found {
        const Outlines& outlines;
        std::size_t index;

        [[nodiscard]] const Outline& outline() const { return outlines[index]; }
    };

    explicit StepStore(std::shared_ptr<RecordedTypes> recorded);
    StepStore(const StepStore&) = delete;
    StepStore& operator=(const StepStore&) = delete;
    ~StepStore();

    // ---- Reading. All of it throws Unreadable for a part that cannot be had. ----

    [[nodiscard]] Moment first() const { return first_; }
    [[nodiscard]] Moment last() const { return open_first_ + open_.size(); }
    /// The blocks that are closed, keyframes included, in order.
    [[nodiscard]] const Blocks& blocks() const { return blocks_; }
    [[nodiscard]] const Outlines& open_outlines() const { return open_; }
    /// The closed block that has this step, or null if it is in the open one.
    [[nodiscard]] const Block* block_of(Moment number) const;
    /// The keyframe at or before a moment, and the moment of the next keyframe after it, or else `last()`.
    [[nodiscard]] const Block& keyframe_of(Moment moment) const;
    [[nodiscard]] Moment segment_end(Moment moment) const;

    [[nodiscard]] bool has_keyframes() const { return !keyframes_.empty(); }
    /// Whether no closed block has a tick below one of the block before it.
    [[nodiscard]] bool has_rising_ticks() const { return has_rising_ticks_; }

    [[nodiscard]] Found find(Moment number) const;
    /// The outline of the step that leads to a moment, or of the first keyframe.
    [[nodiscard]] Outline leading_to(Moment moment) const;
    /// A step's detail, which is made again if the history is light there. It is good until the store is next used.
    [[nodiscard]] std::string_view detail(Moment number) const;
    /// A step of this one's segment whose detail could be had only by running the segment again now, if there is any.
    [[nodiscard]] std::optional<Moment> step_to_remake(Moment number) const;
    /// Runs the segment of that step again, and keeps what it made in `remade` and in the cache.
    void remake(Moment number) const;
    void read(Step& step, Moment number, StepDepth depth) const;
    [[nodiscard]] std::shared_ptr<const Outlines> outlines_of(const Block& block) const;
    [[nodiscard]] Step read_keyframe(const Block& keyframe, StepDepth depth = StepDepth::Whole) const;
    /// The checksum that is under way at a moment; see `Outline::sum`.
    [[nodiscard]] std::uint64_t sum_at(Moment moment) const;

    [[nodiscard]] Image image(Moment moment) const;
    /// Brings an image of the moment `from` to a later one, from there or from a keyframe, whichever is quicker.
    void move_on(Image& image, Moment from, Moment to) const;
    /// The image of the last moment. It is rebuilt if there is none.
    [[nodiscard]] Image& tip() const;
    void set_tip(Image tip) { tip_ = std::make_unique<Image>(std::move(tip)); }
    void forget_tip() { tip_.reset(); }

    /// Calls `action`, and turns an Error from it into an Unreadable that names the file and the ticks of that moment.
    template <class Action> decltype(auto) reading(Moment moment, Action action) const {
        try {
            return action();
        } catch (const Unreadable&) {
            throw;
        } catch (const Error& cause) {
            refuse(moment, cause.what());
        }
    }
    [[noreturn]] void refuse(Moment moment, const std::string& cause) const;

    void note_damage(const Unreadable& cause) const;

    // ---- Growing. The tip must be of the last moment once a step has been added. ----

    void add(const StepParts& step);
    /// Adds a step, and a keyframe after it if one is due.
    void add(const Step& step);
    /// Adds a copy of a step of another store, with its detail.
    void add(const StepStore& other, Moment number);
    /// Adds a keyframe of the last moment. It is the first block of a new store.
    void add_keyframe(const StepParts& keyframe);
    void add_keyframe(const Step& keyframe);
    /// Adds a block of a file or of another store. The open block must be empty.
    void add(std::shared_ptr<Block> block);
    /// Whether a keyframe should follow the next step that ends between ticks.
    [[nodiscard]] bool wants_keyframe() const;
    /// Closes the open block, and has the file catch up.
    void close_block();
    /// Has the file catch up with the types, names, closed blocks and bookmarks.
    void write_out();
    /// Drops all steps and keyframes. From then on only the tip and later steps can be read.
    void forget_steps();

    // ---- Limits ----

    [[nodiscard]] std::size_t own_bytes() const { return memory_bytes_ + open_.bytes() + open_details_.bytes.size(); }
    [[nodiscard]] std::size_t cached_bytes() const { return cache_->bytes(); }
    [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }
    void set_max_bytes(std::size_t max_bytes);
    void drop_before(Moment moment);
    /// The memory of the blocks from that moment on, and of the tip.
    [[nodiscard]] std::size_t bytes_after(Moment moment) const;

    // ---- The file ----

    /// Makes a file that begins with all steps so far and takes each block from now on, in the place of any before.
    void record_to(const std::filesystem::path& path);
    /// Has the history use a store, unless it has a file. If it has a store already, this only sets its limit.
    void plan_store(StoreOptions options);
    [[nodiscard]] const std::optional<StoreOptions>& store_plan() const { return store_plan_; }
    /// Makes the store now, if one with a name is planned.
    void begin_named_store();
    [[nodiscard]] RecordingWriter* file() const { return file_.get(); }
    /// Takes over the file and the limits of a history that this one is a branch of.
    void take_over(StepStore& left);
    /// Finishes the file. Its blocks can still be read.
    void close_file();
    /// Says once why the file could not be written, after which there is none.
    [[nodiscard]] std::string take_failure() { return std::exchange(failure_, {}); }
    [[nodiscard]] bool has_failure() const { return !failure_.empty(); }

    // ---- Copies ----

    /// Returns a copy of the steps between two moments, which shares the blocks that lie wholly between them. With
    /// `with_detail`, it has copies with all details in the place of the light ones.
    [[nodiscard]] std::unique_ptr<StepStore> slice(Moment from, Moment to, std::shared_ptr<RecordedTypes> recorded,
                                                   bool with_detail = false) const;
    /// Returns a copy with only the blocks before that one.
    [[nodiscard]] std::unique_ptr<StepStore> up_to_block(const Block& block) const;
    /// Returns an empty store that shares this one's cache, and counts as a branch of it.
    [[nodiscard]] std::unique_ptr<StepStore> sibling(std::shared_ptr<RecordedTypes> recorded) const;
    [[nodiscard]] Moment last_shared(const StepStore& other) const;

    const std::shared_ptr<RecordedTypes> types;
    /// Whether blocks lose their details as they are closed.
    bool is_light = false;
    /// Whether the cache keeps those details for as long as it has room. The last block's are always at hand.
    bool caches_lost_details = false;
    /// Whether closed blocks are compressed. A history that is soon thrown away is quicker without.
    bool compresses = true;
    /// The place in the recorder's backlog up to which the steps have been added, or 0.
    std::uint64_t backlog_position = 0;
    MakeGame make_game;
    /// It is told how far a segment has been run again, and may cancel that.
    Progress remake_progress;
    /// The file that the history was read from, if any.
    std::string source;
    /// What that file held then. It is forgotten once the history has been recorded to it.
    FileVersion source_version;
    /// The game's name and save version, for a recording that does not have them.
    std::optional<std::pair<std::string, std::uint32_t>> game_name;
    std::vector<Bookmark> bookmarks;
    std::multimap<Moment, std::any> notes;
    /// What was passed over because it could not be read.
    mutable std::vector<std::string> damage;
    /// The light segment that was last made again, or is being.
    mutable std::shared_ptr<const RemadeSegment> remade;
    /// The group of writes that was last asked for, with the number of its step and its index there.
    mutable std::optional<std::pair<std::pair<Moment, std::size_t>, WriteGroup>> last_group;

private:
    /// A block that was read lately. It stays at hand however small the cache is.
    struct Recent {
        std::shared_ptr<Block> block;
        std::shared_ptr<const Outlines> outlines;
        std::shared_ptr<const Details> details;
    };

    [[nodiscard]] Blocks::const_iterator place_of(Moment number) const;
    [[nodiscard]] Recent& recent(Moment number) const;
    [[nodiscard]] const Details& remade_details(const Block& block, Moment number) const;
    void name_game(Step& step) const;
    template <class Add> void with_parts(const Step& step, Add add_parts);
    void note_added();
    void begin_store();
    void keep_limits();
    void drop_first_segment();
    void lose_file(const Error& cause);

    Blocks blocks_;
    Blocks keyframes_;
    Moment first_ = 0;
    mutable std::optional<Outline> first_outline_;
    Moment open_first_ = 0;
    Outlines open_;
    Details open_details_;
    BlockHead open_head_;
    /// The details of the light block that was closed last, and its id.
    std::shared_ptr<Details> closed_details_;
    std::uint64_t closed_block_ = 0;
    std::uint64_t sum_ = 0;
    bool has_rising_ticks_ = true;
    /// The work, time, steps and memory since the last keyframe, in the closed blocks.
    BlockHead segment_;
    std::size_t segment_bytes_ = 0;

    mutable std::unique_ptr<Image> tip_;
    mutable std::array<Recent, 2> recent_;
    /// Histories that share a cache are branches of one another.
    std::shared_ptr<BlockCache> cache_ = std::make_shared<BlockCache>();
    std::size_t memory_bytes_ = 0;
    std::size_t max_bytes_ = History::default_max_bytes;
    /// A copy drops nothing until it is given a limit of its own.
    bool keeps_limit_ = true;

    std::unique_ptr<RecordingWriter> file_;
    std::optional<StoreOptions> store_plan_;
    std::string failure_;
};

} // namespace oecs::detail
