#include "scene_trail.hpp"

#include <models/timeline/history_reading.hpp>

#include <oecs/history/timeline.hpp>

#include <QDeadlineTimer>

#include <cmath>

namespace {

/// Reads a field of a recorded value, whose type may be another version of the world's. Failing that, it gives NaN.
double recordedNumber(oecs::ValueView component, const oecs::FieldPath& field) {
    try {
        const oecs::ValueView part =
            component ? oecs::FieldPath(component.type(), field.text()).find(component) : component;
        return part ? part.as_double() : std::nan("");
    } catch (const oecs::Error&) {
        return std::nan("");
    }
}

/// Returns the moment that many ticks before another, or the first that is kept.
oecs::Moment momentTicksBefore(const oecs::History& history, oecs::Moment moment, std::uint64_t ticks) {
    const std::uint64_t tick = history.tick_at(moment);
    const std::optional<oecs::Moment> end = tick >= ticks ? history.end_of_tick(tick - ticks) : std::nullopt;
    if (end && *end <= moment) {
        return *end;
    }
    // A load has changed the numbers of the ticks, or the history is short.
    for (; ticks > 0 && moment > history.first(); --ticks) {
        moment = history.previous_tick(moment);
    }
    return moment;
}

} // namespace

std::vector<SceneTrail::Move> SceneTrail::read(const oecs::History& history, const PointSource& source,
                                               oecs::Moment from, oecs::Moment to) const {
    const oecs::FieldPath& x = source.across().path();
    const oecs::FieldPath& y = source.down().path();
    std::vector<Move> moves;
    const auto readType = [&](const oecs::Type& type) {
        const auto note = [&](const oecs::Write& write) {
            moves.push_back({write.step,
                             &type == &x.root() ? std::optional(recordedNumber(write.before, x)) : std::nullopt,
                             &type == &y.root() ? std::optional(recordedNumber(write.before, y)) : std::nullopt});
            return true;
        };
        history.visit_writes(entity_, type.name(), note, {.from = from, .to = to});
    };
    readType(x.root());
    if (&y.root() != &x.root()) {
        readType(y.root());
    }
    std::ranges::reverse(moves);
    std::ranges::stable_sort(moves, {}, &Move::step);
    return moves;
}

QPolygonF SceneTrail::follow(const oecs::Timeline& timeline, const PointSource& source, oecs::Entity entity) {
    const oecs::History& history = timeline.history();
    const oecs::Moment shown = timeline.moment();
    const oecs::Moment start = momentTicksBefore(history, shown, ticks);
    const oecs::Moment detailFrom = detailAround(history, shown).from;
    if (entity != entity_ || timeline.generation() != generation_ || shown < from_ || to_ < history.first() ||
        history.segment_start(shown) > history.segment_end(to_) || to_ < detailFrom) {
        *this = {};
        entity_ = entity;
        generation_ = timeline.generation();
        from_ = to_ = history.segment_start(shown);
    }
    const QDeadlineTimer time(4);
    if (shown > to_) {
        // The rest of the segment is read too, since the moment shown is likely to go on into it.
        const oecs::Moment to = history.segment_end(shown - 1);
        std::ranges::copy(read(history, source, to_, to), std::back_inserter(moves_));
        to_ = to;
    }
    const auto wantsOlder = [&] { return std::max(start, detailFrom) < from_; };
    for (bool first = true; wantsOlder() && (std::exchange(first, false) || !time.hasExpired());) {
        const oecs::Moment from = history.segment_start(from_ - 1);
        const std::vector<Move> older = read(history, source, from, from_);
        moves_.insert(moves_.begin(), older.begin(), older.end());
        from_ = from;
    }
    reading_ = wantsOlder();

    const auto movesFrom = [this](oecs::Moment step) {
        return std::ranges::lower_bound(moves_, step, {}, &Move::step);
    };
    from_ = std::max(from_, history.segment_start(start));
    to_ = std::min(to_, history.segment_end(shown));
    moves_.erase(movesFrom(to_), moves_.end());
    moves_.erase(moves_.begin(), movesFrom(from_));

    const bool alive = source.world().is_alive(entity);
    const auto now = [&](const NumberColumn& column) {
        return alive && column.ids().contains(entity.id()) ? column.numberAt(entity.id()) : std::nan("");
    };
    QPolygonF places{QPointF(now(source.across()), now(source.down()))};
    oecs::Moment step = shown;
    for (auto move = movesFrom(shown), oldest = movesFrom(start); move != oldest;) {
        --move;
        if (std::exchange(step, move->step) != move->step) {
            places << QPointF(places.back());
        }
        places.back() = {move->x.value_or(places.back().x()), move->y.value_or(places.back().y())};
    }
    while (!places.isEmpty() && !std::isfinite(places.back().x() + places.back().y())) {
        places.removeLast();
    }
    return places;
}
