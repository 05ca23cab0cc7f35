#include "tick_times.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/profile.hpp>

QString timeText(quint64 nanoseconds) {
    return toQt(oecs::duration_text(nanoseconds));
}

void TickTimes::add(const Tick& tick) {
    if (ticks_.size() % block == 0) {
        slowestOfBlock_.push_back(ticks_.size());
    } else if (tick.game > ticks_[slowestOfBlock_.back()].game) {
        slowestOfBlock_.back() = ticks_.size();
    }
    ticks_.push_back(tick);
}

size_t TickTimes::placeOf(oecs::Moment moment) const {
    return static_cast<size_t>(std::ranges::lower_bound(ticks_, moment, {}, &Tick::end) - ticks_.begin());
}

size_t TickTimes::slowest(size_t from, size_t to) const {
    size_t found = from;
    while (from < to) {
        const bool isWholeBlock = from % block == 0 && from + block <= to;
        const size_t other = isWholeBlock ? slowestOfBlock_[from / block] : from;
        found = ticks_[other].game > ticks_[found].game ? other : found;
        from += isWholeBlock ? block : 1;
    }
    return found;
}
