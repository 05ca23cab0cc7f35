#pragma once

// The round numbers along an axis.

#include <QList>
#include <QString>

/// 1, 2 or 5 times a power of ten, which cuts `range` into at most `parts`.
double roundStep(double range, double parts);

struct AxisMark {
    double value = 0;
    /// With the digits that tell it from its neighbours.
    QString text;
};

/// The multiples of `step` from `low` to `high`. None if they are too many or cannot be told apart.
QList<AxisMark> axisMarks(double low, double high, double step);
