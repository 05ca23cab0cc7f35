#include "scripts_model.hpp"

#include <models/shell/code_editor.hpp>
#include <models/shell/conversions.hpp>
#include <models/shell/file_names.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/host/scripts.hpp>

#include <QDateTime>
#include <QDir>

namespace {

using oecs::ScriptState;
using oecs::ScriptStatus;

QString milliseconds(double seconds) {
    return QString::number(seconds * 1e3, 'f', seconds < 0.01 ? 1 : 0) + " ms";
}

QString nameOf(const ScriptStatus& status) {
    return toQt(status.file.filename().native());
}

QString lineOf(const oecs::Diagnostic& found) {
    return placeText(found.file, found.line) + ": " + toQt(found.message);
}

QStringList linesOf(const std::vector<std::string>& lines) {
    QStringList converted;
    for (const std::string& line : lines) {
        converted << toQt(line);
    }
    return converted;
}

QString summaryOf(const ScriptStatus& status) {
    switch (status.state) {
    case ScriptState::BuiltIn:
        return ScriptsModel::tr("As the game was built. Save it to reload it.");
    case ScriptState::Compiling:
        return {};
    case ScriptState::Waiting:
        return ScriptsModel::tr("It comes in when this tick has ended.");
    case ScriptState::Faulted:
        return toQt(status.fault);
    default:
        break;
    }
    const QStringList migration = linesOf(status.warnings) + linesOf(status.changes);
    if (status.state == ScriptState::Running && !migration.isEmpty()) {
        return migration.join("  ·  ");
    }
    return status.diagnostics.empty() ? ScriptsModel::tr("Only code changed.") : lineOf(status.diagnostics.front());
}

QString reportOf(const ScriptStatus& status) {
    QStringList parts;
    if (status.state == ScriptState::Failed) {
        parts << ScriptsModel::tr("The last save is not in use. Any code from before it runs on.");
    } else if (status.state != ScriptState::Running) {
        parts << summaryOf(status);
    }
    for (const oecs::Diagnostic& found : status.diagnostics) {
        parts << (found.details.empty() ? lineOf(found) : toQt(found.details));
    }
    if (status.reloads > 0) {
        QStringList lines{ScriptsModel::tr("Reload %1 took %2: %3 compiling, and %4 with the world held still.")
                              .arg(status.reloads)
                              .arg(milliseconds(status.reload_seconds), milliseconds(status.compile_seconds),
                                   milliseconds(status.swap_seconds))};
        parts << (lines + linesOf(status.changes) + linesOf(status.warnings)).join('\n');
    }
    parts << toQt(status.file.native());
    parts.removeAll(QString());
    return parts.join("\n\n");
}

} // namespace

ScriptsModel::ScriptsModel(QObject* parent)
    : RowModel({"name", "status", "reloaded", "took", "summary", "file", "fileLine"}, parent) {}

ScriptsModel::~ScriptsModel() {
    unbind();
}

QString ScriptsModel::folder() const {
    if (session() && session()->scripts()) {
        return toQt(session()->scripts()->options().folder.native());
    }
    return statuses_.empty() ? QString() : toQt(statuses_.front().file.parent_path().native());
}

bool ScriptsModel::canWatch() const {
    return session() && session()->traits().holds_code;
}

int ScriptsModel::troubled() const {
    return static_cast<int>(std::ranges::count_if(statuses_, [](const ScriptStatus& status) {
        return status.state == ScriptState::Failed || status.state == ScriptState::Faulted;
    }));
}

void ScriptsModel::setChosen(const QString& name) {
    if (std::exchange(chosen_, name) != name) {
        Q_EMIT changed();
    }
}

QString ScriptsModel::report() const {
    const int row = rowOf(chosen_);
    return row < 0 ? QString() : reportOf(statuses_[static_cast<size_t>(row)]);
}

int ScriptsModel::rowOf(const QString& name) const {
    const auto found = std::ranges::find(statuses_, name, nameOf);
    return found == statuses_.end() ? -1 : static_cast<int>(found - statuses_.begin());
}

void ScriptsModel::watch(const QString& folder) {
    const QString path = folder.startsWith("~/") ? QDir::homePath() + folder.mid(1) : folder;
    inspector()->perform([&](oecs::Session& open) {
        if (!open.watch_scripts(toPath(path))) {
            throw oecs::Error{"This game has no scripts of its own; name a folder"};
        }
    });
    listen();
    Q_EMIT changed();
}

void ScriptsModel::listen() {
    if (session() && session()->scripts()) {
        session()->scripts()->on_news(
            [this] { QMetaObject::invokeMethod(this, &ScriptsModel::poll, Qt::QueuedConnection); });
    }
}

void ScriptsModel::unbind() {
    if (session() && session()->scripts()) {
        session()->scripts()->on_news({});
    }
}

void ScriptsModel::poll() {
    if (session() && !inspector()->isHeld() && session()->poll_scripts()) {
        inspector()->requestFrame();
    }
}

int ScriptsModel::bind() {
    statuses_.clear();
    if (session()) {
        statuses_ = session()->script_statuses();
        listen();
    }
    Q_EMIT changed();
    return 0;
}

void ScriptsModel::noteFrame() {
    // A tick may have ended or a system been enabled, but the world must not change in the middle of a frame.
    if (session()->scripts() || !canWatch()) {
        QMetaObject::invokeMethod(this, &ScriptsModel::poll, Qt::QueuedConnection);
    }
    if (session()->script_statuses() == statuses_) {
        return;
    }
    const std::vector<ScriptStatus> before = std::exchange(statuses_, session()->script_statuses());
    for (const ScriptStatus& status : statuses_) {
        const auto old = std::ranges::find(before, status.file, &ScriptStatus::file);
        // Anything that went less than well has a notice of its own.
        if (status.state == ScriptState::Running && status.diagnostics.empty() && status.warnings.empty() &&
            troubled() == 0 && status.reloads > (old != before.end() ? old->reloads : 0)) {
            inspector()->notices()->showBriefly(
                Notices::Done, tr("Reloaded %1 in %2").arg(nameOf(status), milliseconds(status.reload_seconds)));
        }
    }
    Q_EMIT changed();
}

void ScriptsModel::catchUp() {
    noteFrame();
    resizeTo(static_cast<int>(statuses_.size()));
}

RowModel::Row ScriptsModel::format(int row) const {
    if (static_cast<size_t>(row) >= statuses_.size()) {
        return {};
    }
    const ScriptStatus& status = statuses_[static_cast<size_t>(row)];
    const QDateTime at = QDateTime::fromSecsSinceEpoch(std::chrono::system_clock::to_time_t(status.reloaded_at));
    const oecs::Diagnostic place =
        status.diagnostics.empty() ? oecs::Diagnostic{status.file} : status.diagnostics.front();
    return {.key = nameOf(status),
            .roles = {{"name", nameOf(status)},
                      {"status", toQt(oecs::to_string(status.state))},
                      {"reloaded", status.reloads > 0 ? at.toString("HH:mm:ss") : QString()},
                      {"took", status.reloads > 0 ? milliseconds(status.reload_seconds) : QString()},
                      {"summary", summaryOf(status)},
                      {"file", toQt(place.file.native())},
                      {"fileLine", place.line}},
            .fingerprint = static_cast<size_t>(status.reloads)};
}
