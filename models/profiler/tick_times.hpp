#pragma once

#include <models/timeline/history_reading.hpp>

/// A number of nanoseconds as `oecs::duration_text` puts it.
QString timeText(quint64 nanoseconds);

/// The time of every tick of a history, by its place among them. It finds the slowest of any range of them in a time
/// that hardly grows with its length.
class TickTimes {
public:
    struct Tick {
        oecs::Moment end = 0;
        std::uint64_t number = 0;
        /// The nanoseconds in the game's code, and in the recorder.
        float game = 0;
        float recorder = 0;
    };

    void add(const Tick& tick);

    size_t size() const { return ticks_.size(); }
    const Tick& operator[](size_t place) const { return ticks_[place]; }
    /// The place of the first tick that ends at that moment or later, or size().
    size_t placeOf(oecs::Moment moment) const;
    /// The place of the tick in which the game's code took longest. The range must not be empty.
    size_t slowest(size_t from, size_t to) const;

private:
    static constexpr size_t block = 128;

    std::vector<Tick> ticks_;
    std::vector<size_t> slowestOfBlock_;
};
