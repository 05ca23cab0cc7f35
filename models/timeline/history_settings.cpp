#include "history_settings.hpp"

#include <models/shell/preferences.hpp>
#include <models/shell/presentation.hpp>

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

void HistorySettings::applyRemembered(Inspector& inspector) {
    const std::optional<size_t> bytes = bytesIn(inspector.preferences()->value(limitKey).toString());
    if (bytes && inspector.session()) {
        inspector.perform([&](oecs::Session& session) { session.set_history_limit(*bytes); });
    }
}

void HistorySettings::reload() {
    if (!inspector_ || !inspector_->session()) {
        return;
    }
    const oecs::Timeline& timeline = inspector_->session()->timeline();
    const oecs::History& history = timeline.history();
    limit_ = QString::number(timeline.max_bytes() / mebibyte);
    use_ = tr("Ticks %1 to %2 take %3 MiB. Past the limit, the oldest ticks go first.")
               .arg(history.tick_at(history.first()))
               .arg(history.tick_at(history.last()))
               .arg(static_cast<double>(history.bytes()) / mebibyte, 0, 'f', 1);

    const oecs::Schema& schema = inspector_->session()->world().schema();
    const std::vector<std::string> left = inspector_->session()->left_out();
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
    inspector_->preferences()->setValue(limitKey, text.toInt());
    applyRemembered(*inspector_);
    reload();
    return {};
}

void HistorySettings::setRecorded(const QString& type, bool recorded) {
    inspector_->perform([&](oecs::Session& session) {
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
