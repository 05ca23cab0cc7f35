#pragma once

#include "point_shades.hpp"
#include "scene_links.hpp"
#include "scene_trail.hpp"

#include <oecs/history/drawn/drawings.hpp>

#include <QFont>

class QPainter;
class SceneFields;
class Selection;

namespace oecs {
class Session;
}

/// All that the Scene draws over its points: the game's shapes, links, the selection's trail and its ring.
class SceneOverlay {
public:
    /// What the overlay follows. `source` is null if the world has no points.
    struct Inputs {
        const oecs::Session& session;
        const Selection& selection;
        const SceneFields& fields;
        const PointSource* source;
        /// The keys of the layers that the user has switched from how they start.
        const QStringList& switched;
    };

    /// Reads what does not depend on the camera. Call it whenever one of the inputs has changed.
    void read(const Inputs& inputs);
    /// Whether `read` has run out of time, and should be called again.
    bool wantsMore() const { return wantsMore_; }
    /// Finds what a camera can see of that.
    void look(const Inputs& inputs, const SceneCamera& camera);
    void paint(QPainter& painter, const SceneColours& colours, const QFont& font) const;

    /// Widens two ranges to hold the shapes.
    void addShapesTo(NumberRange& across, NumberRange& down) const;
    /// Lists the layers that can be switched, each as {key, text, on, colour, heading}.
    QVariantList layers(const QStringList& switched, const SceneColours& colours) const;
    /// These count what is in sight.
    int shapeCount() const { return static_cast<int>(inSight_.size()); }
    int arrowCount() const { return static_cast<int>(arrows_.size()); }
    const QPolygonF& trail() const { return trail_; }
    /// Says what is left out and why, or is empty.
    QString note() const { return unreadable_.isEmpty() ? crowded_ : unreadable_; }

private:
    struct Shape {
        oecs::Drawing drawing;
        int category = 0;
        bool isSelected = false;
    };

    void readShapes(const Inputs& inputs);
    QPointF placeOf(oecs::float3 point) const { return {point.*across_, point.*down_}; }
    /// Returns the pixels that a shape covers, which are not finite if any of its numbers is not.
    QRectF boundsOf(const oecs::Drawing& shape, const SceneCamera& camera) const;
    void paintShape(QPainter& painter, const oecs::Drawing& shape, const SceneColours& colours) const;

    SceneCamera camera_;
    float oecs::float3::*across_ = &oecs::float3::x;
    float oecs::float3::*down_ = &oecs::float3::y;
    /// The categories that have been met, in that order, which gives each its colour.
    QStringList categories_;
    QStringList linkKinds_;
    std::vector<Shape> shapes_;
    std::vector<size_t> inSight_;
    std::vector<SceneLinks::Arrow> arrows_;
    SceneTrail trailReader_;
    QString trailFields_;
    QPolygonF trail_;
    bool wantsMore_ = false;
    std::optional<QPointF> ring_;
    QString unreadable_;
    QString crowded_;
};
