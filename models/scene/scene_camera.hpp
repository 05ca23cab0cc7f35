#pragma once

#include <QRectF>
#include <QSize>

#include <algorithm>
#include <cmath>
#include <limits>

/// The least and the greatest of some finite numbers.
struct NumberRange {
    bool isEmpty() const { return low > high; }
    void add(double number) {
        low = std::min(low, number);
        high = std::max(high, number);
    }
    bool operator==(const NumberRange&) const = default;

    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
};

/// Which part of the world a scene shows, and on how many pixels.
struct SceneCamera {
    /// How one axis of the world lies on the screen.
    struct Axis {
        double toPixel(double place) const { return (place - centre) * scale + pixels / 2.0; }
        double toPlace(double pixel) const { return (pixel - pixels / 2.0) / scale + centre; }
        bool shows(const NumberRange& range) const;
        bool operator==(const Axis&) const = default;

        double centre = 0;
        /// How many pixels one unit takes. It is negative where the axis runs against the screen's.
        double scale = 1;
        int pixels = 0;
    };

    QPointF toPixel(QPointF place) const { return {x.toPixel(place.x()), y.toPixel(place.y())}; }
    QPointF toPlace(QPointF pixel) const { return {x.toPlace(pixel.x()), y.toPlace(pixel.y())}; }
    QSize size() const { return {x.pixels, y.pixels}; }
    /// The part of the world that is shown, from the top left corner.
    QRectF shown() const { return {toPlace({0, 0}), toPlace(QPointF(x.pixels, y.pixels))}; }

    void pan(QPointF pixels);
    /// Zooms about a pixel, unless numbers could no longer tell one pixel from the next.
    void zoom(double factor, QPointF about);
    /// Returns a camera that shows both ranges with some room to spare. With `square`, a unit is as long on both axes.
    SceneCamera fitted(const NumberRange& across, const NumberRange& down, bool square) const;
    /// Whether the ranges have left the view, or have shrunk to a small part of it.
    bool needsFitting(const NumberRange& across, const NumberRange& down, bool square) const;

    bool operator==(const SceneCamera&) const = default;

    Axis x;
    Axis y;
};
