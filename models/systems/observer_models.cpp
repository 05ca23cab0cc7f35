#include "observer_models.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QLocale>

#include <bit>

SubscriptionsModel::SubscriptionsModel(QObject* parent) : RowModel({"name", "subject", "deliveries"}, parent) {}

void SubscriptionsModel::catchUp() {
    listed_ = session()->world().subscriptions();
    std::erase_if(listed_, [](const oecs::SubscriptionInfo& info) { return info.tool; });
    resizeTo(static_cast<int>(listed_.size()));
}

RowModel::Row SubscriptionsModel::format(int row) const {
    if (static_cast<size_t>(row) >= listed_.size()) {
        return {};
    }
    const oecs::SubscriptionInfo& info = listed_[static_cast<size_t>(row)];
    return {.key = toQt(info.name),
            .roles = {{"name", toQt(info.name)},
                      {"subject", toQt(info.subject)},
                      {"deliveries", QLocale(QLocale::English).toString(qulonglong{info.deliveries})}}};
}

PendingChangesModel::PendingChangesModel(QObject* parent)
    : RowModel({"writer", "sign", "subject", "label", "entity"}, parent) {}

void PendingChangesModel::catchUp() {
    // What waits belongs to the present.
    resizeTo(session()->in_past() ? 0 : static_cast<int>(session()->world().pending_changes().size()));
}

RowModel::Row PendingChangesModel::format(int row) const {
    const oecs::World& world = session()->world();
    for (const oecs::ChangeRun& run : world.pending_changes().runs()) {
        std::uint64_t bits = run.bits();
        if (row >= std::popcount(bits)) {
            row -= std::popcount(bits);
            continue;
        }
        for (; row > 0; --row) {
            bits &= bits - 1;
        }
        const oecs::Change change = run.at(static_cast<std::uint32_t>(std::countr_zero(bits)));
        return {.key = toQt(change.entity),
                .roles = {{"writer", toQt(change.writer.name())},
                          {"sign", signOf(change.kind)},
                          {"subject", subjectOf(world, change.type ? &world.schema().type(change.type) : nullptr)},
                          {"label", inspector()->label(change.entity)},
                          {"entity", toQt(change.entity)}}};
    }
    return {};
}
