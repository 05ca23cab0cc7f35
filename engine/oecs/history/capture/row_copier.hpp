#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/history/capture/backlog.hpp>
#include <oecs/history/rows/image.hpp>

namespace oecs::detail {

/// The game's thread's share of finding what a step wrote: it puts what the world handed out into a backlog. Short rows
/// are only copied. A long one costs less to compare than to copy, so for those it keeps the last packed form itself,
/// and passes on only the patches.
class RowCopier {
public:
    /// `numbers` gives the number under which a type is recorded.
    RowCopier(State& state, Backlog& backlog, std::function<std::uint32_t(const Type&)> numbers)
        : state_(state), backlog_(backlog), numbers_(std::move(numbers)) {}

    /// Copies and clears `state.touched`. Returns whether the game depends on the marks of any of it.
    bool copy(bool is_input);
    /// Has the next `copy` take all that the world or the image has, and remove the rows of types that the world no
    /// longer has.
    void touch_everything(const Image& image);

    /// The number under which a world's type is recorded.
    std::uint32_t number(TypeId type) { return known(type).number; }
    /// Describes changes that the world has pending, for a step to keep.
    UnpostedRun describe(const ChangeRun& run);
    /// Whether `left_out` names a world's type.
    [[nodiscard]] bool leaves_out(const Type& type) const;
    /// Forgets which recorded type each of the world's is. Call it when the world's types or the image have been
    /// replaced.
    void forget_types() { known_.clear(); }

    /// Types whose modifications are not recorded, by qualified or short name.
    std::vector<std::string> left_out;
    /// Why some type's values could not be recorded. The caller empties it.
    std::vector<std::pair<const Type*, std::string>> failures;

private:
    struct Known {
        const Type* type = nullptr;
        std::uint32_t number = 0;
        std::unique_ptr<RowCodec> codec; ///< It packs the type as the world lays it out.
        /// For a long type, these are its rows as they were last passed on.
        std::unique_ptr<Column> shadow;
        /// For a short one, this says where the described bytes lie in what is copied.
        std::string pieces;
        bool is_copied_as_it_lies = false;
        bool left_out = false;
    };
    struct Page;

    Known& known(TypeId type);
    void copy_entities();
    void copy_short_rows(const Known& entry, const Pool& pool, Page& page);
    void copy_long_rows(const Known& entry, const Pool& pool, Page& page);
    bool add_long_row(const Known& entry, std::uint32_t id, const void* value, bool leaves_out_changes);

    State& state_;
    Backlog& backlog_;
    std::function<std::uint32_t(const Type&)> numbers_;
    std::vector<Known> known_;
    /// The recorded types that the world no longer has, with the ids of their rows in the image.
    std::vector<std::pair<std::uint32_t, IdSet>> stale_;
    bool is_whole_ = false;
    std::string rows_;
};

} // namespace oecs::detail
