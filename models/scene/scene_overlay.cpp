#include "scene_overlay.hpp"

#include "scene_fields.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/debug/segment_rerun.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QPainter>

namespace {

constexpr qsizetype mostCategories = 200;
constexpr size_t mostShapesInSight = 10'000;
constexpr int mostTextsInSight = 500;
// QPainter's own arithmetic overflows further out than this many pixels.
constexpr double farthestPixel = 1e6;

float oecs::float3::*axisNamedBy(const QString& field, float oecs::float3::*otherwise) {
    const QString name = field.section('.', -1).toLower();
    return name == "x" ? &oecs::float3::x : name == "y" ? &oecs::float3::y : name == "z" ? &oecs::float3::z : otherwise;
}

/// Draws the part of a line that lies near the picture, and nothing if an end is not finite.
void drawNearPart(QPainter& painter, const QLineF& line, QSizeF size) {
    constexpr double margin = 4;
    double from = 0;
    double to = 1;
    const auto narrow = [&](double start, double change, double pixels) {
        const double enters = (-margin - start) / change;
        const double leaves = (pixels + margin - start) / change;
        from = std::max(from, std::min(enters, leaves));
        to = std::min(to, std::max(enters, leaves));
    };
    narrow(line.x1(), line.dx(), size.width());
    narrow(line.y1(), line.dy(), size.height());
    if (from <= to && std::isfinite(line.dx()) && std::isfinite(line.dy())) {
        painter.drawLine(line.pointAt(from), line.pointAt(to));
    }
}

void drawArrow(QPainter& painter, const QLineF& line, QSizeF size) {
    constexpr double head = 7;
    drawNearPart(painter, line, size);
    if (const double length = line.length(); length > head * 1.5 && QRectF({}, size).contains(line.p2())) {
        const QPointF back = (line.p1() - line.p2()) / length;
        const QPointF tip = line.p2() + back * 3;
        const QPointF aside = QPointF(-back.y(), back.x()) * head * 0.45;
        painter.drawLine(tip, tip + back * head + aside);
        painter.drawLine(tip, tip + back * head - aside);
    }
}

// A pen of width 0 is one device pixel wide, and is drawn a hundred times as fast as any wider one.
QPen hairline(const QColor& colour) {
    return {colour, 0};
}

} // namespace

void SceneOverlay::read(const Inputs& inputs) {
    unreadable_.clear();
    shapes_.clear();
    inSight_.clear();
    trail_.clear();
    wantsMore_ = false;
    const oecs::Entity selected = inputs.selection.entity();
    ring_ = inputs.source ? inputs.source->placeOf(selected) : std::nullopt;
    if (const QString fields = inputs.fields.xField() + '\n' + inputs.fields.yField(); fields != trailFields_) {
        trailFields_ = fields;
        trailReader_ = {};
    }
    if (!inputs.session.is_recording()) {
        return;
    }
    try {
        const oecs::History& history = inputs.session.history();
        const oecs::Moment shown = inputs.session.moment();
        if (shown > history.first() && history.is_light(shown - 1) &&
            (!history.can_remake() || oecs::SegmentRerun::is_needed(history, shown - 1))) {
            unreadable_ = history.can_remake()
                              ? QObject::tr("These ticks are light, and are being run again for their shapes.")
                              : QObject::tr("The history is light here, and keeps no shapes or trails.");
            return;
        }
        if (inputs.fields.isPlace()) {
            readShapes(inputs);
        }
        if (inputs.source && selected && !inputs.selection.isSingletons() && !inputs.switched.contains("trail")) {
            trail_ = trailReader_.follow(inputs.session.timeline(), *inputs.source, selected);
            wantsMore_ = trailReader_.isReading();
        }
    } catch (const oecs::Error& error) {
        unreadable_ = toQt(error.what());
    }
}

