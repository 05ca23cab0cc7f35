#pragma once

#include "history_reading.hpp"

/// The part of a whole that a chart shows along its width. It counts in steps, ticks or nanoseconds alike.
class SpanZoom {
public:
    bool isZoomed() const { return part_.has_value(); }
    void showAll() { part_.reset(); }

    /// Returns the part that is shown, after moving it into a whole that may have shrunk.
    MomentSpan within(MomentSpan whole) {
        if (part_ && part_->length() >= whole.length()) {
            part_.reset();
        } else if (part_) {
            moveTo(std::clamp(part_->from, whole.from, whole.to - part_->length()));
        }
        return part_.value_or(whole);
    }

    /// Magnifies about a place, given as a share of the width, down to a length of `least`. A factor below 1 shows
    /// more.
    void magnify(MomentSpan whole, double share, double factor, double least) {
        if (factor > 0) {
            const MomentSpan before = within(whole);
            const double length = std::max(least, static_cast<double>(before.length()) / factor);
            const oecs::Moment from =
                toMoment(static_cast<double>(before.from) + share * (static_cast<double>(before.length()) - length));
            part_ = {from, from + toMoment(length)};
            within(whole);
        }
    }

    /// Slides the part just far enough to hold a place with some room beside it, or centres it on a place far away.
    void reveal(oecs::Moment place) {
        if (!part_ || part_->holds(place)) {
            return;
        }
        const oecs::Moment length = part_->length();
        const bool isFar = place + length < part_->from || place > part_->to + length;
        const oecs::Moment before = isFar ? length / 2 : place < part_->from ? length / 8 : length - length / 8;
        moveTo(place - std::min(place, before));
    }

private:
    void moveTo(oecs::Moment from) { part_ = {from, from + part_->length()}; }

    std::optional<MomentSpan> part_;
};
