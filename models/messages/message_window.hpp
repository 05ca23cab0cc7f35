#pragma once

#include <models/timeline/history_reading.hpp>

#include <oecs/history/drawn/drawings.hpp>

#include <QDeadlineTimer>
#include <QStringList>

#include <deque>

namespace oecs {
class Timeline;
}

/// The latest messages before the moment shown that pass a filter. It reads the history outwards from that moment, a
/// slice of time at a time, and keeps what it has read while the moment stays near.
class MessageWindow {
public:
    using Filter = std::function<bool(const oecs::Drawing&)>;

    /// The window stops looking further back once it has `most` messages. It keeps each step's messages together, and
    /// so may have more.
    explicit MessageWindow(Filter filter = {}, size_t most = 10'000) : filter_(std::move(filter)), most_(most) {}

    /// Moves to the moment that the timeline shows, and reads until it has all that it wants or the time is up. Returns
    /// how many messages have gone from the front.
    size_t follow(const oecs::Timeline& timeline, const QDeadlineTimer& time);

    /// These give the messages, oldest first.
    size_t size() const { return shown_; }
    const oecs::Drawing& operator[](size_t index) const { return found_[index]; }
    /// The moment up to which it has read back.
    oecs::Moment start() const { return from_; }
    /// The one light segment whose messages it has, which is empty if there is none.
    MomentSpan remade() const { return remade_; }
    /// Whether there is more to read.
    bool isReading() const { return reading_; }
    /// Whether it has stopped short of the history's start, because it has enough.
    bool isFull() const { return full_; }

private:
    std::vector<oecs::Drawing> read(const oecs::History& history, oecs::Moment step) const;
    void readOn(const oecs::History& history, oecs::Moment until, const QDeadlineTimer& time);
    void readBack(const oecs::History& history, oecs::Moment shown, const QDeadlineTimer& time);
    size_t countBefore(oecs::Moment moment) const;
    /// These forget the steps before a moment, and those from a moment on.
    size_t dropBefore(oecs::Moment moment);
    void dropFrom(oecs::Moment moment);

    Filter filter_;
    size_t most_;
    std::uint64_t generation_ = 0;
    /// These are the messages of the steps between the two moments. The first `shown_` precede the moment shown.
    std::deque<oecs::Drawing> found_;
    oecs::Moment from_ = 0;
    oecs::Moment to_ = 0;
    MomentSpan remade_;
    size_t shown_ = 0;
    bool reading_ = false;
    bool full_ = false;
};
