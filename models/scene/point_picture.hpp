#pragma once

#include "point_shades.hpp"

#include <QDeadlineTimer>
#include <QImage>

/// A picture of a world's points, made a slice of time at a time so that a frame costs the same however many there
/// are. It keeps a shade for each pixel, and nothing for each entity.
class PointPicture {
public:
    /// Starts a picture from this camera.
    explicit PointPicture(const SceneCamera& camera = {});

    /// Draws points until all are drawn, or some tens of thousands are and the time is up. Returns whether all are.
    /// The `selected` entities, which are in ascending id, have a shade of their own.
    bool draw(const PointSource& source, PointShades::Reader& shades, const std::vector<oecs::Entity>& selected,
              const QDeadlineTimer& time);

    const SceneCamera& camera() const { return camera_; }
    /// These count the points that have a finite place, and those that have none.
    int count() const { return count_; }
    int notFinite() const { return notFinite_; }
    /// These give the ranges that hold all the points, in sight or not.
    const NumberRange& across() const { return across_; }
    const NumberRange& down() const { return down_; }

    /// Whether any point lies within that many pixels of one, along both axes.
    bool hasPointNear(QPoint pixel, int reach) const;
    /// Paints the points as squares, which are larger the fewer are in sight.
    void render(QImage& image, const QList<QRgb>& colours) const;

private:
    SceneCamera camera_;
    std::vector<PointShades::Shade> pixels_;
    std::uint32_t nextWord_ = 0;
    int count_ = 0;
    int notFinite_ = 0;
    int inSight_ = 0;
    NumberRange across_;
    NumberRange down_;
};
