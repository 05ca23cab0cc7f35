#include "scene_axes.hpp"

#include <QPainter>

#include <cmath>

namespace {

// It is the same along both axes, so that a map has square cells.
constexpr double pixelsBetweenMarks = 60;

QString listed(const QList<AxisMark>& marks) {
    QStringList texts;
    for (const AxisMark& mark : marks) {
        texts << mark.text;
    }
    return texts.join(", ");
}

} // namespace

SceneAxes::SceneAxes(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &SceneAxes::changed, this, [this] { update(); });
}

QList<AxisMark> SceneAxes::across() const {
    return axisMarks(bounds_.left(), bounds_.right(), roundStep(bounds_.width(), area_.width() / pixelsBetweenMarks));
}

QList<AxisMark> SceneAxes::down() const {
    const QRectF upright = bounds_.normalized();
    return axisMarks(upright.top(), upright.bottom(), roundStep(upright.height(), area_.height() / pixelsBetweenMarks));
}

QString SceneAxes::description() const {
    return tr("Across %1. Down %2.").arg(listed(across()), listed(down()));
}

void SceneAxes::paint(QPainter* painter) {
    constexpr double gap = 6;
    painter->setFont(font_);
    painter->setPen(textColour_);
    const QFontMetricsF metrics(font_);
    double usedTo = -gap;
    for (const AxisMark& mark : across()) {
        const double x = std::round(area_.left() + area_.width() * ((mark.value - bounds_.left()) / bounds_.width()));
        const double wide = metrics.horizontalAdvance(mark.text);
        painter->fillRect(QRectF(x, area_.top(), 1, area_.height()), gridColour_);
        if (const double left = std::min(x - wide / 2, width() - wide); left >= usedTo + gap) {
            painter->drawText(QPointF(left, area_.bottom() + gap / 2 + metrics.ascent()), mark.text);
            usedTo = left + wide;
        }
    }
    for (const AxisMark& mark : down()) {
        const double y = std::round(area_.top() + area_.height() * ((mark.value - bounds_.top()) / bounds_.height()));
        const QRectF place(0, std::max(0.0, y - metrics.height() / 2), area_.left() - gap, metrics.height());
        painter->fillRect(QRectF(area_.left(), y, area_.width(), 1), gridColour_);
        painter->drawText(place, Qt::AlignRight, metrics.elidedText(mark.text, Qt::ElideLeft, place.width()));
    }
}
