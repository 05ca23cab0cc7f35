#include "scatter.hpp"

#include "field_colours.hpp"
#include "point_source.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/types/error.hpp>

#include <QPainter>
#include <QQuickWindow>

#include <cmath>
#include <map>

namespace {

/// Draws points as icons. Each icon is drawn once in each colour, and then copied.
class Stamps {
public:
    Stamps(QImage& canvas, const QStringList& symbols, int side) : painter_(&canvas), symbols_(symbols), side_(side) {}

    void draw(double x, double y, double value, QRgb shade) {
        const auto symbol = static_cast<qsizetype>(FieldColours::inTurn(value, static_cast<size_t>(symbols_.size())));
        QImage& stamp = stamps_[{symbol, shade}];
        if (stamp.isNull()) {
            stamp = QImage(side_, side_, QImage::Format_ARGB32_Premultiplied);
            stamp.fill(0);
            QFont font("Material Icons");
            font.setPixelSize(side_);
            QPainter pen(&stamp);
            pen.setFont(font);
            pen.setPen(QColor(shade));
            pen.drawText(stamp.rect(), Qt::AlignCenter, symbols_[symbol]);
        }
        painter_.drawImage(static_cast<int>(x) - side_ / 2, static_cast<int>(y) - side_ / 2, stamp);
    }

private:
    QPainter painter_;
    const QStringList& symbols_;
    int side_;
    std::map<std::pair<qsizetype, QRgb>, QImage> stamps_;
};

} // namespace

/// The points as the world holds them now: x, y and perhaps a colour.
struct Scatter::Source {
    /// Calls `visit(entity, x, y, colour)` for each.
    template <class Visit> void forEach(Visit visit) const {
        const std::uint8_t* const versions = oecs::detail::core_of(points.world()).tables.entities.versions();
        NumberColumn::Block shades{};
        for (auto word = points.nextWord(0); word != oecs::IdSet::none; word = points.nextWord(word + 1)) {
            std::uint64_t bits = points.pointsIn(word) & (colour ? colour->ids().word(word) : ~std::uint64_t{0});
            bits = filter ? filter->match_word(word, bits) & bits : bits;
            if (colour) {
                colour->read(word, bits, shades);
            }
            points.visitWord(word, bits, [&](std::uint32_t id, double x, double y) {
                visit(oecs::detail::make_entity(id, versions[id]), x, y, shades[id % 64]);
            });
        }
    }

    /// `known`, grown with some room to spare if a point lies outside it.
    QRectF holding(const QRectF& known) const {
        constexpr double far = std::numeric_limits<double>::infinity();
        QPointF least(far, far);
        QPointF most(-far, -far);
        forEach([&](oecs::Entity, double x, double y, double) {
            if (std::isfinite(x) && std::isfinite(y)) {
                least = {std::min(least.x(), x), std::min(least.y(), y)};
                most = {std::max(most.x(), x), std::max(most.y(), y)};
            }
        });
        if (least.x() > most.x() || (known.contains(least) && known.contains(most))) {
            return known;
        }
        const auto room = [](double span) { return span > 0 ? span / 20 : 1; };
        const QPointF margin(room(most.x() - least.x()), room(most.y() - least.y()));
        return known.united({least - margin, most + margin});
    }

    PointSource points;
    std::optional<NumberColumn> colour{};
    std::optional<oecs::TextQuery> filter{};
};

Scatter::Scatter(QQuickItem* parent) : QQuickPaintedItem(parent) {
    setAcceptedMouseButtons(Qt::LeftButton);
    connect(this, &Scatter::settingsChanged, this, [this] {
        fitted_ = {};
        invalidate();
    });
    for (const auto changed : {&Scatter::widthChanged, &Scatter::heightChanged, &Scatter::visibleChanged}) {
        connect(this, changed, this, &Scatter::invalidate);
    }
}

void Scatter::setGame(GameContext* game) {
    if (game_) {
        game_->inspector()->disconnect(this);
    }
    game_ = game;
    if (game) {
        connect(game->inspector(), &Inspector::frame, this, &Scatter::invalidate);
    }
    Q_EMIT settingsChanged();
}

void Scatter::invalidate() {
    if (isVisible()) {
        polish();
    }
}

