#pragma once

#include <oecs/history/store/step_store.hpp>

namespace oecs::detail {

/// The details of a light segment, as running it again has made them.
struct RemadeSegment {
    [[nodiscard]] std::size_t bytes() const;

    /// By the id of the block. A block has those of its first steps only, if the run stopped there.
    std::map<std::uint64_t, Details> details;
    /// The steps before this moment have agreed with the recording's checksums. No others may be shown.
    Moment checked_until = 0;
    /// Why the steps from there on could not be made, and what can be shown instead.
    std::string failure;
    bool is_under_way = true;
    /// The code that was tried.
    const void* maker = nullptr;
};

/// Runs the steps between a keyframe and the end of a closed block again, with the store's code, and sets its `remade`.
void remake_segment(const StepStore& steps, Moment from, Moment to);

} // namespace oecs::detail
