#include "history_settings.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

namespace {

constexpr const char* limitKey = "history/mebibytes";
constexpr size_t mebibyte = size_t{1} << 20U;
constexpr int largestLimit = 1 << 20;

std::optional<size_t> bytesIn(const QString& mebibytes) {
    const int number = mebibytes.toInt();
    return number >= 1 && number <= largestLimit ? std::optional{static_cast<size_t>(number) * mebibyte} : std::nullopt;
}

} // namespace

void HistorySettings::bind() {
    if (const auto bytes = session() ? bytesIn(inspector()->preferences()->value(limitKey).toString()) : std::nullopt) {
        inspector()->perform([&](oecs::Session& open) { open.set_history_limit(*bytes); });
    }
}

void HistorySettings::reload() {
    if (!session()) {
        return;
    }
    const oecs::Timeline& timeline = session()->timeline();
    const oecs::History& history = timeline.history();
    limit_ = QString::number(timeline.max_bytes() / mebibyte);
    use_ = tr("Ticks %1 to %2 take %3 MiB. Past the limit, the oldest ticks go first.")
               .arg(history.tick_at(history.first()))
               .arg(history.tick_at(history.last()))
               .arg(static_cast<double>(history.bytes()) / mebibyte, 0, 'f', 1);

    const oecs::Schema& schema = session()->world().schema();
    const std::vector<std::string> left = session()->left_out();
    QStringList types;
    leftOut_.clear();
    for (const oecs::TypeId id : schema.ids()) {
        const oecs::Type& type = schema.type(id);
        if (type.is_component()) {
            types << toQt(schema.display_name(id));
            if (std::ranges::any_of(left,
                                    [&](auto& name) { return name == type.name() || name == type.short_name(); })) {
                leftOut_ << types.last();
            }
        }
    }
    types.sort();
    if (std::exchange(types_, types) != types) {
        Q_EMIT typesChanged();
    }
    Q_EMIT changed();
}

QString HistorySettings::setLimit(const QString& text) {
    if (!bytesIn(text)) {
        return tr("The limit is a whole number of MiB, from 1 to %1").arg(largestLimit);
    }
    inspector()->preferences()->setValue(limitKey, text.toInt());
    bind();
    reload();
    return {};
}

void HistorySettings::setRecorded(const QString& type, bool recorded) {
    inspector()->perform([&](oecs::Session& session) {
        std::vector<std::string> names;
        for (const QString& name : std::as_const(types_)) {
            if (name == type ? !recorded : leftOut_.contains(name)) {
                names.push_back(name.toStdString());
            }
        }
        session.leave_out(std::move(names));
    });
    reload();
}
