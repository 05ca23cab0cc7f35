#include "component_tree_model.hpp"

#include "presentation.hpp"
#include "selection.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

ComponentTreeModel::ComponentTreeModel(QObject* parent) : ValueTreeModel(parent) {
    connect(this, &RowModel::inspectorChanged, this, [this] {
        disconnect(following_);
        if (inspector()) {
            following_ = connect(inspector()->selection(), &Selection::moved, this, [this] { restart(); });
        }
    });
}

int ComponentTreeModel::bind() {
    entity_ = session() ? inspector()->selection()->entity() : oecs::Entity::null;
    return ValueTreeModel::bind();
}

std::optional<std::vector<ValueTreeModel::Root>> ComponentTreeModel::roots() const {
    const oecs::World& world = session()->world();
    if (!world.is_alive(entity_)) {
        return std::nullopt;
    }
    std::vector<Root> components;
    for (const oecs::TypeId type : world.components(entity_)) {
        components.push_back({type, toQt(world.schema().display_name(type)), world.read(entity_, type)});
    }
    return components;
}

void ComponentTreeModel::write(oecs::Session& session, oecs::TypeId root, const std::string& path,
                               const std::string& text) {
    session.edit().set({entity_}, root, path, text);
}
