#pragma once

#include "point_source.hpp"
#include "scene_camera.hpp"

#include <QLineF>

/// The links between points that a camera can see, as arrows from source to target.
class SceneLinks {
public:
    static constexpr size_t mostArrows = 2000;

    struct Arrow {
        /// The line is in pixels.
        QLineF line;
        /// The place of the link's kind among `kindsIn`.
        int kind = 0;
    };

    /// Lists the world's relationships that have any link, by name.
    static std::vector<oecs::TypeId> kindsIn(const oecs::World& world);

    SceneLinks(const PointSource& source, const SceneCamera& camera) : source_(source), camera_(camera) {}

    /// These add the links of one kind: all of them, or those from and to some entities.
    void addAll(oecs::TypeId type, int kind);
    void addAround(const std::vector<oecs::Entity>& entities, oecs::TypeId type, int kind);

    std::vector<Arrow> arrows;
    /// Whether there were too many links to look at or to draw.
    bool isCut = false;

private:
    /// Counts one more entity or link that is looked at, and returns false once there have been too many.
    bool mayGoOn();
    void add(oecs::Entity from, oecs::Entity to, int kind);
    void addFrom(oecs::Entity source, oecs::TypeId type, int kind);

    const PointSource& source_;
    SceneCamera camera_;
    size_t lookedAt_ = 0;
};
