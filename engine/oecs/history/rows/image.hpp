#pragma once

#include <oecs/history/rows/column.hpp>
#include <oecs/history/rows/run_image.hpp>

namespace oecs::detail {

/// A whole world at one moment, as a history holds it: in packed rows, which need none of the game's code.
class Image : public RunImage {
public:
    /// Makes the image of a new world.
    explicit Image(std::shared_ptr<RecordedTypes> types);
    /// Makes a copy. `types` are the other's, or a copy of them.
    Image(const Image& other, std::shared_ptr<RecordedTypes> types);
    Image(Image&& other) = default;            // NOLINT(performance-noexcept-move-constructor): a deque takes memory
    Image& operator=(Image&& other) = default; // NOLINT(performance-noexcept-move-constructor)

    /// The column of a recorded type, or null if the type has never had a row.
    [[nodiscard]] const Column* find(std::uint32_t number) const {
        return number < columns_.size() ? columns_[number].get() : nullptr;
    }
    Column& column(std::uint32_t number);
    /// The version of the latest entity to have had that id, or 0 if the id was never used.
    [[nodiscard]] std::uint8_t version(std::uint32_t id) const { return id < versions_.size() ? versions_[id] : 0; }
    [[nodiscard]] const std::vector<std::uint8_t>& versions() const { return versions_; }
    /// Whether the entity is alive and has a row of that recorded type. Every living entity has one of type 0.
    [[nodiscard]] bool has(Entity entity, std::uint32_t number) const;

    /// Whether it is in the middle of a tick that reads a copy of the previous one.
    [[nodiscard]] bool holds_previous() const { return previous_ && !clock().next_system.empty(); }

    /// About how much memory its rows take.
    [[nodiscard]] std::size_t bytes() const;

    /// Moves on to the moment after a step. Throws if the step does not follow from this moment, which only a damaged
    /// file brings about.
    void apply(const Step& step);

    // These three are for whoever has made a step's writes to the columns itself.

    void set_version(std::uint32_t id, std::uint8_t version);
    void apply_dead(const std::vector<DeadRun>& dead);
    /// Takes, loads or forgets the copy of the previous tick, as a step with these extras does.
    void apply_previous(const StepExtras& extras);

    /// Returns a keyframe, which is the step that turns the image of a new world into this one.
    [[nodiscard]] Step keyframe() const;
    /// Gives the two parts of a keyframe that are about entities and their components.
    void keyframe_rows(std::vector<WriteGroup>& writes, std::vector<DeadRun>& dead) const;

    /// Fills empty contents. Their schema gains the types that it lacks, or has in another shape.
    void fill(Contents& contents) const;

private:
    void fill_tables(WorldTables& tables, Schema& schema) const;

    std::vector<std::unique_ptr<Column>> columns_;
    std::vector<std::uint8_t> versions_{0, 1};
    std::unique_ptr<Image> previous_;
    PackedRows buffer_;
};

/// Adds an id to a list of runs, in ascending order.
void append_dead(std::vector<DeadRun>& runs, std::uint32_t id, std::uint8_t version);

} // namespace oecs::detail
