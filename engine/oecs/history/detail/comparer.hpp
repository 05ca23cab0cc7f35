#pragma once

#include <oecs/core/detail/state.hpp>
#include <oecs/history/detail/image.hpp>

namespace oecs::detail {

/// Finds what a step really wrote, by comparing what the world handed out with an image of it, which it brings up to
/// date. Its cost follows what was handed out.
class Comparer {
public:
    /// What it noticed besides the writes.
    struct Notes {
        /// Rows that may have gained a NaN.
        std::vector<std::pair<TypeId, PageIds>> suspect_nans;
        /// Why some type's values could not be recorded.
        std::vector<std::pair<const Type*, std::string>> failures;
    };

    explicit Comparer(State& state) : state_(state) {}

    /// Compares `state.touched` with `image`, and fills in the step's writes and the dead ids and marks of `extras`.
    void compare(Image& image, Step& step, StepExtras& extras, Notes& notes);
    /// Touches all that the world or the image has, and removes the rows of types that the world no longer has.
    void touch_everything(Image& image);

    /// The recorded type that a world's type is.
    std::uint32_t number(Image& image, TypeId type);
    /// The recorded form of changes that the world has pending.
    UnpostedRun describe(Image& image, const ChangeRun& run);
    /// Whether `left_out` names a world's type.
    [[nodiscard]] bool leaves_out(const Type& type) const;
    /// To be called when the world's types or the image's have been replaced.
    void forget_types() { known_.clear(); }

    /// Types whose modifications are not recorded, by qualified or short name.
    std::vector<std::string> left_out;

private:
    struct Known {
        const Type* type = nullptr;
        std::uint32_t number = 0;
        std::unique_ptr<RowForm> form; ///< in the world's own layout
        bool left_out = false;
    };
    /// The groups of one type.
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
    FormsView pack(const Pool& pool, const RowForm& form, const PageIds& ids);
    PageIds find_changed(const Pool& pool, const RowForm& form, const Column& column, const PageIds& ids);

    State& state_;
    std::vector<Known> known_;
    /// Ids that were alive before the step and are now another entity's.
    IdSet replaced_;
    bool whole_ = false;
    Forms before_;
    Forms after_;
    std::string text_;
    std::vector<std::string> buffers_;
};

} // namespace oecs::detail