void SceneOverlay::readShapes(const Inputs& inputs) {
    across_ = axisNamedBy(inputs.fields.xField(), &oecs::float3::x);
    down_ = axisNamedBy(inputs.fields.yField(), &oecs::float3::y);
    const bool onlySelected = inputs.switched.contains("selected shapes");
    std::optional<std::string> category;
    qsizetype place = 0;
    bool hidden = false;
    for (oecs::Drawing& shape : oecs::shapes_at(inputs.session.history(), inputs.session.moment())) {
        if (category != shape.category) {
            category = shape.category;
            const QString name = toQt(shape.category);
            if (!categories_.contains(name) && categories_.size() < mostCategories) {
                categories_ << name;
            }
            place = std::max<qsizetype>(categories_.indexOf(name), 0);
            hidden = inputs.switched.contains("shapes:" + name);
        }
        if (const bool isSelected = inputs.selection.contains(shape.entity); !hidden && (isSelected || !onlySelected)) {
            shapes_.push_back({std::move(shape), static_cast<int>(place), isSelected});
        }
    }
}

QRectF SceneOverlay::boundsOf(const oecs::Drawing& shape, const SceneCamera& camera) const {
    NumberRange across;
    NumberRange down;
    for (const oecs::float3 point : shape.points) {
        if (const QPointF pixel = camera.toPixel(placeOf(point)); std::isfinite(pixel.x() + pixel.y())) {
            across.add(pixel.x());
            down.add(pixel.y());
        }
    }
    const double wide = std::abs(shape.radius * camera.x.scale);
    const double high = std::abs(shape.radius * camera.y.scale);
    return {QPointF(across.low - wide, down.low - high), QPointF(across.high + wide, down.high + high)};
}

void SceneOverlay::addShapesTo(NumberRange& across, NumberRange& down) const {
    for (const Shape& shape : shapes_) {
        if (const QRectF bounds = boundsOf(shape.drawing, {}); std::isfinite(bounds.width() + bounds.height())) {
            across.add(bounds.left());
            across.add(bounds.right());
            down.add(bounds.top());
            down.add(bounds.bottom());
        }
    }
}

void SceneOverlay::look(const Inputs& inputs, const SceneCamera& camera) {
    camera_ = camera;
    crowded_.clear();
    inSight_.clear();
    int texts = 0;
    for (size_t index = 0; index < shapes_.size(); ++index) {
        const bool isText = shapes_[index].drawing.kind == oecs::DrawingKind::Text;
        const QRectF bounds = boundsOf(shapes_[index].drawing, camera).adjusted(-1, -1, isText ? 200 : 1, 1);
        if (!std::isfinite(bounds.width() + bounds.height()) || !bounds.intersects({{}, camera.size()})) {
            continue;
        }
        if (inSight_.size() == mostShapesInSight || (isText && ++texts > mostTextsInSight)) {
            crowded_ = QObject::tr("Too many shapes to draw them all. Zoom in, or hide a category.");
        } else {
            inSight_.push_back(index);
        }
    }

    arrows_.clear();
    linkKinds_.clear();
    if (!inputs.source) {
        return;
    }
    const oecs::World& world = inputs.session.world();
    SceneLinks links(*inputs.source, camera);
    for (const SceneLinks::Kind& kind : SceneLinks::kindsIn(world)) {
        const auto number = static_cast<int>(linkKinds_.size());
        linkKinds_ << kind.name;
        if (inputs.switched.contains("links:" + kind.name)) {
            links.addAll(kind, number);
        } else if (!inputs.switched.contains("selected links")) {
            links.addAround(inputs.selection.entities(), kind, number);
        }
    }
    arrows_ = std::move(links.arrows);
    if (links.isCut) {
        crowded_ = QObject::tr("Too many links to draw them all.");
    }
}

