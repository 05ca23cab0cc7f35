#include "timeline_strip.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QPainter>

#include <cmath>

using oecs::Moment;

namespace {

constexpr double stripMargin = StripPicture::margin;
/// A mark this near to the pointer counts as being under it.
constexpr double pointerReach = 4;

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

QStringList countsOf(const Activity& activity) {
    QStringList parts;
    const auto count = [&](std::uint64_t number, const QString& one, const QString& many) {
        if (number > 0) {
            parts << QString::number(number) + ' ' + (number == 1 ? one : many);
        }
    };
    count(activity.writes, TimelineStrip::tr("write"), TimelineStrip::tr("writes"));
    count(activity.commands, TimelineStrip::tr("command"), TimelineStrip::tr("commands"));
    count(activity.edits, TimelineStrip::tr("edit"), TimelineStrip::tr("edits"));
    count(activity.errors, TimelineStrip::tr("error"), TimelineStrip::tr("errors"));
    return parts;
}

} // namespace

TimelineStrip::TimelineStrip(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &TimelineStrip::styleChanged, this, [this] {
        refresh();
        update();
    });
    slicer_.setSingleShot(true);
    connect(&slicer_, &QTimer::timeout, this, &TimelineStrip::refresh);
}

void TimelineStrip::setInspector(Inspector* inspector) {
    if (inspector_) {
        inspector_->disconnect(this);
        inspector_->travel()->disconnect(this);
    }
    inspector_ = inspector;
    if (inspector) {
        connect(inspector, &Inspector::frame, this, &TimelineStrip::refresh);
        connect(inspector->travel(), &TimeTravel::overviewAdvanced, this, &TimelineStrip::refresh);
        connect(inspector, &Inspector::sessionChanged, this, [this] {
            zoomedRead_ = {};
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
    refresh();
}

double TimelineStrip::placeOf(Moment moment) const {
    const auto steps = static_cast<double>(span_.length());
    const double share = steps > 0 ? (static_cast<double>(moment) - static_cast<double>(span_.from)) / steps : 1;
    return stripMargin + share * (width() - 2 * stripMargin);
}

double TimelineStrip::positionAt(double x) const {
    const double share = std::clamp((x - stripMargin) / std::max(1.0, width() - 2 * stripMargin), 0.0, 1.0);
    return static_cast<double>(span_.from) + share * static_cast<double>(span_.length());
}

const oecs::Bookmark* TimelineStrip::bookmarkAt(double x) const {
    const std::vector<oecs::Bookmark>& marks = history()->bookmarks();
    const auto distance = [&](const oecs::Bookmark& mark) { return std::abs(placeOf(mark.moment) - x); };
    const auto nearest = std::ranges::min_element(marks, {}, distance);
    return nearest != marks.end() && distance(*nearest) <= pointerReach ? &*nearest : nullptr;
}

MomentSpan TimelineStrip::stepsAt(double x) const {
    constexpr double narrowTick = 48;
    const oecs::History& kept = *history();
    const Moment after = std::clamp(toMoment(std::ceil(positionAt(x))), kept.first(), kept.last());
    if (after == kept.first()) {
        return {after, after};
    }
    const Moment end = kept.next_tick(after - 1);
    const MomentSpan tick{kept.previous_tick(end), end};
    return placeOf(tick.to) - placeOf(tick.from) < narrowTick ? tick : MomentSpan{after - 1, after};
}

double TimelineStrip::momentAt(double x) const {
    Moment moment = toMoment(positionAt(x));
    if (history()) {
        failureOf([&] {
            moment = bookmarkAt(x) ? bookmarkAt(x)->moment : stepsAt(x).to;
            if (!history()->can_remake() && history()->needs_code(moment)) {
                moment = history()->segment_start(moment);
            }
        });
    }
    return static_cast<double>(moment);
}

QString TimelineStrip::describe(double x) const {
    constexpr Moment mostSummed = 100'000;
    if (!history()) {
        return {};
    }
    if (const oecs::Bookmark* mark = bookmarkAt(x)) {
        const QString note = toQt(mark->note).simplified().left(160);
        return momentText(*history(), mark->moment) + " · " + (note.isEmpty() ? tr("a bookmark") : note);
    }
    QStringList parts;
    const QString failure = failureOf([&] {
        const MomentSpan steps = stepsAt(x);
        const Activity own =
            steps.length() <= mostSummed ? Activity::between(*history(), steps.from, steps.to) : Activity{};
        parts << momentText(*history(), steps.to) << countsOf(own);
        // Where a column holds several ticks, its mark may stand for another than the one under the pointer.
        Activity marked;
        for (const StripPicture::Column& column : picture_.columns) {
            if (column.activity.steps > own.steps && std::abs((column.left + column.right) / 2 - x) <= pointerReach) {
                marked += column.activity;
            }
        }
        marked.writes = 0;
        if (marked.commands > own.commands || marked.edits > own.edits || marked.errors > own.errors) {
            parts << tr("in the ticks around it: %1").arg(countsOf(marked).join(", "));
        }
    });
    return failure.isEmpty() ? (parts + marksAt(x)).join(" · ") : failure;
}

QStringList TimelineStrip::marksAt(double x) const {
    const auto beside = [&](double mark) { return std::abs(mark - x) <= pointerReach; };
    const auto isGap = [&](const StripPicture::Column& column) {
        return column.activity.gaps > 0 && beside((column.left + column.right) / 2);
    };
    const auto holds = [&](const StripPicture::Stretch& part) { return x >= part.left && x <= part.right; };
    const std::array marks{
        std::pair{std::ranges::any_of(picture_.columns, isGap), tr("a gap, where steps are missing")},
        std::pair{std::ranges::any_of(picture_.hits, beside), tr("a breakpoint was hit")},
        std::pair{std::ranges::any_of(picture_.forks, beside), tr("a branch forks off")},
        std::pair{std::ranges::any_of(picture_.restarts, beside), tr("the game was restarted or loaded")},
        std::pair{std::ranges::any_of(picture_.lightParts, holds),
                  history()->can_remake() ? tr("light: going here runs the game again")
                                          : tr("light: without the game's code, only its keyframes can be shown")},
        std::pair{picture_.isCut && x <= 2 * stripMargin, tr("older ticks have made room")}};
    QStringList parts;
    for (const auto& [isThere, words] : marks) {
        if (isThere) {
            parts << words;
        }
    }
    return parts;
}

void TimelineStrip::zoom(double x, double factor) {
    constexpr double fewestSteps = 16;
    if (history()) {
        zoom_.magnify({history()->first(), history()->last()}, x / std::max(1.0, width()), factor, fewestSteps);
        refresh();
    }
}

void TimelineStrip::showAll() {
    zoom_.showAll();
    zoomed_ = {};
    refresh();
}

void TimelineStrip::refresh() {
    constexpr int sliceMilliseconds = 4;
    if (!history()) {
        return;
    }
    const oecs::Timeline& timeline = inspector_->session()->timeline();
    if (std::exchange(shown_, timeline.moment()) != timeline.moment()) {
        zoom_.reveal(shown_);
    }
    span_ = zoom_.within({history()->first(), history()->last()});
    zoomed_.forgetFrom(zoomedRead_.advance(timeline));
    if (zoom_.isZoomed()) {
        zoomed_.cover(span_);
        if (!zoomed_.read(*history(), QDeadlineTimer(sliceMilliseconds))) {
            slicer_.start();
        }
    }
    const StripPicture before = std::exchange(picture_, {});
    layOut(timeline);
    if (picture_ != before) {
        update();
    }
    head_ = placeOf(shown_);
    Q_EMIT changed();
}

void TimelineStrip::layOutColumns() {
    constexpr double narrowestColumn = 3;
    const ActivityIndex& index = zoom_.isZoomed() ? zoomed_ : inspector_->travel()->overview();
    const double steps = static_cast<double>(span_.length()) * narrowestColumn / std::max(1.0, width());
    const Moment length = std::max(index.cellLength(), std::bit_ceil(toMoment(std::ceil(steps))));
    for (const ActivityIndex::Cell& cell : index.cells()) {
        if (picture_.columns.empty() || cell.from % length == 0) {
            picture_.columns.push_back({placeOf(cell.from), 0, {}});
        }
        picture_.columns.back().right = placeOf(cell.to);
        picture_.columns.back().activity += cell.activity;
    }
}

void TimelineStrip::layOut(const oecs::Timeline& timeline) {
    const oecs::History& history = timeline.history();
    layOutColumns();
    const oecs::Log<oecs::Hit>& hits = inspector_->session()->breakpoints().hits();
    for (auto hit = std::ranges::lower_bound(hits, span_.from, {}, &oecs::Hit::moment);
         hit != hits.end() && hit->moment <= span_.to;
         hit = std::ranges::upper_bound(hit, hits.end(), hit->moment + span_.length() / 512, {}, &oecs::Hit::moment)) {
        picture_.hits.push_back(placeOf(hit->moment));
    }
    for (const oecs::Branch& branch : timeline.branches()) {
        picture_.forks.push_back(placeOf(branch.fork));
    }
    for (const oecs::Bookmark& mark : history.bookmarks()) {
        if (span_.holds(mark.moment)) {
            picture_.bookmarks.push_back(placeOf(mark.moment));
        }
    }
    const auto stretchOf = [&](MomentSpan steps) {
        return StripPicture::Stretch{placeOf(std::clamp(steps.from, span_.from, span_.to)),
                                     placeOf(std::clamp(steps.to, span_.from, span_.to))};
    };
    for (const auto& [first, last] : history.light_parts()) {
        picture_.lightParts.push_back(stretchOf({first, last}));
    }
    if (const std::optional<MomentSpan> loop = inspector_->transport()->playback()->loop()) {
        picture_.loop = stretchOf(*loop);
    }
    picture_.isCut = span_.from > 0 && span_.from == history.first();

    const std::set<Moment>& restarts = inspector_->travel()->overview().restarts();
    Moment from = span_.from;
    for (auto restart = restarts.lower_bound(from); restart != restarts.end() && *restart < span_.to; ++restart) {
        failureOf([&] { numberTicks(history, {from, *restart}); });
        from = *restart + 1;
        picture_.restarts.push_back(placeOf(from));
    }
    failureOf([&] { numberTicks(history, {from, span_.to}); });
}

// A number stands where its tick begins, so that the tick's steps lie above it.
void TimelineStrip::numberTicks(const oecs::History& history, MomentSpan run) {
    const double spacing = 8.0 * std::max(10, font_.pixelSize());
    const double room = placeOf(run.to) - placeOf(run.from);
    if (room < spacing / 3) {
        return;
    }
    const std::uint64_t first = history.tick_at(run.from) + 1;
    const std::uint64_t last = tickShownAt(history, run.to);
    if (last < first) {
        return;
    }
    const std::uint64_t every = roundNumberFrom(std::min(static_cast<double>(last - first + 1) * spacing / room, 1e18));
    for (std::uint64_t ticks = (every - first % every) % every; ticks <= last - first; ticks += every) {
        const Moment begins = firstMomentAt(history, run, first + ticks - 1);
        const double x = placeOf(begins);
        // A gap, or a restart that is yet to be read, may have left the tick out.
        if (history.tick_at(begins) == first + ticks - 1 &&
            (run.to == span_.to || placeOf(run.to) - x >= spacing / 2) &&
            (picture_.numbers.empty() || x - picture_.numbers.back().first >= spacing / 2)) {
            picture_.numbers.emplace_back(x, QString::number(first + ticks));
        }
    }
}

void TimelineStrip::paint(QPainter* painter) {
    painter->setFont(font_);
    picture_.paint(*painter, size(), colours_);
}
