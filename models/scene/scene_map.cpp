// How a SceneMap follows the world and draws it. scene_map_input.cpp has what the user does with it.

#include "scene_map.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>

#include <QPainter>

using namespace std::chrono_literals;

SceneMap::SceneMap(QQuickItem* parent) : QQuickPaintedItem(parent) {
    nextSlice_.setSingleShot(true);
    nextSlice_.setInterval(12ms);
    stillness_.setSingleShot(true);
    stillness_.setInterval(500ms);
    connect(&nextSlice_, &QTimer::timeout, this, &SceneMap::wake);
    connect(&stillness_, &QTimer::timeout, this, &SceneMap::viewpointSettled);
    connect(this, &SceneMap::queryChanged, this, &SceneMap::restyle);
    connect(this, &SceneMap::switchedLayersChanged, this, &SceneMap::invalidate);
    connect(this, &SceneMap::visibleChanged, this, &SceneMap::wake);
    connect(this, &SceneMap::followingChanged, this, [this] { moveCamera(fits_ && !following_); });
    for (const auto resized : {&SceneMap::widthChanged, &SceneMap::heightChanged}) {
        connect(this, resized, this, [this] {
            fitsExactly_ = true;
            wake();
        });
    }
    connect(this, &SceneMap::styleChanged, this, [this] {
        colours_ = {
            {}, theme_["muted"].value<QColor>(), theme_["text"].value<QColor>(), theme_["ground"].value<QColor>()};
        for (const QVariant& colour : theme_["series"].toList()) {
            colours_.series << colour.value<QColor>();
        }
        if (colours_.series.isEmpty()) {
            colours_.series << colours_.text;
        }
        invalidate();
    });
}

void SceneMap::setFields(SceneFields* fields) {
    if (fields_) {
        fields_->disconnect(this);
    }
    fields_ = fields;
    if (fields) {
        connect(fields, &SceneFields::inspectorChanged, this, &SceneMap::followInspector);
        connect(fields, &SceneFields::choiceChanged, this, &SceneMap::restyle);
    }
    followInspector();
    Q_EMIT fieldsChanged();
}

void SceneMap::followInspector() {
    if (inspector_) {
        inspector_->disconnect(this);
        inspector_->selection()->disconnect(this);
    }
    inspector_ = fields_ ? fields_->inspector() : nullptr;
    if (inspector_) {
        connect(inspector_, &Inspector::sessionChanged, this, &SceneMap::forgetWorld);
        connect(inspector_, &Inspector::typesChanged, this, &SceneMap::restyle);
        connect(inspector_->selection(), &Selection::entitiesChanged, this, &SceneMap::invalidate);
        connect(inspector_->selection(), &Selection::moved, this, &SceneMap::invalidate);
        connect(inspector_, &Inspector::frame, this, [this] {
            if (const oecs::Session* session = inspector_->session();
                session && std::exchange(revision_, session->revision()) != session->revision()) {
                invalidate();
            }
        });
    }
    forgetWorld();
}

void SceneMap::forgetWorld() {
    picture_ = PointPicture();
    image_ = {};
    overlay_ = {};
    fitsExactly_ = true;
    restyle();
    update();
}

void SceneMap::restyle() {
    shades_ = PointShades(fields_ ? fields_->colourField() : QString(), query_);
    next_.reset();
    if (const QString axes = fields_ ? fields_->xField() + '\n' + fields_->yField() : QString(); axes != axes_) {
        axes_ = axes;
        fitsExactly_ = true;
    }
    invalidate();
}

void SceneMap::invalidate() {
    pointsStale_ = overlayStale_ = true;
    wake();
}

void SceneMap::wake() {
    if (isVisible()) {
        polish();
    }
}

std::optional<PointSource> SceneMap::source() const {
    if (!inspector_ || !inspector_->session() || !fields_ || fields_->xField().isEmpty()) {
        return std::nullopt;
    }
    try {
        return PointSource(inspector_->session()->world(), fields_->xField(), fields_->yField());
    } catch (const oecs::Error&) {
        return std::nullopt; // the types have changed, and the next frame chooses other fields
    }
}