QVariantList SceneOverlay::layers(const QStringList& switched, const SceneColours& colours) const {
    QVariantList all;
    const auto add = [&](const QString& heading, const QString& key, const QString& text, bool startsOn,
                         const QColor& colour = Qt::transparent) {
        all << QVariantMap{{"key", key},
                           {"text", text},
                           {"on", startsOn != switched.contains(key)},
                           {"colour", colour},
                           {"heading", heading}};
    };
    add(QObject::tr("Map"), "y up", QObject::tr("Y grows upwards"), false);
    add(QObject::tr("Selection"), "trail", QObject::tr("Its trail"), true);
    add(QObject::tr("Selection"), "selected links", QObject::tr("Its links"), true);
    add(QObject::tr("Selection"), "selected shapes", QObject::tr("Only its shapes"), false);
    for (int place = 0; place < categories_.size(); ++place) {
        const QString& name = categories_[place];
        add(QObject::tr("Shapes"), "shapes:" + name, name.isEmpty() ? QObject::tr("No category") : name, true,
            colours.nth(place + 1));
    }
    for (int kind = 0; kind < linkKinds_.size(); ++kind) {
        add(QObject::tr("All links"), "links:" + linkKinds_[kind], linkKinds_[kind], false, colours.nth(kind + 4));
    }
    return all;
}

void SceneOverlay::paintShape(QPainter& painter, const oecs::Drawing& shape, const SceneColours& colours) const {
    const auto pixel = [&](size_t index) { return camera_.toPixel(placeOf(shape.points[index])); };
    const QRectF bounds = boundsOf(shape, camera_);
    switch (shape.kind) {
    case oecs::DrawingKind::Circle:
        if (std::max(bounds.width(), bounds.height()) < farthestPixel) {
            painter.drawEllipse(bounds);
        }
        break;
    case oecs::DrawingKind::Box:
        painter.drawRect(bounds.adjusted(0, 0, 0.01, 0.01) & QRectF({}, camera_.size()).adjusted(-2, -2, 2, 2));
        break;
    case oecs::DrawingKind::Text: {
        const QString text = toQt(shape.text);
        constexpr int flags = Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip;
        const QRectF room = painter.boundingRect(QRectF(pixel(0), QSizeF()), flags, text);
        QColor ground = colours.ground;
        ground.setAlphaF(0.75F);
        painter.fillRect(room.adjusted(-2, 0, 2, 0), ground);
        painter.fillRect(QRectF(room.left() - 4, room.top(), 2, room.height()), painter.pen().color());
        painter.setPen(colours.text);
        painter.drawText(room, flags, text);
        break;
    }
    default:
        for (size_t index = 1; index < shape.points.size(); ++index) {
            drawNearPart(painter, {pixel(index - 1), pixel(index)}, camera_.size());
        }
    }
}

void SceneOverlay::paint(QPainter& painter, const SceneColours& colours, const QFont& font) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font);
    for (const SceneLinks::Arrow& arrow : arrows_) {
        painter.setPen(hairline(colours.nth(arrow.kind + 4)));
        drawArrow(painter, arrow.line, camera_.size());
    }
    // A wide pen is slow, so only the first few of the selection's shapes have one.
    int boldLeft = 50;
    for (const size_t index : inSight_) {
        const auto& [shape, category, isSelected] = shapes_[index];
        const QColor colour = shape.colour != 0 ? QColor::fromRgb(shape.colour) : colours.nth(category + 1);
        painter.setPen(isSelected && shape.points.size() < 100 && boldLeft-- > 0 ? QPen(colour, 2) : hairline(colour));
        paintShape(painter, shape, colours);
    }
    // The trail fades with age, and skips the places that are less than a pixel or two from the last.
    QPointF last = camera_.toPixel(trail_.value(0));
    for (qsizetype index = 1; index < trail_.size(); ++index) {
        const QPointF pixel = camera_.toPixel(trail_[index]);
        if (!((pixel - last).manhattanLength() < 2) || index + 1 == trail_.size()) {
            QColor faded = colours.text;
            faded.setAlphaF(1 - 0.7F * static_cast<float>(index) / static_cast<float>(trail_.size()));
            painter.setPen(hairline(faded));
            drawNearPart(painter, {std::exchange(last, pixel), pixel}, camera_.size());
        }
    }
    if (ring_ && camera_.toPixel(*ring_).manhattanLength() < farthestPixel) {
        painter.setPen(QPen(colours.text, 2));
        painter.drawEllipse(camera_.toPixel(*ring_), 8, 8);
    }
}
