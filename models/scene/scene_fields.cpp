#include "scene_fields.hpp"

#include "point_source.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>

#include <QRegularExpression>

namespace {

/// Counts the entities that have a component, without the singleton entity.
size_t population(const oecs::World& world, oecs::TypeId type) {
    const oecs::detail::Pool& rows = rowsOf(world, type);
    return rows.size() - (rows.contains(oecs::Entity::singleton.id()) ? 1 : 0);
}

bool soundsLikePlace(const QString& field) {
    static const QRegularExpression place("pos|transl|transform|loc|cent(re|er)|coord",
                                          QRegularExpression::CaseInsensitiveOption);
    return field.contains(place);
}

QString holderOf(const QString& field) {
    return field.left(field.lastIndexOf('.'));
}

/// The result is higher for two fields that are more likely to be a place.
int likeness(const QString& x, const QString& y) {
    const bool axes = x.endsWith('x', Qt::CaseInsensitive) && y.chopped(1) == x.chopped(1);
    return (x != y ? 1 : 0) + (axes && x != y ? 4 : 0) + (soundsLikePlace(x) ? 2 : 0);
}

} // namespace

SceneFields::SceneFields() {
    connect(this, &SceneFields::activeChanged, this, &SceneFields::catchUp);
    connect(this, &SceneFields::wantedChanged, this, &SceneFields::choose);
}

bool SceneFields::isSquare() const {
    return holderOf(choice_.x) == holderOf(choice_.y);
}

bool SceneFields::isPlace() const {
    return isSquare() && (soundsLikePlace(choice_.x) || holderOf(choice_.x) == holderOf(likeliest_.x));
}

void SceneFields::bind() {
    seen_.clear();
    stale_ = true;
    fields_.clear();
    colourFields_.clear();
    likeliest_ = {};
    Q_EMIT fieldsChanged();
    choose();
    catchUp();
}

void SceneFields::catchUp() {
    if (!active_ || !session()) {
        return;
    }
    const oecs::World& world = session()->world();
    seen_.resize(world.schema().size());
    for (std::uint32_t index = 0; index < seen_.size(); ++index) {
        if (!seen_[index] && population(world, oecs::TypeId(index)) > 0) {
            seen_[index] = true;
            stale_ = true;
        }
    }
    if (std::exchange(stale_, false)) {
        listFields(world);
        Q_EMIT fieldsChanged();
        choose();
    }
}

void SceneFields::listFields(const oecs::World& world) {
    fields_.clear();
    colourFields_.clear();
    Choice likeliest;
    std::pair<int, size_t> bestPlace{-1, 0};
    size_t mostColoured = 0;
    for (const oecs::TypeId id : world.schema().ids()) {
        if (!seen_[id.index()]) {
            continue;
        }
        const size_t entities = population(world, id);
        QStringList own;
        for (const oecs::FieldPath& path : oecs::leaf_paths(world.schema().type(id))) {
            const oecs::Kind kind = path.type().kind();
            if (oecs::is_number(kind) || kind == oecs::Kind::Enum || kind == oecs::Kind::Bool) {
                colourFields_ << toQt(path.text_after(world.schema().display_name(id)));
            }
            if (oecs::is_number(kind)) {
                own << colourFields_.back();
            } else if (kind == oecs::Kind::Enum && entities > mostColoured) {
                mostColoured = entities;
                likeliest.colour = colourFields_.back();
            }
        }
        for (qsizetype i = 0; i < own.size(); ++i) {
            const QString next = own.value(i + 1, own[i]);
            if (const std::pair score(likeness(own[i], next), entities); score > bestPlace) {
                bestPlace = score;
                likeliest.x = own[i];
                likeliest.y = next;
            }
        }
        fields_ << own;
    }
    if (mostColoured * 2 < bestPlace.second) {
        likeliest.colour.clear();
    }
    // The map must not change its axes merely because another component has become more common.
    if (!fields_.contains(likeliest_.x) || !fields_.contains(likeliest_.y) ||
        bestPlace.first > likeness(likeliest_.x, likeliest_.y)) {
        likeliest_ = likeliest;
    } else if (!colourFields_.contains(likeliest_.colour)) {
        likeliest_.colour = likeliest.colour;
    }
}

void SceneFields::choose() {
    const Choice choice{fields_.contains(wantedX_) ? wantedX_ : likeliest_.x,
                        fields_.contains(wantedY_) ? wantedY_ : likeliest_.y,
                        colourFields_.contains(wantedColour_) ? wantedColour_
                        : wantedColour_ == "none"             ? QString()
                                                              : likeliest_.colour};
    if (std::exchange(choice_, choice) != choice) {
        Q_EMIT choiceChanged();
    }
}
