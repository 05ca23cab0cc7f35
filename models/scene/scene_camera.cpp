#include "scene_camera.hpp"

namespace {

bool isUsableScale(double scale, double centre) {
    return std::abs(scale) >= 1e-306 && std::abs(scale) * std::max(std::abs(centre), 1e-30) < 1e13;
}

/// Returns the scale at which a range fills most of the axis, which is infinite for a single number.
double fillingScale(const SceneCamera::Axis& axis, const NumberRange& range) {
    const double scale = 0.45 * std::max(axis.pixels, 1) / (range.high / 2 - range.low / 2);
    return scale < 1 || isUsableScale(scale, range.high) ? scale : std::numeric_limits<double>::infinity();
}

} // namespace

bool SceneCamera::Axis::shows(const NumberRange& range) const {
    const auto holds = [this](double pixel) { return pixel >= 0 && pixel < pixels; };
    return holds(toPixel(range.low)) && holds(toPixel(range.high));
}

void SceneCamera::pan(QPointF pixels) {
    const QPointF centre(x.centre - pixels.x() / x.scale, y.centre - pixels.y() / y.scale);
    if (std::isfinite(centre.x()) && std::isfinite(centre.y())) {
        x.centre = centre.x();
        y.centre = centre.y();
    }
}

void SceneCamera::zoom(double factor, QPointF about) {
    const auto allows = [factor](const Axis& axis) {
        return factor < 1 ? isUsableScale(axis.scale * factor, 0) || std::abs(axis.scale) > 1
                          : isUsableScale(axis.scale * factor, axis.centre);
    };
    if (allows(x) && allows(y)) {
        const QPointF place = toPlace(about);
        x.scale *= factor;
        y.scale *= factor;
        pan(about - toPixel(place));
    }
}

SceneCamera SceneCamera::fitted(const NumberRange& across, const NumberRange& down, bool square) const {
    if (across.isEmpty() || down.isEmpty()) {
        return *this;
    }
    double wide = fillingScale(x, across);
    double high = fillingScale(y, down);
    if (square) {
        wide = high = std::min(wide, high);
    }
    const auto fit = [](const Axis& axis, const NumberRange& range, double scale) {
        constexpr double scaleOfOnePoint = 50;
        return Axis{range.low / 2 + range.high / 2,
                    std::copysign(std::isinf(scale) ? scaleOfOnePoint : scale, axis.scale), axis.pixels};
    };
    return {fit(x, across, wide), fit(y, down, high)};
}

bool SceneCamera::needsFitting(const NumberRange& across, const NumberRange& down, bool square) const {
    constexpr double slack = 1.5;
    const SceneCamera best = fitted(across, down, square);
    return best != *this &&
           (!x.shows(across) || !y.shows(down) || best.x.scale / x.scale > slack || best.y.scale / y.scale > slack);
}
