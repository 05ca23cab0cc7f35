#pragma once

// What the panels that point into the history share.

#include <QtGlobal>

class Inspector;

namespace oecs {
class Timeline;
}

/// Up to which moment the timeline's history is the one that it had in `generation`. If that is no longer known, 0.
quint64 lastSharedMoment(const oecs::Timeline& timeline, quint64 generation);

/// Pauses the world and shows that moment. If it is not kept, a notice says so.
void showMoment(Inspector& inspector, quint64 moment);
