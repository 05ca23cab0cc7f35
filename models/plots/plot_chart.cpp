#include "plot_chart.hpp"

#include "axis_marks.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QPainter>
#include <QStyleHints>

#include <cmath>
#include <ranges>

namespace {

using Samples = std::map<quint64, PlotSeries::Sample>;

/// Bounded, so that the distance between two is finite.
std::optional<double> plottable(const PlotSeries::Sample& sample) {
    constexpr double bound = 1e300;
    return sample.value && std::isfinite(*sample.value) ? std::optional(std::clamp(*sample.value, -bound, bound))
                                                        : std::nullopt;
}

/// Adds a point to a line, keeping no more than four for each pixel across: its first, highest, lowest and last.
void extendLine(QPolygonF& line, QPointF point) {
    const qsizetype size = line.size();
    if (size < 4 || std::floor(line[size - 4].x()) != std::floor(point.x())) {
        line << point;
        return;
    }
    const auto [top, bottom] = std::minmax({line[size - 3].y(), line[size - 2].y(), line[size - 1].y()});
    line[size - 3].setY(top);
    line[size - 2].setY(bottom);
    line[size - 1] = point;
}

} // namespace

struct PlotChart::Frame {
    const PlotsModel& plots;
    std::vector<int> rows{};
    QRectF area{};
    double firstTick = 0;
    double lastTick = 0;
    double low = 0;
    double high = 0;
    double step = 0;

    double x(double tick) const { return area.left() + area.width() * (tick - firstTick) / (lastTick - firstTick); }
    double y(double value) const { return area.bottom() - area.height() * ((value - low) / (high - low)); }
    double shareAt(double at) const { return (at - area.left()) / area.width(); }

    std::ranges::subrange<Samples::const_iterator> samples(int row) const {
        const Samples& all = plots.series(row)->samples;
        return {all.lower_bound(plots.range().first), all.upper_bound(plots.range().last)};
    }

    /// The sample of that row that is nearest to a place across, or null if it has none in sight.
    const Samples::value_type* nearest(int row, double at) const {
        const auto inSight = samples(row);
        const auto found = std::ranges::min_element(
            inSight, {}, [&](const auto& entry) { return std::abs(x(static_cast<double>(entry.first)) - at); });
        return found == inSight.end() ? nullptr : &*found;
    }

    void fitValues() {
        bool any = false;
        for (const int row : rows) {
            for (const auto& [tick, sample] : samples(row)) {
                if (const auto value = plottable(sample)) {
                    low = any ? std::min(low, *value) : *value;
                    high = any ? std::max(high, *value) : *value;
                    any = true;
                }
            }
        }
        if (high - low <= std::max(std::abs(high) * 1e-12, 1e-300)) {
            const double margin = std::max(1.0, std::abs(high) / 100);
            low -= margin;
            high += margin;
        }
        step = roundStep(high - low, std::max(2.0, area.height() / 32));
        low = std::floor(low / step) * step;
        high = std::ceil(high / step) * step;
    }
};

PlotChart::PlotChart(QQuickItem* parent) : QQuickPaintedItem(parent) {
    setAcceptHoverEvents(true);
    setAcceptedMouseButtons(Qt::LeftButton);
    setKeepMouseGrab(true);
    connect(this, &PlotChart::changed, this, [this] { update(); });
}

void PlotChart::setPlots(PlotsModel* plots) {
    if (plots_) {
        plots_->disconnect(this);
    }
    plots_ = plots;
    if (plots) {
        connect(plots, &PlotsModel::sampled, this, &PlotChart::changed);
    }
    Q_EMIT changed();
}

std::optional<PlotChart::Frame> PlotChart::frame() const {
    if (!plots_ || !plots_->inspector() || !plots_->inspector()->session()) {
        return std::nullopt;
    }
    const double line = QFontMetricsF(font_).height();
    const TickRange range = plots_->range();
    Frame shown{.plots = *plots_,
                .area =
                    boundingRect().adjusted(std::round(4.5 * line), 8, -std::round(1.7 * line), -std::round(line) - 6),
                .firstTick = static_cast<double>(range.first),
                .lastTick = static_cast<double>(std::max(range.last, range.first + 10))};
    for (int row = 0; plots_->series(row) != nullptr; ++row) {
        if (row_ < 0 || row == row_) {
            shown.rows.push_back(row);
        }
    }
    return shown.rows.empty() || shown.area.isEmpty() ? std::nullopt : std::optional(shown);
}

void PlotChart::paint(QPainter* painter) {
    auto shown = frame();
    if (!shown) {
        return;
    }
    shown->fitValues();
    paintAxes(*painter, *shown);
    for (const int row : shown->rows) {
        paintLine(*painter, *shown, row);
    }
    const auto rule = [&](quint64 tick, Qt::PenStyle style) {
        const double x = shown->x(static_cast<double>(tick));
        painter->setPen(QPen(textColour_, 0, style));
        painter->drawLine(QLineF(x, shown->area.top(), x, shown->area.bottom()));
    };
    if (const oecs::Session& session = *plots_->inspector()->session();
        session.in_past() && plots_->range().contains(session.world().tick())) {
        rule(session.world().tick(), Qt::SolidLine);
    }
    if (const auto* pointed = pointer_ ? shown->nearest(shown->rows.front(), *pointer_) : nullptr) {
        rule(pointed->first, Qt::DotLine);
    }
}

