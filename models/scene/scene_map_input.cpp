// What the user does with a SceneMap: moving its camera, pointing and selecting.

#include "scene_map.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>

QVariantList SceneMap::viewpoint() const {
    return fits_ ? QVariantList()
                 : QVariantList{camera_.x.centre, camera_.y.centre, camera_.x.scale, std::abs(camera_.y.scale)};
}

void SceneMap::setViewpoint(const QVariantList& viewpoint) {
    const auto number = [&](int index) { return viewpoint.value(index).toDouble(); };
    const bool isSound =
        std::isfinite(number(0) + number(1) + number(2) + number(3)) && number(2) > 1e-306 && number(3) > 1e-306;
    if (isSound) {
        camera_.x = {number(0), number(2), camera_.x.pixels};
        camera_.y = {number(1), number(3), camera_.y.pixels};
    }
    moveCamera(!isSound);
    stillness_.stop();
}

void SceneMap::moveCamera(bool fits) {
    fits_ = fitsExactly_ = fits;
    moved_ = true;
    stillness_.start();
    wake();
}

void SceneMap::pan(QPointF pixels) {
    setProperty("following", false);
    camera_.pan(pixels);
    moveCamera(false);
}

void SceneMap::zoom(double factor, QPointF about) {
    camera_.zoom(factor, following_ ? boundingRect().center() : about);
    moveCamera(false);
}

void SceneMap::fit() {
    setProperty("following", false);
    moveCamera(true);
}

void SceneMap::switchLayer(const QString& key) {
    if (switched_.removeAll(key) == 0) {
        switched_ << key;
    }
    Q_EMIT switchedLayersChanged();
}

void SceneMap::pointAt(QPointF pixel) {
    pointer_ = pixel;
    wake();
}

oecs::Entity SceneMap::nearestTo(const PointSource& points, QPointF pixel) const {
    constexpr int reach = 8;
    // The picture can tell that there is no need to look at every point.
    if (!boundingRect().contains(pixel) ||
        (picture_.camera() == camera_ && !picture_.hasPointNear(pixel.toPoint(), reach))) {
        return {};
    }
    std::uint32_t nearest = 0;
    double least = reach * reach;
    points.visitAll([&, camera = camera_](std::uint32_t id, double x, double y) {
        const QPointF away = camera.toPixel({x, y}) - pixel;
        if (const double distance = QPointF::dotProduct(away, away); distance <= least) {
            least = distance;
            nearest = id;
        }
    });
    return nearest != 0 ? points.world().find(nearest) : oecs::Entity();
}

QVariantMap SceneMap::describeHovered(const PointSource& points) const {
    const oecs::Entity entity = nearestTo(points, pointer_);
    const std::optional<QPointF> place = points.placeOf(entity);
    if (!place) {
        return {};
    }
    QStringList shown{fields_->xField(), fields_->yField()};
    if (query_.isEmpty() && error_.isEmpty() && !fields_->colourField().isEmpty()) {
        shown << fields_->colourField();
    }
    shown.removeDuplicates();
    QStringList values;
    for (const QString& field : shown) {
        if (const NumberColumn column(points.world(), field); column.ids().contains(entity.id())) {
            values << field + "  " + toQt(oecs::preview(column.valueAt(entity.id())));
        }
    }
    const QPointF pixel = camera_.toPixel(*place);
    return {{"label", inspector_->label(entity)}, {"values", values.join('\n')}, {"x", pixel.x()}, {"y", pixel.y()}};
}

void SceneMap::selectAt(QPointF pixel, bool toggles) {
    const std::optional<PointSource> points = source();
    if (const oecs::Entity entity = points ? nearestTo(*points, pixel) : oecs::Entity()) {
        toggles ? inspector_->selection()->toggle(entity) : inspector_->selection()->setEntity(entity);
    }
}

void SceneMap::selectWithin(QRectF box, bool adds) {
    const std::optional<PointSource> points = source();
    if (!points) {
        return;
    }
    Selection& selection = *inspector_->selection();
    std::vector<oecs::Entity> entities = adds ? selection.entities() : std::vector<oecs::Entity>();
    box = box.normalized();
    points->visitAll([&](std::uint32_t id, double x, double y) {
        const QPointF pixel = camera_.toPixel({x, y});
        if (pixel.x() >= box.left() && pixel.x() <= box.right() && pixel.y() >= box.top() &&
            pixel.y() <= box.bottom()) {
            entities.push_back(points->world().find(id));
        }
    });
    selection.setEntities(std::move(entities), selection.entity());
}

QString SceneMap::placeText(QPointF pixel) const {
    // Digits that are finer than a pixel would only be noise.
    const auto along = [](const SceneCamera::Axis& axis, double at) {
        const double place = axis.toPlace(at);
        const int decimals = std::clamp(static_cast<int>(std::ceil(std::log10(std::abs(axis.scale)))), 0, 15);
        return std::abs(place) < 1e15 ? QString::number(place, 'f', decimals) : QString::number(place);
    };
    return along(camera_.x, pixel.x()) + ", " + along(camera_.y, pixel.y());
}
