#pragma once

#include <oecs/history/capture/capture_records.hpp>
#include <oecs/history/capture/findings.hpp>
#include <oecs/history/rows/bytes.hpp>

namespace oecs::detail {

struct State;

/// Finds what a step really wrote, by comparing the rows that a RowCopier has passed on with an image of the world,
/// which it brings up to date. Its cost follows what was handed out.
class WriteFinder {
public:
    /// Both must outlast it, and nothing else may change the image's rows. `findings` may be null.
    WriteFinder(Image& image, FindingWatch* findings);

    /// Takes one Rows record of the step. Throws if it makes no sense, which only a damaged file brings about.
    void take(std::string_view record);
    /// Ends the step. What the three below return then lasts until the next record.
    void finish();

    [[nodiscard]] Span<const WriteGroup> writes() const { return {groups_.data(), group_count_}; }
    [[nodiscard]] const std::vector<DeadRun>& dead() const { return dead_; }
    /// The rows that an input marked without changing them.
    [[nodiscard]] const decltype(StepExtras::marks)& marks() const { return marks_; }

private:
    /// The groups of writes that one type can have in a step.
    enum Slot : std::uint8_t { Removed, Added, Marked, Unmarked };
    struct Page;

    void begin_step();
    WriteGroup& group(Slot slot, const Page& page);
    void remove_rows(const Page& page, const PageIds& ids);
    void take_entities(const Page& page, ByteReader& in);
    const char* packed_page(const Page& page, ByteReader& in);
    void write_short_rows(const Page& page, Slot slot, const PageIds& ids, const char* rows);
    PageIds take_short_rows(const Page& page, const PageIds& kept, ByteReader& in);
    PageIds take_long_rows(const Page& page, const PageIds& kept, ByteReader& in);

    Image& image_;
    FindingWatch* findings_;
    /// The versions as they are after the step. The image has those before it until the step ends.
    std::vector<std::uint8_t> versions_;
    std::vector<std::uint32_t> born_;
    /// Ids that were alive before the step and are now dead or another entity's.
    IdSet replaced_;
    bool has_replaced_ = false;
    bool has_ended_ = true;

    /// The groups beyond the count keep their memory for the next step.
    std::vector<WriteGroup> groups_;
    std::size_t group_count_ = 0;
    /// The type whose rows are coming, and one more than the index of each group that it has.
    Column* column_ = nullptr;
    std::array<std::size_t, 4> slots_{};
    std::vector<DeadRun> dead_;
    decltype(StepExtras::marks) marks_;

    PackedRows page_;
    PackedRows before_;
    PackedRows after_;
    std::array<std::string, 2> patches_;
};

/// Gives a step the writes that turn the image's entities and components into the world's, and makes them. The ids
/// that died go to `dead`.
void compare_whole(State& state, Image& image, Step& step, std::vector<DeadRun>& dead);

} // namespace oecs::detail
