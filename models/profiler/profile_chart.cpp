#include "profile_chart.hpp"

#include <models/shell/conversions.hpp>

#include <QPainter>

#include <cmath>

using oecs::Moment;

ProfileChart::ProfileChart(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &ProfileChart::styleChanged, this, [this] {
        refresh();
        update();
    });
}

void ProfileChart::setSource(ProfileModel* source) {
    if (source_) {
        source_->disconnect(this);
    }
    source_ = source;
    if (source) {
        connect(source, &ProfileModel::advanced, this, &ProfileChart::refresh);
    }
    showAll();
    Q_EMIT sourceChanged();
}

void ProfileChart::geometryChange(const QRectF& now, const QRectF& before) {
    QQuickPaintedItem::geometryChange(now, before);
    refresh();
}

void ProfileChart::zoom(double x, double factor) {
    constexpr double least = 8;
    if (source_) {
        zoom_.magnify(whole(), std::clamp((x - indent()) / std::max(1.0, width() - indent()), 0.0, 1.0), factor, least);
        refresh();
    }
}

void ProfileChart::showAll() {
    zoom_.showAll();
    refresh();
}

double ProfileChart::xOf(Moment place) const {
    const double along = static_cast<double>(std::clamp(place, span_.from, span_.to) - span_.from);
    return indent() + along / std::max(1.0, static_cast<double>(span_.length())) * (width() - indent());
}

double ProfileChart::placeAt(double x) const {
    const double share = std::clamp((x - indent()) / std::max(1.0, width() - indent()), 0.0, 1.0);
    return static_cast<double>(span_.from) + share * static_cast<double>(span_.length());
}

void ProfileChart::refresh() {
    if (!source_) {
        return;
    }
    if (const auto place = followed(); std::exchange(followed_, place) != place && place) {
        zoom_.reveal(*place);
    }
    span_ = zoom_.within(whole());
    std::vector<Box> boxes = span_.length() > 0 && width() > indent() && height() > 0 ? layOut() : std::vector<Box>{};
    if (boxes != boxes_) {
        boxes_ = std::move(boxes);
        update();
    }
    Q_EMIT zoomedChanged();
}

