#pragma once

#include "history_reading.hpp"

#include <QDeadlineTimer>

#include <deque>
#include <set>

/// What went on in some steps of a history.
struct Activity {
    std::uint64_t steps = 0;
    std::uint64_t writes = 0;
    std::uint32_t commands = 0;
    std::uint32_t edits = 0;
    std::uint32_t errors = 0;
    std::uint32_t gaps = 0;
    /// How many stretches could not be read, because the history's file is damaged there.
    std::uint32_t unreadable = 0;

    /// Sums the outlines of the steps between two moments.
    static Activity between(const oecs::History& history, oecs::Moment from, oecs::Moment to);

    Activity& operator+=(const Activity& other);
    bool operator==(const Activity&) const = default;
};

/// Sums the activity of a span of a history into a few hundred cells, a slice of time at a time: first a sample of
/// each cell, then the rest. A step is read once for as long as the span only grows, slides or loses its end.
class ActivityIndex {
public:
    static constexpr oecs::Moment mostCells = 512;

    struct Cell {
        oecs::Moment from = 0;
        oecs::Moment to = 0;
        /// The sum of as many of its first steps as have been read.
        Activity activity{};

        oecs::Moment readTo() const { return from + activity.steps; }
    };

    /// Makes the cells cover that span. They begin at multiples of cellLength(), but for the first.
    void cover(MomentSpan span);
    /// Forgets the steps from that moment on, which a branch has replaced.
    void forgetFrom(oecs::Moment moment);
    /// Reads on until the deadline, and at least a little. Returns whether all is read.
    bool read(const oecs::History& history, const QDeadlineTimer& deadline);

    const std::deque<Cell>& cells() const { return cells_; }
    /// The steps in a whole cell, which are a power of two.
    oecs::Moment cellLength() const { return length_; }
    /// The steps found so far that put the world at another tick: a game that was restarted, or a load.
    const std::set<oecs::Moment>& restarts() const { return restarts_; }
    /// How many steps the index has read, which is the measure of its work.
    std::uint64_t reads() const { return reads_; }

private:
    void doubleLength();
    void readInto(Cell& cell, const oecs::History& history, oecs::Moment steps);

    oecs::Moment length_ = 1;
    std::deque<Cell> cells_;
    std::set<oecs::Moment> restarts_;
    std::uint64_t reads_ = 0;
};
