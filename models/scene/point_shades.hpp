#pragma once

#include "point_source.hpp"
#include "scene_camera.hpp"

#include <oecs/control/text_query.hpp>

#include <QColor>
#include <QVariantList>

/// The theme's colours, as the Scene uses them.
struct SceneColours {
    /// Returns a colour for one of any number of things. The first few have those of `series`.
    QColor nth(int index) const;

    QList<QColor> series{Qt::gray};
    QColor muted = Qt::gray;
    QColor text = Qt::gray;
    QColor ground = Qt::black;
};

/// Gives each point one of 256 shades, by a field or by a query. Where points meet, the higher shade is seen.
class PointShades {
public:
    using Shade = std::uint8_t;
    using Block = std::array<Shade, 64>;
    static constexpr Shade lacking = 1;
    static constexpr Shade first = 2;
    static constexpr Shade selected = 255;

    /// Shades the points of one world while that does not change.
    class Reader {
    public:
        /// Throws if the field or the query does not fit the world.
        Reader(PointShades& shades, const oecs::World& world);
        void read(std::uint32_t word, std::uint64_t points, Block& to);

    private:
        PointShades& shades_;
        std::optional<NumberColumn> column_;
        std::optional<oecs::TextQuery> query_;
    };

    /// Given neither a field nor a query, all points have the first shade.
    explicit PointShades(QString field = {}, QString query = {});

    /// These bracket one reading of all the points. Numbers are shaded by the range that the reading before found, so
    /// `endPass` returns whether that has changed and the points need another.
    void beginPass();
    bool endPass();

    QList<QRgb> table(const SceneColours& colours) const;
    /// What the shades of the last pass stand for, each as {text, colour}.
    QVariantList legend(const SceneColours& colours) const;

private:
    static constexpr int count = 250;

    Shade shadeOfName(const NumberColumn& column, std::uint32_t id, double value);

    QString field_;
    QString query_;
    bool gradual_ = false;
    NumberRange range_;
    NumberRange rangeFound_;
    /// The values of an enum or a bool with their names, in the order of their shades.
    QList<std::pair<double, QString>> names_;
    /// The shades of the values from 0 to 255, or 0 for those that have not been met.
    std::array<Shade, 256> smallValues_{};
    std::array<bool, 256> used_{};
    std::array<bool, 256> usedFound_{};
};
