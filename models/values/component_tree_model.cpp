#include "component_tree_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/debug/world_json.hpp>

ComponentTreeModel::ComponentTreeModel(QObject* parent) : ValueTreeModel(parent) {
    connect(this, &RowModel::inspectorChanged, this, &ComponentTreeModel::follow);
}

Selection* ComponentTreeModel::selection() const {
    return selection_ || !inspector() ? selection_.data() : inspector()->selection();
}

void ComponentTreeModel::setSelection(Selection* selection) {
    if (selection != selection_) {
        selection_ = selection;
        follow();
        restart();
        Q_EMIT selectionChanged();
    }
}

void ComponentTreeModel::follow() {
    disconnect(following_);
    if (selection()) {
        following_ = connect(selection(), &Selection::entitiesChanged, this, [this] { restart(); });
    }
}

int ComponentTreeModel::bind() {
    entities_.clear();
    if (session()) {
        entities_ = selection()->entities();
    }
    return ValueTreeModel::bind();
}

std::optional<std::vector<ValueTreeModel::Root>> ComponentTreeModel::roots() const {
    const oecs::World& world = session()->world();
    const auto living = std::ranges::count_if(entities_, [&](oecs::Entity entity) { return world.is_alive(entity); });
    if (living == 0 && !selection()->isUnborn()) {
        return std::nullopt;
    }
    std::vector<Root> components;
    for (const oecs::TypeId type : world.schema().ids()) {
        if (!world.schema().type(type).is_component()) {
            continue;
        }
        const auto having =
            std::ranges::count_if(entities_, [&](oecs::Entity entity) { return world.has(entity, type); });
        if (having > 0) {
            components.push_back({type, toQt(world.schema().display_name(type)),
                                  having < living ? tr("%1 of %2").arg(having).arg(living) : QString()});
        }
    }
    return components;
}

std::vector<oecs::ValueView> ComponentTreeModel::values(oecs::TypeId root, size_t most) const {
    std::vector<oecs::ValueView> found;
    for (auto entity = entities_.begin(); entity != entities_.end() && found.size() < most; ++entity) {
        if (const oecs::ValueView value = session()->world().try_read(*entity, root)) {
            found.push_back(value);
        }
    }
    return found;
}

std::vector<oecs::Entity> ComponentTreeModel::owners(oecs::TypeId root) const {
    std::vector<oecs::Entity> having = entities_;
    std::erase_if(having, [&](oecs::Entity entity) { return !session()->world().has(entity, root); });
    return having.empty() ? entities_ : having;
}

void ComponentTreeModel::change(oecs::Session& session, oecs::TypeId root, const std::string& path, const Change& how) {
    session.edit().change(owners(root), root, path, how);
}

void ComponentTreeModel::removeRoot(oecs::Session& session, oecs::TypeId root) {
    session.edit().remove(owners(root), root);
}

std::string ComponentTreeModel::rootJson(oecs::TypeId root) const {
    return oecs::component_json(session()->world(), owners(root).at(0), root);
}

void ComponentTreeModel::pasteRoot(oecs::Session& session, const std::string& json) {
    session.edit().paste_onto(entities_, json);
}
