#pragma once

#include "point_source.hpp"
#include "scene_camera.hpp"

#include <QLineF>

/// The links between points that a camera can see, as arrows from source to target. A link is a relationship's, or
/// an entity in a field of a component.
class SceneLinks {
public:
    static constexpr size_t mostArrows = 2000;

    struct Arrow {
        /// The line is in pixels.
        QLineF line;
        /// The place of the link's kind among `kindsIn`.
        int kind = 0;
    };

    struct Kind {
        oecs::TypeId type;
        /// The index of the component's field; a relationship has none.
        std::optional<size_t> field;
        QString name;
    };

    /// Lists the relationships that have any link, by name, and then the fields that may hold entities.
    static std::vector<Kind> kindsIn(const oecs::World& world);

    SceneLinks(const PointSource& source, const SceneCamera& camera) : source_(source), camera_(camera) {}

    /// These add the links of one kind: all of them, or those from and to some entities. Only a relationship knows
    /// which point to an entity.
    void addAll(const Kind& kind, int number);
    void addAround(const std::vector<oecs::Entity>& entities, const Kind& kind, int number);

    std::vector<Arrow> arrows;
    /// Whether there were too many links to look at or to draw.
    bool isCut = false;

private:
    /// Counts one more entity or link that is looked at, and returns false once there have been too many.
    bool mayGoOn();
    void add(oecs::Entity from, oecs::Entity to, int number);
    void addWithin(oecs::Entity source, oecs::ValueView value, int number);
    void addFrom(oecs::Entity source, const Kind& kind, int number);

    const PointSource& source_;
    SceneCamera camera_;
    size_t lookedAt_ = 0;
};
