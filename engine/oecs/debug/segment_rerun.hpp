#pragma once

#include <oecs/history/history.hpp>

namespace oecs {

namespace detail {
struct RemadeSegment;
}

/// Runs one light segment of a history again on another thread, so that the history's own thread need not.
class SegmentRerun {
public:
    /// Whether reading that step, or another of its segment, would now have to run the game again.
    [[nodiscard]] static bool is_needed(const History& history, Moment step);
    /// Has a history tell `progress` how far it has run a segment again. The read that is cancelled so throws.
    static void watch(const History& history, Progress progress);

    /// Takes a copy of the history. The segment is that of the step, for which `is_needed` must hold.
    SegmentRerun(const History& history, Moment step);

    /// Any one thread may call this, once. It throws Cancelled. A run that does not repeat is no failure here: reading
    /// its steps will say so.
    void run(const Progress& progress);

    /// Whether it runs what that step needs. It does not once the history has other steps there, or other code.
    [[nodiscard]] bool serves(const History& history, Moment step) const;
    /// Gives what `run` has made to a history that it serves, which keeps it until it reads another light segment.
    void give_to(const History& history) const;

private:
    std::optional<History> copy_;
    Moment step_;
    std::uint64_t block_;
    MakeGame code_;
    std::shared_ptr<const detail::RemadeSegment> made_;
};

} // namespace oecs
