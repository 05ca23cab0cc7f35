#include "command_form_model.hpp"

#include "presentation.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/labels.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

void CommandFormModel::setCommand(const QString& command) {
    if (command != command_) {
        command_ = command;
        restart();
    }
}

bool CommandFormModel::enqueue() {
    return draft_ && inspector()->perform([this](oecs::Session& session) { session.send(draft_); });
}

int CommandFormModel::bind() {
    commands_.clear();
    draft_ = {};
    if (session()) {
        const oecs::Schema& schema = session()->world().schema();
        for (const oecs::TypeId type : schema.ids()) {
            if (schema.type(type).can_execute()) {
                commands_ << toQt(schema.display_name(type));
            }
        }
        commands_.sort();
    }
    if (!commands_.contains(command_)) {
        command_ = commands_.value(0);
    }
    if (!command_.isEmpty()) {
        const oecs::Schema& schema = session()->world().schema();
        draft_ = oecs::Value(schema.type(schema.resolve(command_.toStdString())));
    }
    Q_EMIT commandChanged();
    return ValueTreeModel::bind();
}

std::optional<std::vector<ValueTreeModel::Root>> CommandFormModel::roots() const {
    if (!draft_) {
        return std::nullopt;
    }
    return std::vector<Root>{{.id = {}, .name = command_, .value = draft_, .hasHeading = false}};
}

void CommandFormModel::write(oecs::Session& session, oecs::TypeId, const std::string& path, const std::string& text) {
    const oecs::EntityResolver resolve = oecs::entity_resolver(session.world());
    oecs::parse_field_text(oecs::FieldPath(draft_.type(), path, resolve).at(draft_.ref()), text, resolve);
}
