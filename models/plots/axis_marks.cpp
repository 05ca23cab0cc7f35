#include "axis_marks.hpp"

#include <algorithm>
#include <cmath>

double roundStep(double range, double parts) {
    const double least = range / std::max(parts, 1.0);
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double factor = least / power;
    return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

QList<AxisMark> axisMarks(double low, double high, double step) {
    constexpr double mostMarks = 1000;
    // An end that is meant to be a multiple may miss it by a rounding error.
    constexpr double slack = 1e-3;
    const double first = std::ceil(low / step - slack);
    const double count = std::floor(high / step + slack) - first + 1;
    const double stepsFromZero = std::max(std::abs(low), std::abs(high)) / step;
    QList<AxisMark> marks;
    // Written so that a NaN gives none.
    if (count >= 1 && count <= mostMarks && stepsFromZero < 0x1p53) {
        const int digits = std::max(7, static_cast<int>(std::log10(std::max(1.0, stepsFromZero))) + 2);
        for (int index = 0; index < static_cast<int>(count); ++index) {
            const double value = (first + index) * step;
            marks << AxisMark{value, QString::number(value, 'g', digits)};
        }
    }
    return marks;
}
