#include "command_form_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/state/retype.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

// What has been typed into the form stays.
void CommandFormModel::followTypes() {
    const oecs::Value typed = oecs::detail::in_current_type(session()->world(), draft_);
    restart();
    if (typed && draft_ && &typed.type() == &draft_.type()) {
        draft_ = typed;
    }
}

void CommandFormModel::setCommand(const QString& command) {
    if (command != command_) {
        command_ = command;
        restart();
    }
}

bool CommandFormModel::recall(double serial) {
    return inspector()->perform([&](oecs::Session& session) {
        const oecs::CommandEntry* entry = session.commands().find(static_cast<quint64>(serial));
        const oecs::Value command =
            entry ? oecs::detail::in_current_type(session.world(), entry->value) : oecs::Value();
        if (!command || !command.type().can_execute()) {
            throw oecs::Error("that line of the log holds no command that can be sent");
        }
        const oecs::Schema& schema = session.world().schema();
        command_ = toQt(schema.display_name(schema.find(command.type().name())));
        restart();
        draft_ = command;
        refresh();
    });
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
    return std::vector<Root>{{.id = {}, .name = command_, .hasHeading = false}};
}

std::vector<oecs::ValueView> CommandFormModel::values(oecs::TypeId, size_t) const {
    return std::vector<oecs::ValueView>(draft_ ? 1 : 0, draft_);
}

void CommandFormModel::change(oecs::Session&, oecs::TypeId, const std::string& path, const Change& how) {
    oecs::Value next = draft_;
    how(oecs::FieldPath(next.type(), path).at(next.ref()));
    draft_ = std::move(next);
}
