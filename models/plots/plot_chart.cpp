#include "plot_chart.hpp"

#include "axis_marks.hpp"
#include "plot_series.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QPainter>

#include <cmath>
#include <ranges>

namespace {

using Sample = PlotSeries::Sample;

/// Bounded, so that the distance between two is finite.
std::optional<double> plottable(const Sample& sample) {
    constexpr double bound = 1e300;
    return sample.value && std::isfinite(*sample.value) ? std::optional(std::clamp(*sample.value, -bound, bound))
                                                        : std::nullopt;
}

} // namespace

struct PlotChart::Frame {
    std::ranges::subrange<std::deque<Sample>::const_iterator> samples{};
    QRectF area{};
    double firstTick = 0;
    double lastTick = 0;
    double low = 0;
    double high = 0;
    double step = 0;

    double x(double tick) const { return area.left() + area.width() * (tick - firstTick) / (lastTick - firstTick); }
    double x(const Sample& sample) const { return x(static_cast<double>(sample.tick)); }
    double y(double value) const { return area.bottom() - area.height() * ((value - low) / (high - low)); }
    const Sample& nearest(double at) const {
        return *std::ranges::min_element(samples, {}, [&](const Sample& sample) { return std::abs(x(sample) - at); });
    }
};

PlotChart::PlotChart(QQuickItem* parent) : QQuickPaintedItem(parent) {
    setAcceptHoverEvents(true);
    setAcceptedMouseButtons(Qt::LeftButton);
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
    const PlotSeries* series = plots_ ? plots_->series(row_) : nullptr;
    if (series == nullptr) {
        return std::nullopt;
    }
    // Every chart has the same ticks: the latest, unless the moment shown lies before them.
    const oecs::Session& session = *plots_->inspector()->session();
    const auto span = static_cast<quint64>(std::max(span_, 1));
    const quint64 now = session.world().tick();
    const quint64 end = session.is_recording() ? session.history().tick_at(session.history().last()) : now;
    const quint64 last = now + span < end ? now + span / 2 : end;
    quint64 earliest = last;
    for (int row = 0; row < plots_->count(); ++row) {
        const auto& others = plots_->series(row)->samples();
        earliest = others.empty() ? earliest : std::min<quint64>(earliest, others.front().tick);
    }
    const quint64 first = std::max(earliest, last - std::min(last, span));
    Frame shown{.samples = {std::ranges::lower_bound(series->samples(), first, {}, &Sample::tick),
                            std::ranges::upper_bound(series->samples(), last, {}, &Sample::tick)},
                .area = boundingRect().adjusted(64, 8, -24, -20),
                .firstTick = static_cast<double>(first),
                .lastTick = static_cast<double>(std::max(last, first + 10))};
    if (shown.samples.empty()) {
        return std::nullopt;
    }
    bool any = false;
    for (const Sample& sample : shown.samples) {
        if (const auto value = plottable(sample)) {
            shown.low = any ? std::min(shown.low, *value) : *value;
            shown.high = any ? std::max(shown.high, *value) : *value;
            any = true;
        }
    }
    if (shown.high - shown.low <= std::max(std::abs(shown.high) * 1e-12, 1e-300)) {
        const double margin = std::max(1.0, std::abs(shown.high) / 100);
        shown.low -= margin;
        shown.high += margin;
    }
    shown.step = roundStep(shown.high - shown.low, std::max(2.0, shown.area.height() / 32));
    shown.low = std::floor(shown.low / shown.step) * shown.step;
    shown.high = std::ceil(shown.high / shown.step) * shown.step;
    return shown;
}

void PlotChart::paint(QPainter* painter) {
    const auto shown = frame();
    if (!shown) {
        return;
    }
    paintAxes(*painter, *shown);
    paintLine(*painter, *shown);
    const auto rule = [&](double x, Qt::PenStyle style) {
        painter->setPen(QPen(textColour_, 0, style));
        painter->drawLine(QLineF(x, shown->area.top(), x, shown->area.bottom()));
    };
    if (const oecs::Session& session = *plots_->inspector()->session(); session.in_past()) {
        rule(shown->x(static_cast<double>(session.world().tick())), Qt::SolidLine);
    }
    if (pointer_) {
        rule(shown->x(shown->nearest(*pointer_)), Qt::DotLine);
    }
}

void PlotChart::paintAxes(QPainter& painter, const Frame& shown) const {
    painter.setFont(font_);
    for (const AxisMark& mark : axisMarks(shown.low, shown.high, shown.step)) {
        const double y = std::round(shown.y(mark.value));
        painter.fillRect(QRectF(shown.area.left(), y, shown.area.width(), 1), gridColour_);
        painter.setPen(textColour_);
        const QString text =
            painter.fontMetrics().elidedText(mark.text, Qt::ElideLeft, static_cast<int>(shown.area.left()) - 6);
        painter.drawText(QRectF(0, y - 8, shown.area.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter, text);
    }
    const auto step =
        static_cast<quint64>(std::max(1.0, roundStep(shown.lastTick - shown.firstTick, shown.area.width() / 70)));
    for (quint64 tick = (static_cast<quint64>(shown.firstTick) + step - 1) / step * step;
         static_cast<double>(tick) <= shown.lastTick; tick += step) {
        const double x = std::round(shown.x(static_cast<double>(tick)));
        painter.fillRect(QRectF(x, shown.area.bottom(), 1, 4), gridColour_);
        painter.drawText(QRectF(x - 35, shown.area.bottom() + 4, 70, 16), Qt::AlignCenter, QString::number(tick));
    }
}

void PlotChart::paintLine(QPainter& painter, const Frame& shown) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    // Anything wider than a hairline takes a hundred times as long to draw.
    painter.setPen(QPen(lineColour_, 0));
    QPolygonF stretch;
    const auto finish = [&] {
        painter.drawPolyline(stretch);
        if (!stretch.isEmpty()) {
            painter.fillRect(QRectF(stretch.last() - QPointF(1.5, 1.5), QSizeF(3, 3)), lineColour_);
        }
        stretch.clear();
    };
    for (const Sample& sample : shown.samples) {
        if (const auto value = plottable(sample)) {
            stretch << QPointF(shown.x(sample), shown.y(*value));
            continue;
        }
        finish();
        if (sample.value) {
            painter.fillRect(QRectF(shown.x(sample) - 1, shown.area.bottom() - 5, 2, 5), faultColour_);
        }
    }
    finish();
    painter.restore();
}

QString PlotChart::reading() const {
    const auto shown = pointer_ ? frame() : std::nullopt;
    if (!shown) {
        return {};
    }
    const Sample& sample = shown->nearest(pointer_.value_or(0));
    return tr("tick %1: %2").arg(sample.tick).arg(sample.value ? QString::number(*sample.value, 'g', 9) : tr("none"));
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
    if (const auto shown = frame()) {
        plots_->inspector()->travel()->goTo(static_cast<double>(shown->nearest(event->position().x()).moment));
    }
}
