#pragma once

#include <oecs/core/state/contents.hpp>
#include <oecs/history/rows/recorded_types.hpp>
#include <oecs/history/rows/unseen_image.hpp>

namespace oecs::detail {

/// What a history knows about one system at some moment.
struct RecordedSystem {
    /// Its `state` is empty, since the next two stand for that.
    SystemRecord record;
    /// The number of the recorded type of its described fields, or 0 if it has none; and their packed row.
    std::uint32_t number = 0;
    std::string row{};
};

/// All of a world at one moment but its entities and their components: the clock, commands, events and systems. While a
/// world is recorded, the game's thread keeps this part of the latest Image, and the recorder's thread the rest.
class RunImage {
public:
    explicit RunImage(std::shared_ptr<RecordedTypes> types) : types_(std::move(types)) {}
    RunImage(const RunImage& other, std::shared_ptr<RecordedTypes> types) : RunImage(other) {
        types_ = std::move(types);
    }

    [[nodiscard]] const std::shared_ptr<RecordedTypes>& types() const { return types_; }
    [[nodiscard]] const Setting& setting() const { return setting_; }
    [[nodiscard]] const Clock& clock() const { return clock_; }
    [[nodiscard]] const std::map<std::uint64_t, QueuedCommand>& commands() const { return commands_; }
    /// The systems, in the order of their groups and names.
    [[nodiscard]] const std::vector<RecordedSystem>& systems() const { return systems_; }
    /// Returns null if there is no such system.
    [[nodiscard]] const RecordedSystem* find_system(std::string_view group, std::string_view name) const;
    [[nodiscard]] const UnseenImage& unseen() const { return unseen_; }
    /// The changes that the game's subscribers will hear at the next post.
    [[nodiscard]] const std::vector<UnpostedRun>& unposted() const { return unposted_; }
    /// The components whose changes during ticks go unrecorded. Null stands for none.
    [[nodiscard]] const std::shared_ptr<const std::vector<std::string>>& left_out() const { return left_out_; }

    /// Applies all of a step but what it does to entities and components.
    void apply_progress(const Step& step);
    /// Returns a keyframe without the entities and their components.
    [[nodiscard]] Step progress() const;

    /// Fills in a world's progress. Its schema gains the types that it lacks, or has in another shape.
    void fill_progress(RunProgress& progress, Schema& schema) const;
    /// The id of a recorded type in `schema`, which gains it in the same way.
    TypeId admit(Schema& schema, std::uint32_t number) const;

private:
    void apply_extras(const StepExtras& extras);
    void apply_systems(const StepExtras& extras);
    [[nodiscard]] std::vector<SystemRecord> system_records() const;

    std::shared_ptr<RecordedTypes> types_;
    Setting setting_;
    Clock clock_;
    std::map<std::uint64_t, QueuedCommand> commands_;
    std::uint64_t last_command_ = 0;
    std::deque<StoredEvent> events_;
    std::uint64_t next_event_ = 0;
    std::vector<RecordedSystem> systems_;
    UnseenImage unseen_;
    std::vector<UnpostedRun> unposted_;
    std::shared_ptr<const std::vector<std::string>> left_out_;
};

} // namespace oecs::detail
