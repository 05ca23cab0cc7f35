#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/history/rows/image.hpp>

namespace oecs::detail {

/// Finds what a step really wrote, by comparing what the world handed out with an image of it, which it brings up to
/// date. Its cost follows what was handed out.
class WriteFinder {
public:
    /// What a comparison has noticed besides the writes.
    struct Notes {
        /// Rows that may have gained a NaN.
        std::vector<std::pair<TypeId, PageIds>> suspect_nans;
        /// Why some type's values could not be recorded.
        std::vector<std::pair<const Type*, std::string>> failures;
    };

    explicit WriteFinder(State& state) : state_(state) {}

    /// Compares `state.touched` with `image`, and fills in the step's writes and the dead ids and marks of `extras`.
    void compare(Image& image, Step& step, StepExtras& extras, Notes& notes);
    /// Touches all that the world or the image has, and removes the rows of types that the world no longer has.
    void touch_everything(Image& image);

    /// The number under which a world's type is recorded.
    std::uint32_t number(Image& image, TypeId type);
    /// Describes changes that the world has pending, for a step to keep.
    UnpostedRun describe(Image& image, const ChangeRun& run);
    /// Whether `left_out` names a world's type.
    [[nodiscard]] bool leaves_out(const Type& type) const;
    /// Forgets which recorded type each of the world's is. Call it when the world's types or the image's have been
    /// replaced.
    void forget_types() { known_.clear(); }

    /// Types whose modifications are not recorded, by qualified or short name.
    std::vector<std::string> left_out;

private:
    struct Known {
        const Type* type = nullptr;
        std::uint32_t number = 0;
        std::unique_ptr<RowCodec> codec; ///< It packs the type as the world lays it out.
        bool left_out = false;
    };
    /// The groups of writes that one type can have in a step.
    struct Groups {
        WriteGroup removed;
        WriteGroup added;
        WriteGroup marked;
        WriteGroup unmarked;
    };

    Known& known(Image& image, TypeId type);
    WriteGroup open_group(ChangeKind kind, const Column& column, std::uint32_t number, bool marked = true);
    void close_group(WriteGroup& group, Step& step);
    void compare_entities(Image& image, Step& step, StepExtras& extras);
    void compare_type(Image& image, TypeId type, Step& step, StepExtras& extras, Notes& notes);
    void drop_stale_types(Image& image, Step& step);
    void record_removals(WriteGroup& group, Column& column, const PageIds& ids, const Image& image);
    PackedRowsView pack(const Pool& pool, const RowCodec& codec, const PageIds& ids);
    PageIds find_changed(const Pool& pool, const RowCodec& codec, const Column& column, const PageIds& ids);

    State& state_;
    std::vector<Known> known_;
    /// Ids that were alive before the step and are now another entity's.
    IdSet replaced_;
    bool whole_ = false;
    PackedRows before_;
    PackedRows after_;
    std::string text_;
    std::vector<std::string> buffers_;
};

} // namespace oecs::detail
