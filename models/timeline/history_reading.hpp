#pragma once

// The panels about the past read the history, and put it into words, through these functions.

#include <oecs/history/history.hpp>

#include <QString>

namespace oecs {
class Timeline;
}

/// The steps between two moments.
struct MomentSpan {
    oecs::Moment from = 0;
    oecs::Moment to = 0;

    oecs::Moment length() const { return to - from; }
    bool holds(oecs::Moment moment) const { return moment >= from && moment <= to; }
    bool operator==(const MomentSpan&) const = default;
};

/// Moments and steps pass through QML as numbers, which hold them exactly.
inline oecs::Moment toMoment(double number) {
    return number > 0 ? static_cast<oecs::Moment>(std::min(number, 0x1p53)) : 0;
}

/// Runs `reading`, and returns the message of the oecs::Error that it threw, or "". Any read of a history may throw,
/// because its steps are in a file.
QString failureOf(const std::function<void()>& reading);

/// The step before a moment or, at the history's start, the one after it.
oecs::Moment stepLeadingTo(const oecs::History& history, oecs::Moment moment);
/// The steps on either side of a moment whose writes can be read without running the game again. Of the light
/// segments, only the one that leads to the moment counts, once LightParts has run it.
MomentSpan detailAround(const oecs::History& history, oecs::Moment moment);

/// The moment up to which the timeline's history is the one that it had in `generation`; 0 if that is no longer known.
quint64 lastSharedMoment(const oecs::Timeline& timeline, quint64 generation);

/// Remembers how much of a timeline's history its owner has read.
class HistoryBookmark {
public:
    /// Moves to the history's end. Returns the first step that is yet to be read; whatever was read from that step on
    /// belongs to a branch that has been left.
    oecs::Moment advance(const oecs::Timeline& timeline);

private:
    oecs::Moment read_ = 0;
    std::uint64_t generation_ = 0;
};

/// The last of some steps, as many as it is efficient to read the writes of at once.
MomentSpan stretchBefore(const oecs::History& history, MomentSpan steps);
/// Visits an entity's writes in some steps, from one end. Once `visit` has returned false, or a slice of time is up,
/// it stops before the next step. Returns the steps that it has read.
MomentSpan visitSomeWrites(const oecs::History& history, MomentSpan steps, bool oldestFirst, oecs::Entity entity,
                           std::string_view type, const std::function<bool(const oecs::Write&)>& visit);

/// The step's tick, its writer and who set that off, as far back as is kept: "tick 211 · Hit · console".
QString causeChain(const oecs::History& history, oecs::Moment step);
/// What causeChain() says, as a sentence and with the values of the commands.
QString causeSentence(const oecs::World& world, const oecs::History& history, oecs::Moment step);
/// The step itself if it ran a command, or else the command's step that set it off, if any did.
std::optional<oecs::Moment> commandBehind(const oecs::History& history, oecs::Moment step);

/// The outline of the first of some steps that asked for systems to run, or a default one if none did.
oecs::Step callOf(const oecs::History& history, MomentSpan steps);
/// The tick under way or, between ticks, the last that has ended: the one that logs give for the step before.
std::uint64_t tickShownAt(const oecs::History& history, oecs::Moment moment);
/// The first moment of a run at which that tick or a later one has ended, or else the run's end. No restart may
/// interrupt the run.
oecs::Moment firstMomentAt(const oecs::History& history, MomentSpan run, std::uint64_t tick);
/// A moment in words: "tick 12", or "tick 13, after Hit". It never throws.
QString momentText(const oecs::History& history, oecs::Moment moment);
/// Says which ticks a history holds: "ticks 0 to 120".
QString ticksText(const oecs::History& history, MomentSpan span);
/// Reads `shown`, `previous tick`, `start`, `present`, `120` or `tick 120`; any other text gives nothing. Throws if the
/// tick is not kept.
std::optional<oecs::Moment> namedMoment(const oecs::Timeline& timeline, const QString& text);
