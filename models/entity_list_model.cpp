#include "entity_list_model.hpp"

#include "presentation.hpp"
#include "selection.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/debug/text_query.hpp>

namespace {

/// Changes when the entity's components do, as far as the start of each goes.
size_t fingerprint(const oecs::World& world, oecs::Entity entity) {
    constexpr size_t bytesCompared = 256;
    size_t hash = 0;
    for (const oecs::TypeId type : world.components(entity)) {
        const std::string text = oecs::preview(world.read(entity, type), bytesCompared);
        hash = qHashMulti(hash, type.index(), QByteArrayView(text));
    }
    return hash;
}

} // namespace

EntityListModel::EntityListModel(QObject* parent)
    : QueryModel({"entity", "label", "detail", "icon", "depth"}, 1, parent) {}

int EntityListModel::selectedRow() const {
    if (!session()) {
        return -1;
    }
    const Selection& selection = *inspector()->selection();
    return selection.isSingletons() ? 0 : rowOf(selection.entity());
}

void EntityListModel::selectRow(int row) {
    if (count() > 0) {
        row = std::clamp(row, 0, count() - 1);
        inspector()->selection()->setEntity(row == 0 ? oecs::Entity::singleton : entityAt(row));
    }
}

int EntityListModel::bind() {
    if (!session()) {
        return follow(nullptr);
    }
    const oecs::World& world = session()->world();
    const oecs::TextQuery everything(world, world.query().include_prefabs().build());
    return follow(&everything);
}

RowModel::Row EntityListModel::format(int row) const {
    const oecs::World& world = session()->world();
    const oecs::Entity entity = row == 0 ? oecs::Entity::singleton : entityAt(row);
    return {.key = toQt(entity),
            .values = {toQt(entity), inspector()->label(entity), row == 0 ? QString() : QString::number(entity.id()),
                       row == 0 ? "public" : "token", 0},
            .fingerprint = world.is_alive(entity) ? fingerprint(world, entity) : 0};
}
