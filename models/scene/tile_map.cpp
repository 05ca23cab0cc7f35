#include "tile_map.hpp"

#include "field_colours.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QPainter>

TileMap::TileMap(QQuickItem* parent) : QQuickPaintedItem(parent) {
    connect(this, &TileMap::settingsChanged, this, &TileMap::polish);
    connect(this, &TileMap::visibleChanged, this, &TileMap::polish);
    connect(this, &TileMap::boundsChanged, this, [this] { update(); });
}

void TileMap::setGame(GameContext* game) {
    if (game_) {
        game_->inspector()->disconnect(this);
    }
    game_ = game;
    if (game) {
        connect(game->inspector(), &Inspector::frame, this, &TileMap::polish);
    }
    Q_EMIT settingsChanged();
}

QImage TileMap::read() const {
    const oecs::Session* session = game_ ? game_->inspector()->session() : nullptr;
    if (!session) {
        throw oecs::Error("there is no world to draw");
    }
    const oecs::World& world = session->world();
    const TypePath field = splitPath(world, field_);
    const oecs::FieldPath path(world.schema().type(field.type), field.within);
    if (path.type().kind() != oecs::Kind::Array && path.type().kind() != oecs::Kind::List) {
        throw oecs::Error(field_.toStdString() + " is not an array or a vector");
    }
    const oecs::FieldPath colour(path.type().element(), colourField_.toStdString());
    requireNumber(colour);
    const FieldColours palette(colours_, oecs::is_floating(colour.type().kind()), colourFrom_, colourTo_);

    const oecs::ValueView list = path.find(world.read(oecs::Entity::singleton, field.type));
    const size_t count = list ? list.size() : 0;
    if (count == 0) {
        return {};
    }
    const auto columns = std::min(count, static_cast<size_t>(columns_ > 0 ? columns_ : std::ceil(std::sqrt(count))));
    QImage image(static_cast<int>(columns), static_cast<int>((count + columns - 1) / columns),
                 QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) {
        throw oecs::Error(field_.toStdString() + " has too many tiles to draw");
    }
    image.fill(0);
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    for (size_t index = 0; index < count; ++index) {
        if (const oecs::ValueView value = colour.find(list.element(index))) {
            pixels[index] = palette.shade(value.as_double());
        }
    }
    return image;
}

void TileMap::updatePolish() {
    if (!isVisible()) {
        return;
    }
    QImage image;
    QString error;
    try {
        image = read();
    } catch (const oecs::Error& failure) {
        error = toQt(failure.what());
    }
    if (image != image_ || error != error_) {
        image_ = image;
        error_ = error;
        update();
        Q_EMIT drawn();
    }
}

void TileMap::paint(QPainter* painter) {
    if (!image_.isNull()) {
        const QRectF shown = bounds_.isEmpty() ? QRectF(image_.rect()) : bounds_;
        painter->setRenderHint(QPainter::SmoothPixmapTransform, false);
        painter->scale(width() / shown.width(), height() / shown.height());
        painter->drawImage(-shown.topLeft(), image_);
    }
}
