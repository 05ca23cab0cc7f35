#include "event_log_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/session.hpp>

EventLogModel::EventLogModel(QObject* parent)
    : LogModel({"tick", "sender", "event"}, {"future", "entity", "label"}, parent) {}

LogModel::Extent EventLogModel::extent() const {
    const auto& log = session()->events();
    return {log.first_serial(), log.end_serial(), log.end_serial(), log.dropped()};
}

RowModel::Roles EventLogModel::line(quint64 number) const {
    constexpr size_t longestLine = 400;
    const oecs::EventEntry& entry = *session()->events().find(number);
    const oecs::Entity entity = firstEntityIn(entry.value);
    return {{"tick", QString::number(entry.tick)},
            {"sender", toQt(entry.sender)},
            {"event", toQt(oecs::command_line(session()->world(), entry.value, longestLine))},
            {"future", isFuture(entry.step)},
            {"entity", toQt(entity)},
            {"label", entity ? inspector()->label(entity) : QString()}};
}

std::optional<quint64> EventLogModel::stepOf(quint64 number) const {
    return session()->events().find(number)->step;
}
