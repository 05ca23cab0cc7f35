#include "timeline_strip.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QPainter>

#include <cmath>

using oecs::Moment;

namespace {

/// Leaves room for a mark at either end.
constexpr double margin = 5;
constexpr double columnWidth = 4;
constexpr double widestBar = 12;
constexpr double numberSpacing = 80;
constexpr double markLane = 6;
constexpr double barsTop = 12;
constexpr double numberLane = 13;

/// The least of 1, 2, 5, 10, 20... that is no less.
std::uint64_t roundNumberFrom(double least) {
    for (std::uint64_t power = 1;; power *= 10) {
        for (const std::uint64_t factor : {1U, 2U, 5U}) {
            if (static_cast<double>(power * factor) >= least) {
                return power * factor;
            }
        }
    }
}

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

} // namespace

TimelineStrip::TimelineStrip(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &TimelineStrip::styleChanged, this, [this] { update(); });
}

void TimelineStrip::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        connect(inspector, &Inspector::frame, this, &TimelineStrip::refresh);
        connect(inspector, &Inspector::sessionChanged, this, [this] {
            bookmark_ = {};
            index_ = {};
            showAll();
        });
    }
    showAll();
    Q_EMIT inspectorChanged();
}

const oecs::History* TimelineStrip::history() const {
    return inspector_ && inspector_->session() ? &inspector_->session()->timeline().history() : nullptr;
}

void TimelineStrip::geometryChange(const QRectF& now, const QRectF& before) {
    QQuickPaintedItem::geometryChange(now, before);
    stale_ = true;
    refresh();
}

double TimelineStrip::placeOf(Moment moment) const {
    const auto steps = static_cast<double>(span_.to - span_.from);
    const double share = steps > 0 ? (static_cast<double>(moment) - static_cast<double>(span_.from)) / steps : 1;
    return margin + share * (width() - 2 * margin);
}

Moment TimelineStrip::nearest(const oecs::History& history, double x) const {
    const double share = std::clamp((x - margin) / std::max(1.0, width() - 2 * margin), 0.0, 1.0);
    const auto steps = static_cast<Moment>(std::llround(share * static_cast<double>(span_.to - span_.from)));
    return std::clamp(span_.from + steps, history.first(), history.last());
}

double TimelineStrip::momentAt(double x) const {
    constexpr double narrowTick = 48;
    if (!history()) {
        return 0;
    }
    const Moment moment = nearest(*history(), x);
    if (moment == history()->last()) {
        return static_cast<double>(moment);
    }
    const Moment after = history()->next_tick(moment);
    const Moment before = history()->previous_tick(after);
    if (placeOf(after) - placeOf(before) >= narrowTick) {
        return static_cast<double>(moment);
    }
    return static_cast<double>(moment - before <= after - moment ? before : after);
}

QString TimelineStrip::describe(double x) const {
    if (!history()) {
        return {};
    }
    const Activity near = index_.between(*history(), nearest(*history(), x - columnWidth),
                                         std::min(nearest(*history(), x + columnWidth) + 1, history()->last()));
    QStringList parts{momentText(*history(), static_cast<Moment>(momentAt(x)))};
    const auto count = [&](std::uint64_t number, const QString& one, const QString& many) {
        if (number > 0) {
            parts << QString::number(number) + ' ' + (number == 1 ? one : many);
        }
    };
    const auto beside = [&](double mark) { return std::abs(mark - x) <= columnWidth; };
    count(near.writes, tr("write"), tr("writes"));
    count(near.commands, tr("command"), tr("commands"));
    count(near.edits, tr("edit"), tr("edits"));
    count(near.errors, tr("error"), tr("errors"));
    count(near.gaps, tr("gap, where steps are missing"), tr("gaps, where steps are missing"));
    if (std::ranges::any_of(hits_, beside)) {
        parts << tr("a breakpoint was hit");
    }
    if (std::ranges::any_of(forks_, beside)) {
        parts << tr("a branch forks off");
    }
    if (cut_ && x <= 2 * margin) {
        parts << tr("older ticks have made room");
    }
    return parts.join(" · ");
}

void TimelineStrip::zoom(double x, double factor) {
    constexpr double fewestSteps = 16;
    if (!history() || !(factor > 0)) {
        return;
    }
    const auto first = static_cast<double>(history()->first());
    const auto last = static_cast<double>(history()->last());
    const double steps = std::max(fewestSteps, static_cast<double>(span_.to - span_.from) / factor);
    if (steps >= last - first) {
        showAll();
        return;
    }
    const double pivot = static_cast<double>(nearest(*history(), x));
    const double from = std::clamp(pivot - steps * x / std::max(1.0, width()), first, last - steps);
    zoom_ = Span{static_cast<Moment>(from), static_cast<Moment>(from + steps)};
    stale_ = true;
    refresh();
}

void TimelineStrip::showAll() {
    zoom_.reset();
    stale_ = true;
    refresh();
}

