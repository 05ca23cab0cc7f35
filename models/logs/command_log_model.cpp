#include "command_log_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>

CommandLogModel::CommandLogModel(QObject* parent)
    : LogModel({"tick", "sender", "status", "command", "reason"},
               {"serial", "isCommand", "step", "future", "entity", "label"}, parent) {}

void CommandLogModel::remove(double serial) {
    inspector()->perform([&](oecs::Session& session) { session.edit().remove_command(static_cast<quint64>(serial)); });
}

std::optional<quint64> CommandLogModel::stepOf(quint64 number) const {
    return session()->commands().find(number)->step;
}

int CommandLogModel::bind() {
    firstPending_ = 0;
    return LogModel::bind();
}

LogModel::Extent CommandLogModel::extent() const {
    const auto& log = session()->commands();
    firstPending_ = std::max<quint64>(firstPending_, log.first_serial());
    while (firstPending_ < log.end_serial() && log.find(firstPending_)->status != oecs::CommandStatus::Enqueued) {
        ++firstPending_;
    }
    return {log.first_serial(), firstPending_, log.end_serial(), log.dropped()};
}

RowModel::Roles CommandLogModel::line(quint64 number) const {
    constexpr size_t longestLine = 400;
    constexpr std::array states{"pending", "done", "failed", "removed"};
    const oecs::CommandEntry& entry = *session()->commands().find(number);
    const QString command = entry.value ? toQt(oecs::command_line(session()->world(), entry.value, longestLine))
                                        : toQt(entry.edit).left(longestLine);
    const bool ran = entry.value && entry.step && *entry.step >= session()->history().first() &&
                     (entry.status == oecs::CommandStatus::Done || entry.status == oecs::CommandStatus::Failed);
    const oecs::Entity entity = entry.value ? firstEntityIn(entry.value) : entry.entity;
    return {{"tick", QString::number(entry.tick)},
            {"sender", toQt(entry.sender)},
            {"status", states.at(static_cast<size_t>(entry.status))},
            {"command", command},
            {"reason", toQt(entry.error)},
            {"serial", static_cast<double>(number)},
            {"isCommand", static_cast<bool>(entry.value)},
            {"step", ran ? static_cast<double>(*entry.step) : -1.0},
            {"future", isFuture(entry.step)},
            {"entity", toQt(entity)},
            {"label", entity ? inspector()->label(entity) : QString()}};
}
