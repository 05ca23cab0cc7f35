#include "systems_model.hpp"

#include <models/logs/change_text.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/profile.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/systems/system_group.hpp>

#include <unordered_map>

namespace {

QString typesText(const oecs::Schema& schema, const std::vector<oecs::TypeId>& types) {
    QStringList names;
    for (const oecs::TypeId type : types) {
        names << toQt(schema.display_name(type));
    }
    return names.join(", ");
}

std::vector<oecs::TimedRun> systemRunsIn(const oecs::History& history, oecs::Moment from, oecs::Moment to) {
    std::vector<oecs::TimedRun> runs;
    oecs::visit_ticks(history, from, to, [&](const oecs::TickRuns& tick) {
        if (tick.game_time() > 0) {
            std::ranges::copy_if(tick.whole_runs(), std::back_inserter(runs), [](const oecs::TimedRun& run) {
                return run.writer.kind() == oecs::WriterKind::System;
            });
        }
    });
    return runs;
}

} // namespace

struct SystemsModel::Seen {
    std::vector<oecs::SystemInfo> systems;
    std::string next;
    /// The nanoseconds of each system's latest runs, as of this moment and generation of the history.
    std::unordered_map<std::string_view, QList<double>> times;
    std::optional<std::pair<oecs::Moment, quint64>> timedAt;
    /// The runs of those ticks, by the moments that each lies between. Most are needed again after a move.
    std::map<std::pair<oecs::Moment, oecs::Moment>, std::vector<oecs::TimedRun>> ticks;
};

SystemsModel::SystemsModel(QObject* parent)
    : RowModel({"name", "phase", "on", "next", "time", "times", "matched", "query", "reads", "writes", "access",
                "declares", "error", "stack"},
               parent) {
    connect(this, &SystemsModel::chosenChanged, this, &SystemsModel::settled);
}

SystemsModel::~SystemsModel() = default;

int SystemsModel::bind() {
    seen_ = std::make_unique<Seen>();
    return 0;
}

void SystemsModel::readTimes() {
    constexpr oecs::Moment mostSteps = 20'000;
    const std::pair now{session()->moment(), quint64{session()->timeline().generation()}};
    const auto before = std::exchange(seen_->timedAt, now);
    if (before == now) {
        return;
    }
    auto known = std::exchange(seen_->ticks, {});
    if (before && before->second != now.second) {
        known.clear();
    }
    const oecs::History& history = session()->history();
    failureOf([&] {
        for (oecs::Moment to = now.first;
             to > history.first() && std::ssize(seen_->ticks) < ticksShown && now.first - to < mostSteps;) {
            const oecs::Moment from = history.previous_tick(to);
            if (auto kept = known.extract({from, to})) {
                seen_->ticks.insert(std::move(kept));
            } else {
                seen_->ticks[{from, to}] = systemRunsIn(history, from, to);
            }
            to = from;
        }
    });
    seen_->times.clear();
    for (const auto& [moments, runs] : seen_->ticks) {
        for (const oecs::TimedRun& run : runs) {
            seen_->times[run.writer.name()] << static_cast<double>(run.nanoseconds);
        }
    }
}

void SystemsModel::catchUp() {
    readTimes();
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
    const auto timed = seen_->times.find(system.name);
    const QList<double> times = timed == seen_->times.end() ? QList<double>{} : timed->second;
    QStringList access;
    if (!system.writes.empty()) {
        access << tr("writes %1").arg(typesText(world.schema(), system.writes));
    }
    if (!system.reads.empty()) {
        access << tr("reads %1").arg(typesText(world.schema(), system.reads));
    }
    constexpr std::array phases{"PreUpdate", "Update", "PostUpdate"};
    const oecs::SystemError error = system.last_error.value_or(oecs::SystemError{});
    return {
        .key = toQt(system.name),
        .roles = {{"name", toQt(system.name)},
                  {"phase", phases.at(static_cast<size_t>(system.phase))},
                  {"on", system.enabled},
                  {"next", system.name == seen_->next},
                  {"time", times.isEmpty() ? QString() : toQt(oecs::duration_text(static_cast<quint64>(times.last())))},
                  {"times", QVariant::fromValue(times)},
                  {"matched", system.query ? entitiesText(world.count(*system.query)) : QString()},
                  {"query", system.query ? toQt(oecs::to_string(*system.query, world.schema())) : QString()},
                  {"reads", typesText(world.schema(), system.reads)},
                  {"writes", typesText(world.schema(), system.writes)},
                  {"access", access.join("  ·  ")},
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
