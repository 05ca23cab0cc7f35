#pragma once

// What the panels that point into the history share.

#include <QtGlobal>

class Inspector;

#include <optional>

namespace oecs {
class Session;
class Timeline;
} // namespace oecs

/// Up to which moment the timeline's history is the one that it had in `generation`. If that is no longer known, 0.
quint64 lastSharedMoment(const oecs::Timeline& timeline, quint64 generation);

/// Pauses the world and shows that moment. If it is not kept, a notice says so.
void showMoment(Inspector& inspector, quint64 moment);
/// The same for the moment after a log's step, if it has one.
void showStep(Inspector& inspector, std::optional<quint64> step);
/// Whether that step comes after the moment shown.
bool isFuture(const oecs::Session& session, std::optional<quint64> step);
