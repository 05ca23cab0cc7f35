#pragma once

// The panels about the past read the history, and put it into words, through these functions.

#include <oecs/history/history.hpp>

#include <QString>

namespace oecs {
class Timeline;
}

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

/// Visits an entity's writes, newest first, from the step `from` on, at a cost that follows those steps alone.
void visitWritesFrom(const oecs::History& history, oecs::Moment from, oecs::Entity entity, std::string_view type,
                     const std::function<bool(const oecs::Write&)>& visit);

/// The step's tick, its writer and who set that off, as far back as is kept: "tick 211 · Hit · console".
QString causeChain(const oecs::History& history, oecs::Moment step);
/// What causeChain() says, as a sentence and with the values of the commands.
QString causeSentence(const oecs::World& world, const oecs::History& history, oecs::Moment step);
/// The step itself if it ran a command, or else the command's step that set it off, if any did.
std::optional<oecs::Moment> commandBehind(const oecs::History& history, oecs::Moment step);

/// The tick under way or, between ticks, the last that has ended: the one that logs give for the step before.
std::uint64_t tickShownAt(const oecs::History& history, oecs::Moment moment);
/// A moment in words: "tick 12", or "tick 13, after Hit".
QString momentText(const oecs::History& history, oecs::Moment moment);
/// Reads `shown`, `previous tick`, `start`, `present`, `120` or `tick 120`; any other text gives nothing. Throws if the
/// tick is not kept.
std::optional<oecs::Moment> namedMoment(const oecs::Timeline& timeline, const QString& text);