Scatter::Source Scatter::source() const {
    if (!game_ || !game_->inspector()->session()) {
        throw oecs::Error("there is no world to draw");
    }
    const oecs::World& world = game_->inspector()->session()->world();
    Source source{{world, xField_, yField_}};
    if (!colourField_.isEmpty()) {
        source.colour.emplace(world, colourField_);
    }
    if (!query_.isEmpty()) {
        source.filter.emplace(world, query_.toStdString());
    }
    return source;
}

void Scatter::updatePolish() {
    const QSize pixels = (size() * window()->effectiveDevicePixelRatio()).toSize();
    if (image_.size() != pixels) {
        image_ = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
    }
    image_.fill(0);
    ring_.reset();
    count_ = leftOut_ = 0;
    error_.clear();
    try {
        draw(source());
    } catch (const oecs::Error& error) {
        error_ = toQt(error.what());
    }
    update();
    Q_EMIT drawn();
}

void Scatter::draw(const Source& points) {
    if (bounds_.isEmpty()) {
        fitted_ = points.holding(fitted_);
    }
    const QRectF shown = shownBounds();
    const int side = std::clamp(qRound(pointSize_ * window()->effectiveDevicePixelRatio()), 1, 64);
    const int columns = image_.width();
    const int rows = image_.height();
    if (shown.isEmpty() || columns < side || rows < side) {
        return;
    }
    const bool gradual = points.colour && oecs::is_floating(points.colour->path().type().kind());
    const FieldColours palette(colours_, gradual, colourFrom_, colourTo_);
    const oecs::Entity selected = game_->inspector()->selection()->entity();
    const double scaleX = columns / shown.width();
    const double scaleY = rows / shown.height();
    auto* const pixels = reinterpret_cast<QRgb*>(image_.bits());
    std::optional<Stamps> stamps;
    if (!symbols_.isEmpty()) {
        stamps.emplace(image_, symbols_, side);
    }
    int count = 0;
    points.forEach([&](oecs::Entity entity, double worldX, double worldY, double colour) {
        const double x = (worldX - shown.x()) * scaleX;
        const double y = (worldY - shown.y()) * scaleY;
        // Written so that a NaN is outside.
        if (!(x >= 0 && x <= columns && y >= 0 && y <= rows)) {
            ++leftOut_;
            return;
        }
        const QRgb shade = palette.shade(colour);
        if (stamps) {
            stamps->draw(x, y, colour, shade);
        } else {
            const std::ptrdiff_t left = std::clamp(static_cast<int>(x) - side / 2, 0, columns - side);
            const std::ptrdiff_t top = std::clamp(static_cast<int>(y) - side / 2, 0, rows - side);
            for (std::ptrdiff_t line = top; line < top + side; ++line) {
                std::fill_n(pixels + line * columns + left, side, shade);
            }
        }
        ++count;
        if (entity == selected) {
            ring_ = QPointF(x * width() / columns, y * height() / rows);
        }
    });
    count_ = count;
}

void Scatter::paint(QPainter* painter) {
    painter->drawImage(boundingRect(), image_);
    if (ring_) {
        const double radius = pointSize_ / 2.0 + 6;
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(ringColour_, 2));
        painter->drawEllipse(*ring_, radius, radius);
    }
}

QString Scatter::entityAt(double x, double y) const {
    constexpr double reach = 8;
    const QRectF shown = shownBounds();
    oecs::Entity nearest;
    double least = reach * reach;
    try {
        source().forEach([&](oecs::Entity entity, double worldX, double worldY, double) {
            const double dx = (worldX - shown.x()) * width() / shown.width() - x;
            const double dy = (worldY - shown.y()) * height() / shown.height() - y;
            if (dx * dx + dy * dy <= least) {
                least = dx * dx + dy * dy;
                nearest = entity;
            }
        });
    } catch (const oecs::Error&) {
        // `error` says why nothing is drawn.
        return {};
    }
    return toQt(nearest);
}

void Scatter::mousePressEvent(QMouseEvent* event) {
    if (const QString entity = entityAt(event->position().x(), event->position().y()); !entity.isEmpty()) {
        game_->select(entity);
    }
}
