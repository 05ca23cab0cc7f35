#include "sparkline.hpp"

#include <QPainter>

#include <cmath>

Sparkline::Sparkline(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &Sparkline::changed, this, [this] { update(); });
}

void Sparkline::paint(QPainter* painter) {
    constexpr double barWidth = 2;
    const double greatest = values_.isEmpty() ? 0 : std::ranges::max(values_);
    double left = width() - barWidth * static_cast<double>(values_.size());
    for (const double value : std::as_const(values_)) {
        const double tall = std::max(1.0, greatest > 0 ? std::round(height() * value / greatest) : 0);
        painter->fillRect(QRectF(left, height() - tall, barWidth, tall), colour_);
        left += barWidth;
    }
}
