#include "systems_model.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/systems/system_group.hpp>

namespace {

QString durationText(double seconds) {
    if (seconds < 1e-3) {
        return QString::number(seconds * 1e6, 'f', 1) + " µs";
    }
    return seconds < 1 ? QString::number(seconds * 1e3, 'f', 2) + " ms" : QString::number(seconds, 'f', 2) + " s";
}

QString typesText(const oecs::Schema& schema, const std::vector<oecs::TypeId>& types) {
    QStringList names;
    for (const oecs::TypeId type : types) {
        names << toQt(schema.display_name(type));
    }
    return names.join(", ");
}

} // namespace

struct SystemsModel::Seen {
    struct Times {
        quint64 runs = 0;
        QList<double> seconds;
    };

    std::vector<oecs::SystemInfo> systems;
    std::string next;
    std::map<std::string, Times> times;
};

SystemsModel::SystemsModel(QObject* parent)
    : RowModel({"name", "phase", "on", "next", "time", "times", "matched", "query", "reads", "writes", "declares",
                "error", "stack"},
               parent) {
    connect(this, &SystemsModel::chosenChanged, this, &SystemsModel::settled);
}

SystemsModel::~SystemsModel() = default;

int SystemsModel::bind() {
    seen_ = std::make_unique<Seen>();
    return 0;
}

void SystemsModel::noteTimes() {
    for (const oecs::SystemInfo& system : session()->systems().systems()) {
        Seen::Times& times = seen_->times[system.name];
        if (std::exchange(times.runs, system.runs) != system.runs) {
            times.seconds << system.seconds;
            times.seconds.remove(0, std::max<qsizetype>(0, times.seconds.size() - runsKept));
        }
    }
}

void SystemsModel::catchUp() {
    noteTimes();
    seen_->systems = session()->systems().systems();
    seen_->next = session()->world().next_system();
    const auto first = std::ranges::find(seen_->systems, true, &oecs::SystemInfo::enabled);
    if (seen_->next.empty() && first != seen_->systems.end()) {
        seen_->next = first->name;
    }
    resizeTo(static_cast<int>(seen_->systems.size()));
}

RowModel::Row SystemsModel::format(int row) const {
    if (static_cast<size_t>(row) >= seen_->systems.size()) {
        return {};
    }
    const oecs::World& world = session()->world();
    const oecs::SystemInfo& system = seen_->systems[static_cast<size_t>(row)];
    constexpr std::array phases{"PreUpdate", "Update", "PostUpdate"};
    const oecs::SystemError error = system.last_error.value_or(oecs::SystemError{});
    return {
        .key = toQt(system.name),
        .roles = {{"name", toQt(system.name)},
                  {"phase", phases.at(static_cast<size_t>(system.phase))},
                  {"on", system.enabled},
                  {"next", system.name == seen_->next},
                  {"time", system.runs == 0 ? QString() : durationText(system.seconds)},
                  {"times", QVariant::fromValue(seen_->times.at(system.name).seconds)},
                  {"matched", system.query ? entitiesText(world.count(*system.query)) : QString()},
                  {"query", system.query ? toQt(oecs::to_string(*system.query, world.schema())) : QString()},
                  {"reads", typesText(world.schema(), system.reads)},
                  {"writes", typesText(world.schema(), system.writes)},
                  {"declares", system.declares},
                  {"error", system.last_error ? tr("tick %1: %2").arg(error.tick).arg(toQt(error.message)) : QString()},
                  {"stack", toQt(error.stack)}}};
}

void SystemsModel::settled() {
    QVariantMap details;
    if (const int row = session() ? rowOf(chosen_) : -1; row >= 0) {
        for (const Role& role : format(row).roles) {
            details.insert(toQt(role.name), role.value);
        }
        // These change with every tick, and the row shows them.
        details.remove("time");
        details.remove("times");
    }
    if (details != details_) {
        details_ = details;
        Q_EMIT detailsChanged();
    }
}

int SystemsModel::rowOf(const QString& name) const {
    if (!seen_) {
        return -1;
    }
    const auto found = std::ranges::find(seen_->systems, name.toStdString(), &oecs::SystemInfo::name);
    return found == seen_->systems.end() ? -1 : static_cast<int>(found - seen_->systems.begin());
}

void SystemsModel::setEnabled(const QString& name, bool enabled) {
    inspector()->perform([&](oecs::Session& open) { open.edit().set_system_enabled(name.toStdString(), enabled); });
}
