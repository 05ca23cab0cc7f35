#include "strip_picture.hpp"

#include <QPainter>

#include <cmath>

namespace {

constexpr double widestBar = 12;
constexpr double markLane = 6;
constexpr double barsTop = 12;

void drawTear(QPainter& painter, double x, double floor, const QPen& pen) {
    painter.setPen(pen);
    QPolygonF tear;
    for (int corner = 0; corner * 3 < floor; ++corner) {
        tear << QPointF(x + (corner % 2 == 0 ? -1.5 : 1.5), corner * 3 + 1);
    }
    painter.drawPolyline(tear);
}

void drawMark(QPainter& painter, double x, const Activity& activity, const QVariantMap& colours) {
    if (activity.errors > 0) {
        painter.setPen(QPen(colours["error"].value<QColor>(), 2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(x - 3, markLane - 3), QPointF(x + 3, markLane + 3));
        painter.drawLine(QPointF(x - 3, markLane + 3), QPointF(x + 3, markLane - 3));
        painter.setPen(Qt::NoPen);
    } else if (activity.edits > 0) {
        painter.fillRect(QRectF(x - 3, markLane - 3, 6, 6), colours["edit"].value<QColor>());
    } else if (activity.commands > 0) {
        painter.setBrush(colours["command"].value<QColor>());
        painter.drawConvexPolygon(
            QPolygonF{{{x - 3, markLane}, {x, markLane - 3}, {x + 3, markLane}, {x, markLane + 3}}});
    }
}

double writesPerStep(const Activity& activity) {
    return static_cast<double>(activity.writes) / static_cast<double>(std::max<std::uint64_t>(activity.steps, 1));
}

// A column that has been read only in part stands for the whole by its writes in each step.
void drawBars(QPainter& painter, const std::vector<StripPicture::Column>& columns, double floor, const QColor& colour) {
    double most = 0;
    for (const StripPicture::Column& column : columns) {
        most = std::max(most, writesPerStep(column.activity));
    }
    for (const StripPicture::Column& column : columns) {
        if (column.activity.writes > 0) {
            // By the root, so that one large step does not flatten the rest.
            const double tall =
                std::max(2.0, std::round(std::sqrt(writesPerStep(column.activity) / most) * (floor - barsTop)));
            const double wide = std::clamp(std::floor(column.right - column.left) - 1, 1.0, widestBar);
            painter.fillRect(QRectF(std::round((column.left + column.right - wide) / 2), floor - tall, wide, tall),
                             colour);
        }
    }
}

void drawFlag(QPainter& painter, double x, double floor, const QColor& colour) {
    painter.fillRect(QRectF(std::round(x) - 1, 1, 1, floor - 1), colour);
    painter.setBrush(colour);
    painter.drawConvexPolygon(QPolygonF{{{x, 1}, {x + 8, 5}, {x, 9}}});
}

} // namespace

void StripPicture::paint(QPainter& painter, QSizeF size, const QVariantMap& colours) const {
    const auto colour = [&](const char* name) { return colours[name].value<QColor>(); };
    const double floor = size.height() - painter.fontMetrics().ascent() - 3;
    if (loop) {
        painter.fillRect(QRectF(loop->left, 0, loop->right - loop->left, floor), colour("loop"));
    }
    for (const Stretch& part : lightParts) {
        painter.fillRect(QRectF(part.left, 0, part.right - part.left, floor), QBrush(colour("rule"), Qt::BDiagPattern));
    }
    painter.setPen(colour("text"));
    painter.fillRect(QRectF(margin, floor, size.width() - 2 * margin, 1), colour("rule"));
    for (const auto& [x, number] : numbers) {
        painter.fillRect(QRectF(std::round(x), floor, 1, 5), colour("rule"));
        if (x + 4 + painter.fontMetrics().horizontalAdvance(number) <= size.width()) {
            painter.drawText(QPointF(std::round(x) + 4, size.height() - 1), number);
        }
    }
    drawBars(painter, columns, floor, colour("writes"));
    for (const double x : restarts) {
        painter.fillRect(QRectF(std::round(x) - 2, 0, 1, floor + 5), colour("edit"));
        painter.fillRect(QRectF(std::round(x), 0, 2, floor + 5), colour("edit"));
    }

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour("fork"), 1.5, Qt::DotLine));
    for (const double x : forks) {
        painter.drawLine(QPointF(x, 1), QPointF(x, floor));
    }
    if (isCut) {
        drawTear(painter, 2, floor, QPen(colour("text"), 1));
    }
    for (const Column& column : columns) {
        if (column.activity.gaps + column.activity.unreadable > 0) {
            drawTear(painter, (column.left + column.right) / 2, floor,
                     QPen(colour(column.activity.unreadable > 0 ? "error" : "edit"), 2));
        }
    }
    painter.setPen(Qt::NoPen);
    for (const Column& column : columns) {
        drawMark(painter, (column.left + column.right) / 2, column.activity, colours);
    }
    painter.setBrush(colour("hit"));
    for (const double x : hits) {
        painter.drawEllipse(QPointF(x, markLane), 4, 4);
    }
    for (const double x : bookmarks) {
        drawFlag(painter, x, floor, colour("bookmark"));
    }
}
