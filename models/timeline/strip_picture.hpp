#pragma once

#include "activity.hpp"

#include <QVariantMap>

class QPainter;

/// What the timeline shows, by its places in pixels. Painting reads only this, and never the world.
struct StripPicture {
    /// Leaves room for a mark at either end.
    static constexpr double margin = 5;

    struct Column {
        double left;
        double right;
        Activity activity;

        bool operator==(const Column&) const = default;
    };
    struct Stretch {
        double left;
        double right;

        bool operator==(const Stretch&) const = default;
    };

    std::vector<Column> columns;
    std::vector<std::pair<double, QString>> numbers;
    std::vector<double> hits;
    std::vector<double> forks;
    std::vector<double> restarts;
    std::vector<double> bookmarks;
    std::vector<Stretch> lightParts;
    std::optional<Stretch> loop;
    /// Whether older ticks have made room.
    bool isCut = false;

    bool operator==(const StripPicture&) const = default;

    /// The painter has the font of the numbers. `colours` are those of TimelineStrip.
    void paint(QPainter& painter, QSizeF size, const QVariantMap& colours) const;
};