void SceneMap::updatePolish() {
    if (!isVisible() || !inspector_ || !inspector_->session() || !fields_ || width() < 1 || height() < 1) {
        return;
    }
    const SceneCamera before = camera_;
    camera_.x.pixels = static_cast<int>(width());
    camera_.y.pixels = static_cast<int>(height());
    camera_.y.scale = std::copysign(camera_.y.scale, switched_.contains("y up") ? -1 : 1);

    const std::optional<PointSource> points = source();
    const SceneOverlay::Inputs inputs{*inspector_->session(), *inspector_->selection(), *fields_,
                                      points ? &*points : nullptr, switched_};
    bool changed = std::exchange(overlayStale_, false);
    if (changed) {
        overlay_.read(inputs);
        overlayStale_ = overlay_.wantsMore();
    }
    if (const auto place = following_ && points ? points->placeOf(inspector_->selection()->entity()) : std::nullopt) {
        camera_.x.centre = place->x();
        camera_.y.centre = place->y();
    }
    const bool moved = std::exchange(moved_, false) || camera_ != before;
    if (points) {
        changed = drawPoints(*points, moved && !image_.isNull()) || changed;
    } else {
        picture_ = PointPicture();
        image_ = {};
        next_.reset();
        fitTo({}, {});
    }
    if (changed || moved || camera_ != before) {
        overlay_.look(inputs, camera_);
        update();
    }
    if (isDrawing()) {
        nextSlice_.start();
    }
    publish(points);
}

bool SceneMap::fitTo(const NumberRange& across, const NumberRange& down) {
    NumberRange wide = across;
    NumberRange high = down;
    if (wide.isEmpty()) {
        overlay_.addShapesTo(wide, high);
    }
    if (!fits_ || wide.isEmpty() ||
        !(std::exchange(fitsExactly_, false) || camera_.needsFitting(wide, high, fields_->isSquare()))) {
        return false;
    }
    // A camera that follows the selection is fitted only once, for its scale.
    fits_ = !following_;
    const SceneCamera fitted = camera_.fitted(wide, high, fields_->isSquare());
    return std::exchange(camera_, fitted) != fitted;
}

bool SceneMap::drawPoints(const PointSource& points, bool urgent) {
    const QDeadlineTimer time(urgent ? 20'000us : 1000us, Qt::PreciseTimer);
    std::optional<PointShades::Reader> shades;
    PointShades plain;
    try {
        error_.clear();
        shades.emplace(shades_, points.world());
    } catch (const oecs::Error& error) {
        error_ = toQt(error.what());
        shades.emplace(plain, points.world());
    }
    // The ring is enough to show one selected entity.
    const std::vector<oecs::Entity> nobody;
    const auto& selected = inspector_->selection()->count() > 1 ? inspector_->selection()->entities() : nobody;

    // A pass finds the ranges of the places and of the colours, so that a second may have to follow it at once.
    bool finished = false;
    for (int pass = 0; pass < 2; ++pass) {
        if (next_ ? next_->camera() != camera_
                  : pointsStale_ || picture_.camera() != camera_ || (fits_ && fitsExactly_ && count() > 0)) {
            next_.emplace(camera_);
            shades_.beginPass();
            pointsStale_ = false;
        }
        if (!next_ || !next_->draw(points, *shades, selected, time)) {
            break;
        }
        const bool refitted = fitTo(next_->across(), next_->down());
        pointsStale_ = shades_.endPass() || refitted || pointsStale_;
        // A world's first picture is of no use if it was taken from the wrong place.
        if (!refitted || !image_.isNull()) {
            picture_ = std::move(*next_);
            finished = true;
        }
        next_.reset();
    }
    if (finished) {
        picture_.render(image_, (error_.isEmpty() ? shades_ : plain).table(colours_));
    }
    if (!next_ && pointsStale_) {
        next_.emplace(camera_);
        shades_.beginPass();
        pointsStale_ = false;
    }
    return finished;
}

void SceneMap::publish(const std::optional<PointSource>& points) {
    const auto change = [this](auto& property, const auto& value, void (SceneMap::*signal)()) {
        if (property != value) {
            property = value;
            Q_EMIT(this->*signal)();
        }
    };
    change(legend_, points && error_.isEmpty() ? shades_.legend(colours_) : QVariantList(), &SceneMap::legendChanged);
    change(layers_, overlay_.layers(switched_, colours_), &SceneMap::layersChanged);
    change(hovered_, points ? describeHovered(*points) : QVariantMap(), &SceneMap::hoveredChanged);
    Q_EMIT drawn();
}

void SceneMap::paint(QPainter* painter) {
    // Until the points have been drawn from where the camera is now, their last picture is moved there.
    const SceneCamera& taken = picture_.camera();
    const QRectF place(camera_.toPixel(taken.shown().topLeft()), camera_.toPixel(taken.shown().bottomRight()));
    painter->setRenderHint(QPainter::SmoothPixmapTransform, false);
    if (taken == camera_) {
        painter->drawImage(QPoint(), image_);
    } else if (!image_.isNull() && place.isValid() && place.width() + place.height() < 1e5 &&
               place.intersects(boundingRect())) {
        painter->drawImage(place, image_);
    }
    overlay_.paint(*painter, colours_, font_);
}
