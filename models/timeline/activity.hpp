#pragma once

#include <oecs/history/history.hpp>

#include <array>
#include <deque>

/// What went on in some steps of a history.
struct Activity {
    std::uint64_t writes = 0;
    std::uint32_t commands = 0;
    std::uint32_t edits = 0;
    std::uint32_t errors = 0;
    std::uint32_t gaps = 0;

    Activity& operator+=(const Activity& other);
    bool operator==(const Activity&) const = default;
};

/// Sums the activity of any range of a history in a time that hardly grows with its length.
class ActivityIndex {
public:
    /// Takes in the steps that are new, and lets go of those that the history has dropped.
    void catchUp(const oecs::History& history);
    /// Forgets the steps from that moment on, which a branch has replaced.
    void forgetFrom(oecs::Moment moment);

    /// Sums the steps between two moments, both of which the history must keep.
    Activity between(const oecs::History& history, oecs::Moment from, oecs::Moment to) const;
    /// How many steps and sums the index has read, which is the measure of its work.
    std::uint64_t reads() const { return reads_; }

private:
    /// Sums of whole blocks of steps. Those of each level are eight times as long as those of the one before.
    struct Level {
        std::uint64_t firstBlock = 0;
        std::deque<Activity> sums{};

        std::uint64_t endBlock() const { return firstBlock + sums.size(); }
    };

    std::array<Level, 7> levels_;
    mutable std::uint64_t reads_ = 0;
};
