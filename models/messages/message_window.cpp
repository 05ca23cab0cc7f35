#include "message_window.hpp"

#include <oecs/debug/segment_rerun.hpp>
#include <oecs/history/timeline.hpp>

using oecs::Moment;

namespace {

// The outlines of this many steps take a fraction of a millisecond to read.
constexpr Moment stepsAtOnce = 2048;

/// Lists the steps between two moments whose messages can be had. Of the light ones, those in `remade` can.
std::vector<Moment> loggingSteps(const oecs::History& history, Moment from, Moment to, MomentSpan remade) {
    std::vector<Moment> steps;
    history.visit_outlines(from, to, [&](Moment number, const oecs::Step& outline) {
        if (outline.has_messages) {
            steps.push_back(number);
        }
        return true;
    });
    std::erase_if(steps,
                  [&](Moment step) { return (step < remade.from || step >= remade.to) && history.is_light(step); });
    return steps;
}

/// The light segment that leads to a moment, if it has been run again.
MomentSpan remadeBefore(const oecs::History& history, Moment moment) {
    const Moment step = stepLeadingTo(history, moment);
    const MomentSpan segment{history.segment_start(step), history.segment_end(step)};
    const bool isRemade = step < history.last() && history.can_remake() && history.is_light(step) &&
                          !oecs::SegmentRerun::is_needed(history, step);
    return isRemade ? segment : MomentSpan{};
}

} // namespace

std::vector<oecs::Drawing> MessageWindow::read(const oecs::History& history, Moment step) const {
    std::vector<oecs::Drawing> messages;
    try {
        messages = oecs::messages_between(history, step, step + 1);
    } catch (const oecs::Error& error) {
        const oecs::Step outline = history.outline(step);
        messages.push_back({.kind = oecs::DrawingKind::Warning,
                            .category = "oecs",
                            .text = error.what(),
                            .step = step,
                            .tick = outline.tick,
                            .writer = outline.writer});
    }
    if (filter_) {
        std::erase_if(messages, std::not_fn(filter_));
    }
    return messages;
}

size_t MessageWindow::countBefore(Moment moment) const {
    return static_cast<size_t>(std::ranges::lower_bound(found_, moment, {}, &oecs::Drawing::step) - found_.begin());
}

size_t MessageWindow::dropBefore(Moment moment) {
    const size_t dropped = countBefore(moment);
    found_.erase(found_.begin(), found_.begin() + static_cast<std::ptrdiff_t>(dropped));
    from_ = std::max(from_, moment);
    to_ = std::max(to_, moment);
    return dropped;
}

void MessageWindow::dropFrom(Moment moment) {
    found_.resize(countBefore(moment));
    from_ = std::min(from_, moment);
    to_ = std::min(to_, moment);
}

void MessageWindow::readOn(const oecs::History& history, Moment until, const QDeadlineTimer& time) {
    while (to_ < until) {
        const Moment end = std::min(until, to_ + stepsAtOnce);
        for (const Moment step : loggingSteps(history, to_, end, remade_)) {
            std::ranges::move(read(history, step), std::back_inserter(found_));
            to_ = step + 1;
            if (time.hasExpired()) {
                return;
            }
        }
        to_ = end;
        if (time.hasExpired()) {
            return;
        }
    }
}

void MessageWindow::readBack(const oecs::History& history, Moment shown, const QDeadlineTimer& time) {
    while (from_ > history.first() && countBefore(shown) < most_) {
        const Moment start = from_ - std::min(stepsAtOnce, from_ - history.first());
        for (std::vector<Moment> steps = loggingSteps(history, start, from_, remade_); !steps.empty();
             steps.pop_back()) {
            std::vector<oecs::Drawing> messages = read(history, steps.back());
            std::move(messages.rbegin(), messages.rend(), std::front_inserter(found_));
            from_ = steps.back();
            if (time.hasExpired() || countBefore(shown) >= most_) {
                return;
            }
        }
        from_ = start;
        if (time.hasExpired()) {
            return;
        }
    }
}

size_t MessageWindow::follow(const oecs::Timeline& timeline, const QDeadlineTimer& time) {
    constexpr Moment longestGap = 100'000;
    const oecs::History& history = timeline.history();
    const Moment shown = timeline.moment();
    dropFrom(lastSharedMoment(timeline, std::exchange(generation_, timeline.generation())));
    size_t dropped = dropBefore(history.first());
    const MomentSpan remade = remadeBefore(history, shown);
    if (std::exchange(remade_, remade) != remade || shown < from_ || shown > to_ + longestGap || from_ == to_) {
        found_.clear();
        from_ = to_ = shown;
    }
    readOn(history, shown, time);
    if (to_ >= shown) {
        readBack(history, shown, time);
    }

    if (const size_t before = countBefore(shown); before > most_) {
        dropped += dropBefore(found_[before - most_].step);
    }
    shown_ = countBefore(shown);
    if (found_.size() - shown_ > most_) {
        dropFrom(found_[shown_ + most_].step);
    }
    full_ = shown_ >= most_ && from_ > history.first();
    reading_ = to_ < shown || (!full_ && from_ > history.first());
    return dropped;
}