void ProfileChart::paint(QPainter* painter) {
    constexpr double padding = 3;
    painter->setFont(font_);
    const QFontMetricsF metrics(font_);
    for (const Box& box : boxes_) {
        if (box.colour) {
            painter->fillRect(box.place, colours_[box.colour].value<QColor>());
        }
        if (!box.text.isEmpty() && box.place.width() > 4 * metrics.averageCharWidth() &&
            box.place.height() >= metrics.ascent()) {
            const QRectF inside = box.place.adjusted(padding, 0, -padding, 0);
            painter->setPen(colours_[box.colour ? "boxText" : "text"].value<QColor>());
            painter->drawText(inside, static_cast<int>(box.alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                              metrics.elidedText(box.text, Qt::ElideRight, inside.width()));
        }
    }
}

MomentSpan TickGraph::whole() const {
    return {0, source()->ticks().size()};
}

std::optional<Moment> TickGraph::followed() const {
    const TickTimes& ticks = source()->ticks();
    const size_t place = ticks.placeOf(source()->shownTick().end);
    return place < ticks.size() && ticks[place].end == source()->shownTick().end ? std::optional{place} : std::nullopt;
}

std::vector<ProfileChart::Box> TickGraph::layOut() const {
    constexpr double narrowestBar = 2;
    const TickTimes& ticks = source()->ticks();
    // Bars of a power of two of ticks hold still while the history grows.
    const Moment each =
        std::bit_ceil(toMoment(std::ceil(static_cast<double>(span().length()) * narrowestBar / width())));
    std::vector<std::pair<MomentSpan, TickTimes::Tick>> bars;
    float tallest = 1;
    for (Moment from = span().from; from < span().to; from = bars.back().first.to) {
        const Moment to = std::min(span().to, (from / each + 1) * each);
        const TickTimes::Tick& tick = ticks[ticks.slowest(from, to)];
        bars.emplace_back(MomentSpan{from, to}, tick);
        tallest = std::max(tallest, tick.game + tick.recorder);
    }
    const double top = lineHeight();
    const double floor = height() - 1;
    std::vector<Box> boxes{{{0, top, width(), 1}, "rule"}, {{0, floor, width(), 1}, "rule"}};
    if (const std::optional<Moment> shown = followed(); shown && *shown >= span().from && *shown < span().to) {
        const double left = std::floor(xOf(*shown)) - 2;
        boxes.push_back({{left, top, std::ceil(xOf(*shown + 1)) + 2 - left, floor - top}, "shown"});
    }
    for (const auto& [places, tick] : bars) {
        const double left = std::round(xOf(places.from));
        const double room = std::round(xOf(places.to)) - left;
        const double wide = std::max(1.0, room > 4 ? room - 1 : room);
        const double game = std::max(1.0, std::round((floor - top) * tick.game / tallest));
        const double recorder = std::round((floor - top) * tick.recorder / tallest);
        boxes.push_back({{std::min(left, width() - wide), floor - game - recorder, wide, recorder}, "recorder"});
        boxes.push_back({{std::min(left, width() - wide), floor - game, wide, game}, "system"});
    }
    const QRectF heading(0, 0, width(), top);
    boxes.push_back({heading, nullptr, timeText(static_cast<quint64>(tallest))});
    boxes.push_back({heading, nullptr,
                     tr("ticks %1 to %2").arg(ticks[span().from].number).arg(ticks[span().to - 1].number),
                     Qt::AlignRight});
    return boxes;
}

const TickTimes::Tick* TickGraph::tickAt(double x) const {
    if (!source() || span().length() == 0 || span().to > source()->ticks().size()) {
        return nullptr;
    }
    const double reach = width() / static_cast<double>(span().length()) < 6 ? 4 : 0;
    const auto placeUnder = [&](double at) { return std::min(toMoment(placeAt(at)), span().to - 1); };
    return &source()->ticks()[source()->ticks().slowest(placeUnder(x - reach), placeUnder(x + reach) + 1)];
}

double TickGraph::momentAt(double x, double /*y*/) const {
    const TickTimes::Tick* tick = tickAt(x);
    return tick ? static_cast<double>(tick->end) : -1;
}

QString TickGraph::describe(double x, double /*y*/) const {
    const TickTimes::Tick* tick = tickAt(x);
    return tick ? tr("tick %1: %2 · recorder %3")
                      .arg(QString::number(tick->number), timeText(static_cast<quint64>(tick->game)),
                           timeText(static_cast<quint64>(tick->recorder)))
                : QString();
}

MomentSpan TickLanes::whole() const {
    Moment end = 0;
    for (const oecs::TimedRun& run : source()->shownTick().runs) {
        end = std::max(end, run.start + run.nanoseconds);
    }
    return {0, end};
}

quint32 TickLanes::recorderLane() const {
    constexpr quint32 mostThreads = 256;
    quint32 lane = 1;
    for (const oecs::TimedRun& run : source()->shownTick().runs) {
        lane = std::max(lane, std::min(run.thread, mostThreads) + 1);
    }
    return lane;
}

QRectF TickLanes::laneRect(quint32 lane, quint32 lanes) const {
    const double each = std::min(lineHeight() + 5, (height() - lineHeight()) / lanes);
    return {indent(), lane * each, width() - indent(), std::max(1.0, each - 2)};
}

std::vector<ProfileChart::Box> TickLanes::layOut() const {
    const quint32 lanes = recorderLane() + 1;
    std::vector<Box> boxes;
    for (quint32 lane = 0; lane < lanes; ++lane) {
        const QRectF place = laneRect(lane, lanes);
        const QString name = lane == 0 ? tr("game") : lane + 1 == lanes ? tr("recorder") : tr("worker %1").arg(lane);
        boxes.push_back({{0, place.top(), indent(), place.height()}, nullptr, name});
        boxes.push_back({place, "lane"});
    }
    std::vector<double> drawnTo(lanes, 0);
    for (const oecs::TimedRun& run : source()->shownTick().runs) {
        const quint32 lane = run.is_recorder ? lanes - 1 : std::min(run.thread, lanes - 2);
        const double left = std::round(xOf(run.start));
        const double right = std::round(xOf(run.start + run.nanoseconds));
        // Of the runs that share a pixel, one is drawn.
        if (run.start + run.nanoseconds <= span().from || run.start >= span().to ||
            (right == left && left < drawnTo[lane])) {
            continue;
        }
        const QRectF place(left, laneRect(lane, lanes).top(), std::max(1.0, right - left - 1),
                           laneRect(lane, lanes).height());
        drawnTo[lane] = place.right();
        if (run.is_recorder) {
            boxes.push_back({place, "recorder"});
        } else {
            boxes.push_back({place, oecs::kind_text(run.writer.kind()).data(),
                             toQt(run.writer.name()) + ' ' + timeText(run.nanoseconds)});
        }
    }
    const QRectF axis(indent(), laneRect(lanes, lanes).top(), width() - indent(), lineHeight());
    boxes.push_back({axis, nullptr, span().from == 0 ? QString("0") : timeText(span().from)});
    boxes.push_back({axis, nullptr, timeText(span().from + span().length() / 2), Qt::AlignHCenter});
    boxes.push_back({axis, nullptr, timeText(span().to), Qt::AlignRight});
    return boxes;
}

const oecs::TimedRun* TickLanes::runAt(double x, double y) const {
    if (!source() || x < indent()) {
        return nullptr;
    }
    const quint32 lanes = recorderLane() + 1;
    const oecs::TimedRun* longest = nullptr;
    for (const oecs::TimedRun& run : source()->shownTick().runs) {
        const QRectF lane = laneRect(run.is_recorder ? lanes - 1 : run.thread, lanes);
        const bool isThere = y >= lane.top() && y <= lane.bottom() &&
                             static_cast<double>(run.start) <= placeAt(x + 1) &&
                             static_cast<double>(run.start + run.nanoseconds) >= placeAt(x - 1);
        if (isThere && (!longest || run.nanoseconds > longest->nanoseconds)) {
            longest = &run;
        }
    }
    return longest;
}

double TickLanes::momentAt(double x, double y) const {
    const oecs::TimedRun* run = runAt(x, y);
    return run ? static_cast<double>(run->step + 1) : -1;
}

QString TickLanes::describe(double x, double y) const {
    const oecs::TimedRun* run = runAt(x, y);
    if (!run) {
        return {};
    }
    const QString who = run->is_recorder
                            ? tr("the recorder")
                            : tr("the %1 %2").arg(toQt(oecs::kind_text(run->writer.kind())), toQt(run->writer.name()));
    return tr("%1: %2, from %3 on").arg(who, timeText(run->nanoseconds), timeText(run->start));
}
