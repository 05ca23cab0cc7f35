#pragma once

// These functions choose the round numbers along a chart's axis.

#include <QList>
#include <QString>

/// A step that cuts `range` into at most `parts`, and is 1, 2 or 5 times a power of ten.
double roundStep(double range, double parts);

struct AxisMark {
    double value = 0;
    /// The value as text, with the digits that tell it from its neighbours.
    QString text;
};

/// The multiples of `step` from `low` to `high`. None if they are too many or cannot be told apart.
QList<AxisMark> axisMarks(double low, double high, double step);