void TimelineStrip::refresh() {
    if (!history()) {
        return;
    }
    const oecs::Timeline& timeline = inspector_->session()->timeline();
    const Span kept{history()->first(), history()->last()};
    const Moment unread = bookmark_.advance(timeline);
    index_.forgetFrom(unread);
    index_.catchUp(*history());
    if (zoom_ && (zoom_->from < kept.from || zoom_->to > kept.to || inspector_->transport()->isRunning())) {
        zoom_.reset();
    }
    const Span before = std::exchange(span_, zoom_.value_or(kept));
    const bool redraw = std::exchange(stale_, false) || before != span_ || unread < kept.to;
    if (redraw) {
        layOut(timeline);
        update();
    }
    if (const double head = placeOf(timeline.moment()); redraw || head != head_) {
        head_ = head;
        Q_EMIT changed();
    }
}

void TimelineStrip::layOut(const oecs::Timeline& timeline) {
    const Moment steps = span_.to - span_.from;
    const Moment columns = std::min(steps, static_cast<Moment>(std::max(1.0, width() / columnWidth)));
    const oecs::Log<oecs::Hit>& hits = inspector_->session()->breakpoints().hits();
    columns_.clear();
    hits_.clear();
    for (Moment column = 0; column < columns; ++column) {
        const Moment from = span_.from + steps * column / columns;
        const Moment to = span_.from + steps * (column + 1) / columns;
        columns_.push_back({placeOf(from), placeOf(to), index_.between(timeline.history(), from, to)});
        if (const auto hit = std::ranges::upper_bound(hits, from, {}, &oecs::Hit::moment);
            hit != hits.end() && hit->moment <= to) {
            hits_.push_back(placeOf(hit->moment));
        }
    }
    forks_.clear();
    for (const oecs::Branch& branch : timeline.branches()) {
        forks_.push_back(placeOf(branch.fork));
    }
    cut_ = span_.from > 0 && span_.from == timeline.history().first();
    numberTicks(timeline.history());
}

void TimelineStrip::numberTicks(const oecs::History& history) {
    numbers_.clear();
    const std::uint64_t first = history.tick_at(span_.from);
    const std::uint64_t last = history.tick_at(span_.to);
    if (last < first || last - first > span_.to - span_.from) {
        // A load has moved the tick, so there is no scale to draw.
        numbers_.emplace_back(placeOf(span_.from), QString::number(first));
        return;
    }
    const std::uint64_t every = roundNumberFrom(static_cast<double>(last - first) * numberSpacing / (width() + 1));
    for (std::uint64_t ticks = (every - first % every) % every; ticks <= last - first; ticks += every) {
        Moment low = span_.from;
        for (Moment high = span_.to; low < high;) {
            const Moment middle = low + (high - low) / 2;
            history.tick_at(middle) < first + ticks ? low = middle + 1 : high = middle;
        }
        if (numbers_.empty() || placeOf(low) - numbers_.back().first >= numberSpacing / 2) {
            numbers_.emplace_back(placeOf(low), QString::number(first + ticks));
        }
    }
}

void TimelineStrip::paint(QPainter* painter) {
    const auto colour = [this](const char* name) { return colours_[name].value<QColor>(); };
    const double floor = height() - numberLane;
    painter->setFont(font_);
    painter->setPen(colour("text"));
    painter->fillRect(QRectF(margin, floor, width() - 2 * margin, 1), colour("rule"));
    for (const auto& [x, number] : numbers_) {
        painter->fillRect(QRectF(std::round(x), floor, 1, 5), colour("rule"));
        if (x + 4 + painter->fontMetrics().horizontalAdvance(number) <= width()) {
            painter->drawText(QPointF(std::round(x) + 4, height() - 1), number);
        }
    }

    std::uint64_t most = 1;
    for (const Column& column : columns_) {
        most = std::max(most, column.activity.writes);
    }
    const QColor bar = colour("writes");
    for (const Column& column : columns_) {
        if (column.activity.writes > 0) {
            // By the root, so that one large step does not flatten the rest.
            const double share = std::sqrt(static_cast<double>(column.activity.writes) / static_cast<double>(most));
            const double tall = std::max(2.0, std::round(share * (floor - barsTop)));
            const double wide = std::clamp(std::floor(column.right - column.left) - 1, 1.0, widestBar);
            painter->fillRect(QRectF(std::round((column.left + column.right - wide) / 2), floor - tall, wide, tall),
                              bar);
        }
    }

    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(colour("fork"), 1.5, Qt::DotLine));
    for (const double x : forks_) {
        painter->drawLine(QPointF(x, 1), QPointF(x, floor));
    }
    if (cut_) {
        drawTear(*painter, 2, floor, QPen(colour("text"), 1));
    }
    for (const Column& column : columns_) {
        if (column.activity.gaps > 0) {
            drawTear(*painter, (column.left + column.right) / 2, floor, QPen(colour("edit"), 2));
        }
    }
    painter->setPen(Qt::NoPen);
    for (const Column& column : columns_) {
        drawMark(*painter, (column.left + column.right) / 2, column.activity, colours_);
    }
    painter->setBrush(colour("hit"));
    for (const double x : hits_) {
        painter->drawEllipse(QPointF(x, markLane), 4, 4);
    }
}