void PlotChart::paintAxes(QPainter& painter, const Frame& shown) const {
    painter.setFont(font_);
    painter.setPen(textColour_);
    const double line = painter.fontMetrics().height();
    for (const AxisMark& mark : axisMarks(shown.low, shown.high, shown.step)) {
        const double y = std::round(shown.y(mark.value));
        painter.fillRect(QRectF(shown.area.left(), y, shown.area.width(), 1), gridColour_);
        const QString text =
            painter.fontMetrics().elidedText(mark.text, Qt::ElideLeft, static_cast<int>(shown.area.left()) - 6);
        painter.drawText(QRectF(0, y - line / 2, shown.area.left() - 6, line), Qt::AlignRight | Qt::AlignVCenter, text);
    }
    const double room = 5 * line;
    const auto step =
        static_cast<quint64>(std::max(1.0, roundStep(shown.lastTick - shown.firstTick, shown.area.width() / room)));
    for (quint64 tick = (static_cast<quint64>(shown.firstTick) + step - 1) / step * step;
         static_cast<double>(tick) <= shown.lastTick; tick += step) {
        const double x = std::round(shown.x(static_cast<double>(tick)));
        painter.fillRect(QRectF(x, shown.area.bottom(), 1, 4), gridColour_);
        painter.drawText(QRectF(x - room / 2, shown.area.bottom() + 4, room, line), Qt::AlignCenter,
                         QString::number(tick));
    }
}

void PlotChart::paintLine(QPainter& painter, const Frame& shown, int row) const {
    const qsizetype colours = std::max<qsizetype>(1, lineColours_.size());
    const auto colour = lineColours_.value(row % colours).value<QColor>();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    // Anything wider than a hairline takes a hundred times as long to draw.
    painter.setPen(QPen(colour, 0, row_ < 0 && row >= colours ? Qt::DashLine : Qt::SolidLine));
    QPolygonF stretch;
    const auto finish = [&] {
        painter.drawPolyline(stretch);
        if (!stretch.isEmpty()) {
            painter.fillRect(QRectF(stretch.last() - QPointF(1.5, 1.5), QSizeF(3, 3)), colour);
        }
        stretch.clear();
    };
    for (const auto& [tick, sample] : shown.samples(row)) {
        const double x = shown.x(static_cast<double>(tick));
        if (const auto value = plottable(sample)) {
            extendLine(stretch, {x, shown.y(*value)});
            continue;
        }
        finish();
        if (sample.value) {
            painter.fillRect(QRectF(x - 1, shown.area.bottom() - 5, 2, 5), faultColour_);
        }
    }
    finish();
    painter.restore();
}

QStringList PlotChart::readings() const {
    QStringList texts;
    if (const auto shown = frame(); shown && pointer_) {
        for (const int row : shown->rows) {
            const auto* found = shown->nearest(row, *pointer_);
            const std::optional<double> value = found ? found->second.value : std::nullopt;
            texts
                << (found
                        ? tr("tick %1: %2").arg(found->first).arg(value ? QString::number(*value, 'g', 9) : tr("none"))
                        : QString());
        }
    }
    return texts;
}

void PlotChart::hoverMoveEvent(QHoverEvent* event) {
    if (std::exchange(pointer_, event->position().x()) != event->position().x()) {
        Q_EMIT changed();
    }
}

void PlotChart::hoverLeaveEvent(QHoverEvent* /*event*/) {
    pointer_.reset();
    Q_EMIT changed();
}

void PlotChart::mousePressEvent(QMouseEvent* event) {
    forceActiveFocus();
    pressX_ = event->position().x();
    pressTick_ = plots_ ? static_cast<double>(plots_->range().first) : 0;
    dragging_ = false;
}

void PlotChart::mouseMoveEvent(QMouseEvent* event) {
    const double moved = event->position().x() - pressX_;
    dragging_ = dragging_ || std::abs(moved) >= QGuiApplication::styleHints()->startDragDistance();
    if (const auto shown = frame(); shown && dragging_) {
        plots_->panTo(pressTick_ - moved / shown->area.width() * (shown->lastTick - shown->firstTick));
    }
}

void PlotChart::mouseReleaseEvent(QMouseEvent* event) {
    const auto shown = dragging_ ? std::nullopt : frame();
    const auto* found = shown ? shown->nearest(shown->rows.front(), event->position().x()) : nullptr;
    if (found && plots_->inspector()->session()->is_recording()) {
        plots_->inspector()->travel()->goTo(static_cast<double>(found->second.moment));
    }
}

void PlotChart::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    const auto shown = frame();
    const QPoint turn = event->angleDelta();
    if (shown && std::abs(turn.x()) > std::abs(turn.y())) {
        plots_->panBy(-turn.x() / notch / 10);
    } else if (shown) {
        plots_->zoom(std::pow(1.5, -turn.y() / notch), shown->shareAt(event->position().x()));
    }
}
