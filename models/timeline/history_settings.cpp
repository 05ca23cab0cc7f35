#include "history_settings.hpp"

#include "history_reading.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QLocale>

namespace {

constexpr const char* limitKey = "history/mebibytes";
constexpr const char* budgetKey = "history/diskGibibytes";
constexpr double gibibyte = 0x1p30;
constexpr size_t mebibyte = size_t{1} << 20U;
constexpr int largestLimit = 1 << 20;

std::optional<size_t> bytesIn(const QString& mebibytes) {
    const int number = mebibytes.toInt();
    return number >= 1 && number <= largestLimit ? std::optional{static_cast<size_t>(number) * mebibyte} : std::nullopt;
}

std::optional<quint64> budgetIn(const QString& gibibytes) {
    const double number = gibibytes.toDouble();
    return number >= 0.01 && number <= largestLimit ? std::optional{static_cast<quint64>(number * gibibyte)}
                                                    : std::nullopt;
}

QString sizeText(quint64 bytes) {
    return QLocale(QLocale::English).formattedDataSize(static_cast<qint64>(bytes), 1);
}

} // namespace

HistorySettings::HistorySettings() : job_(new Job(this)) {
    connect(job_, &Job::failed, this, [this](const QString& why) {
        use_ = why;
        Q_EMIT changed();
    });
}

void HistorySettings::bind() {
    if (!session()) {
        return;
    }
    const Preferences& preferences = *inspector()->preferences();
    if (const auto bytes = bytesIn(preferences.value(limitKey).toString())) {
        inspector()->perform([&](oecs::Session& open) { open.set_history_limit(*bytes); });
    }
    if (const auto bytes = budgetIn(preferences.value(budgetKey).toString())) {
        inspector()->perform([&](oecs::Session& open) { open.set_disk_budget(*bytes); });
    }
}

void HistorySettings::readSettings() {
    const quint64 budget = budgetIn(inspector()->preferences()->value(budgetKey).toString())
                               .value_or(oecs::StoreOptions::default_max_disk_bytes);
    limit_ = QString::number(session()->timeline().max_bytes() / mebibyte);
    diskBudget_ = QString::number(static_cast<double>(budget) / gibibyte);
    const oecs::Schema& schema = session()->world().schema();
    const std::vector<std::string> left = session()->left_out();
    leftOut_.clear();
    for (const oecs::TypeId id : schema.ids()) {
        const oecs::Type& type = schema.type(id);
        if (type.is_component() &&
            std::ranges::any_of(left, [&](auto& name) { return name == type.name() || name == type.short_name(); })) {
            leftOut_ << toQt(schema.display_name(id));
        }
    }
    Q_EMIT changed();
}

void HistorySettings::reload() {
    if (!session()) {
        return;
    }
    readSettings();
    show(nullptr);
    failureOf([this] {
        job_->start(
            [this, copy = std::make_shared<const oecs::History>(session()->history().detached())](
                const Job::Progress& progress) { return [this, usage = copy->usage(progress)] { show(&usage); }; });
    });
}

void HistorySettings::show(const oecs::HistoryUsage* usage) {
    const oecs::History& history = session()->history();
    const oecs::Schema& schema = session()->world().schema();
    failureOf([&] {
        use_ = tr("The history holds %1").arg(ticksText(history, {history.first(), history.last()}));
        use_ +=
            usage ? tr(", in %1 on disk and %2 of memory.").arg(sizeText(usage->disk_bytes), sizeText(history.bytes()))
                  : ".";
        if (const auto parts = history.light_parts(); !parts.empty()) {
            use_ += tr(" It is light in %1.").arg(ticksText(history, {parts.front().first, parts.back().second}));
        }
    });

    QStringList unwritten;
    for (const oecs::TypeId id : schema.ids()) {
        if (schema.type(id).is_component()) {
            unwritten << toQt(schema.display_name(id));
        }
    }
    unwritten.sort();
    written_.clear();
    const auto add = [this](const QString& name, const QString& bytes, double share, bool isComponent) {
        written_ << QVariantMap{{"name", name}, {"bytes", bytes}, {"share", share}, {"isComponent", isComponent}};
    };
    for (const oecs::HistoryUsage::Written& part :
         usage ? usage->written : std::vector<oecs::HistoryUsage::Written>{}) {
        const oecs::TypeId id = schema.find(part.name);
        const QString name = toQt(id ? schema.display_name(id) : part.name);
        add(name, sizeText(part.bytes),
            static_cast<double>(part.bytes) / static_cast<double>(std::max<quint64>(usage->written.front().bytes, 1)),
            unwritten.removeOne(name));
    }
    for (const QString& name : std::as_const(unwritten)) {
        add(name, usage ? sizeText(0) : QString(), 0, true);
    }
    Q_EMIT writtenChanged();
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

QString HistorySettings::setDiskBudget(const QString& text) {
    if (!budgetIn(text)) {
        return tr("The budget is a number of GiB, from 0.01 to %1").arg(largestLimit);
    }
    inspector()->preferences()->setValue(budgetKey, text.toDouble());
    inspector()->perform([&](oecs::Session& open) { open.set_disk_budget(budgetIn(text).value_or(0)); });
    reload();
    return {};
}

void HistorySettings::setRecorded(const QString& type, bool recorded) {
    const bool changed = inspector()->perform([&](oecs::Session& session) {
        std::vector<std::string> names;
        for (const QString& name : std::as_const(leftOut_)) {
            if (name != type) {
                names.push_back(name.toStdString());
            }
        }
        if (!recorded) {
            names.push_back(type.toStdString());
        }
        session.leave_out(std::move(names));
    });
    if (changed) {
        readSettings();
    }
}
