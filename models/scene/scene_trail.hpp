#pragma once

#include "point_source.hpp"

#include <oecs/history/step.hpp>

#include <QPolygonF>

#include <deque>

namespace oecs {
class History;
class Timeline;
} // namespace oecs

/// Where one entity has been in the ticks before the moment shown. It reads the history a segment at a time, and
/// only what it has not read yet. It stops where the history is light.
class SceneTrail {
public:
    static constexpr std::uint64_t ticks = 600;

    /// Returns the places, the latest first. One is not finite where the entity had none. Throws if the history cannot
    /// be read there.
    QPolygonF follow(const oecs::Timeline& timeline, const PointSource& source, oecs::Entity entity);
    /// Whether `follow` has run out of time, and left out the oldest places.
    bool isReading() const { return reading_; }

private:
    /// A write to the entity's place, and what it replaced along each axis that it concerns.
    struct Move {
        oecs::Moment step = 0;
        std::optional<double> x;
        std::optional<double> y;
    };

    std::vector<Move> read(const oecs::History& history, const PointSource& source, oecs::Moment from,
                           oecs::Moment to) const;

    oecs::Entity entity_;
    std::uint64_t generation_ = 0;
    /// The moves are those of the steps between these two moments, oldest first.
    oecs::Moment from_ = 0;
    oecs::Moment to_ = 0;
    std::deque<Move> moves_;
    bool reading_ = false;
};
