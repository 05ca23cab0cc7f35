#include "system_state_model.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/systems/system_group.hpp>

void SystemStateModel::setSystem(const QString& system) {
    if (system != system_) {
        system_ = system;
        restart();
        Q_EMIT systemChanged();
    }
}

std::optional<std::vector<ValueTreeModel::Root>> SystemStateModel::roots() const {
    return std::vector<Root>(values({}, 1).size(), {.id = {}, .name = system_, .hasHeading = false});
}

std::vector<oecs::ValueView> SystemStateModel::values(oecs::TypeId, size_t) const {
    const oecs::SystemGroup& systems = session()->systems();
    const std::string name = system_.toStdString();
    const oecs::ValueView state = systems.contains(name) ? systems.state(name) : oecs::ValueView();
    return std::vector<oecs::ValueView>(state ? 1 : 0, state);
}

void SystemStateModel::change(oecs::Session& session, oecs::TypeId, const std::string& path, const Change& how) {
    session.edit().change_system_state(system_.toStdString(), path, how);
}
