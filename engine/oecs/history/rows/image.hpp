#pragma once

#include <oecs/core/state/contents.hpp>
#include <oecs/history/rows/column.hpp>
#include <oecs/history/rows/unseen_image.hpp>

namespace oecs::detail {

/// A whole world at one moment, as a history holds it: in packed rows, which need none of the game's code.
class Image {
public:
    using SystemKey = std::pair<std::string, std::string>;

    /// Makes the image of a new world.
    explicit Image(std::shared_ptr<RecordedTypes> types);

    [[nodiscard]] const std::shared_ptr<RecordedTypes>& types() const { return types_; }
    /// The column of a recorded type, or null if the type has never had a row.
    [[nodiscard]] const Column* find(std::uint32_t number) const {
        return number < columns_.size() ? columns_[number].get() : nullptr;
    }
    Column& column(std::uint32_t number);
    /// The version of the latest entity to have had that id, or 0 if the id was never used.
    [[nodiscard]] std::uint8_t version(std::uint32_t id) const { return id < versions_.size() ? versions_[id] : 0; }
    [[nodiscard]] const std::vector<std::uint8_t>& versions() const { return versions_; }
    [[nodiscard]] const Setting& setting() const { return setting_; }
    [[nodiscard]] const Clock& clock() const { return clock_; }
    [[nodiscard]] const std::map<std::uint64_t, QueuedCommand>& commands() const { return commands_; }
    [[nodiscard]] const std::map<SystemKey, SystemRecord>& systems() const { return systems_; }
    [[nodiscard]] const UnseenImage& unseen() const { return unseen_; }
    /// The changes that the game's subscribers will hear at the next post.
    [[nodiscard]] const std::vector<UnpostedRun>& unposted() const { return unposted_; }
    /// The components whose changes during ticks go unrecorded. Null stands for none.
    [[nodiscard]] const std::shared_ptr<const std::vector<std::string>>& left_out() const { return left_out_; }
    /// Whether the entity is alive and has a row of that recorded type. Every living entity has one of type 0.
    [[nodiscard]] bool has(Entity entity, std::uint32_t number) const;

    /// Whether it is in the middle of a tick that reads a copy of the previous one.
    [[nodiscard]] bool holds_previous() const { return previous_ && !clock_.next_system.empty(); }

    /// About how much memory its rows take.
    [[nodiscard]] std::size_t bytes() const;

    /// Moves on to the moment after a step. Throws if the step does not follow from this moment, which only a damaged
    /// file brings about.
    void apply(const Step& step);
    /// Applies the rest of a step whose writes have been made to the columns already.
    void apply_rest(const Step& step);

    /// Returns a keyframe, which is the step that turns the image of a new world into this one.
    [[nodiscard]] Step keyframe() const;

    /// Returns a keyframe without the entities and their components.
    [[nodiscard]] Step progress() const;

    /// Fills empty contents. Their schema gains the types that it lacks, or has in another shape.
    void fill(Contents& contents) const;
    /// Fills in all but the entities and their components, and adds to the schema in the same way.
    void fill_progress(RunProgress& progress, Schema& schema) const;
    /// The id of a recorded type in `schema`, which gains it in the same way.
    TypeId admit(Schema& schema, std::uint32_t number) const;

private:
    void set_version(std::uint32_t id, std::uint8_t version);
    void apply_extras(const StepExtras& extras);
    void fill_tables(WorldTables& tables, Schema& schema) const;

    std::shared_ptr<RecordedTypes> types_;
    std::vector<std::unique_ptr<Column>> columns_;
    std::vector<std::uint8_t> versions_{0, 1};
    Setting setting_;
    Clock clock_;
    std::map<std::uint64_t, QueuedCommand> commands_;
    std::deque<StoredEvent> events_;
    std::uint64_t next_event_ = 0;
    std::map<SystemKey, SystemRecord> systems_;
    UnseenImage unseen_;
    std::vector<UnpostedRun> unposted_;
    std::shared_ptr<const std::vector<std::string>> left_out_;
    std::unique_ptr<Image> previous_;
    PackedRows buffer_;
};

/// Adds an id to a list of runs, in ascending order.
void append_dead(std::vector<DeadRun>& runs, std::uint32_t id, std::uint8_t version);

} // namespace oecs::detail
