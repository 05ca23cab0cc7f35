#include "scatter_fields.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

#include <QRegularExpression>

namespace {

size_t population(const oecs::World& world, oecs::TypeId type) {
    return world.count(world.query().with(type).build());
}

/// Higher for two fields that are more likely to be a place.
int likeness(const QString& x, const QString& y) {
    static const QRegularExpression place("pos|transl|transform|loc|cent(re|er)|coord",
                                          QRegularExpression::CaseInsensitiveOption);
    const bool axes = x.endsWith('x', Qt::CaseInsensitive) && y.chopped(1) == x.chopped(1);
    return (x != y ? 1 : 0) + (axes && x != y ? 4 : 0) + (x.contains(place) ? 2 : 0);
}

} // namespace

ScatterFields::ScatterFields() {
    connect(this, &ScatterFields::activeChanged, this, &ScatterFields::catchUp);
}

void ScatterFields::bind() {
    if (inspector() && !game_) {
        game_ = new GameContext(inspector(), this);
        Q_EMIT gameChanged();
    }
    types_ = {oecs::TypeId()};
    xField_.clear();
    catchUp();
}

void ScatterFields::catchUp() {
    if (!active_ || !session()) {
        return;
    }
    const oecs::World& world = session()->world();
    std::vector<oecs::TypeId> types = world.schema().ids();
    std::erase_if(types, [&](oecs::TypeId id) {
        // A type that was seen stays, so that the choice outlasts a moment with no entities.
        return std::ranges::find(types_, id) == types_.end() &&
               (!world.schema().type(id).is_component() || population(world, id) == 0);
    });
    if (types == types_) {
        return;
    }
    types_ = std::move(types);

    fields_.clear();
    std::pair<int, size_t> best{-1, 0};
    std::pair<QString, QString> likeliest;
    for (const oecs::TypeId id : types_) {
        QStringList own;
        for (const oecs::FieldPath& path : oecs::leaf_paths(world.schema().type(id))) {
            if (oecs::is_number(path.type().kind())) {
                own << toQt(path.text_after(world.schema().display_name(id)));
            }
        }
        const size_t entities = population(world, id);
        for (qsizetype i = 0; i < own.size(); ++i) {
            const QString next = own.value(i + 1, own[i]);
            if (const std::pair score(likeness(own[i], next), entities); score > best) {
                best = score;
                likeliest = {own[i], next};
            }
        }
        fields_ << own;
    }
    Q_EMIT fieldsChanged();
    if (!fields_.contains(xField_) || !fields_.contains(yField_)) {
        std::tie(xField_, yField_) = likeliest;
        Q_EMIT choiceChanged();
    }
}
