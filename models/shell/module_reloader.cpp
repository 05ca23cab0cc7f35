#include "module_reloader.hpp"

#include "conversions.hpp"
#include "file_names.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/reload.hpp>

#include <QFileInfo>

#include <sys/stat.h>

namespace {

constexpr int pollMilliseconds = 100;

/// "" while there is no such file, as during a clean build.
QString versionOf(const QString& path) {
    struct stat file {};
    return stat(toPath(path).c_str(), &file) != 0 || !S_ISREG(file.st_mode)
               ? QString()
               : QString("%1 %2 %3").arg(file.st_size).arg(file.st_ctim.tv_sec).arg(file.st_ctim.tv_nsec);
}

QVariantMap reportLine(const QString& text, bool lost) {
    return {{"text", text}, {"lost", lost}};
}

} // namespace

// A look at the file, unlike a watch on its folder, also follows links, network drives and a deleted build folder.
ModuleReloader::ModuleReloader() {
    poller_.setInterval(pollMilliseconds);
    connect(&poller_, &QTimer::timeout, this, &ModuleReloader::poll);
    connect(&job_, &Job::failed, this, [this](const QString& why) {
        // A linker that paused may have gone on since, and then its next version is the one to judge.
        if (versionOf(path_) == loaded_) {
            refuse(why);
        }
    });
}

ModuleReloader::~ModuleReloader() = default;

QString ModuleReloader::module() const {
    return QFileInfo(path_).fileName();
}

void ModuleReloader::bind() {
    job_.cancel();
    next_.reset();
    outcome_.clear();
    report_.clear();
    path_ = session() ? pathText(session()->module_path()) : QString();
    loaded_ = seen_ = versionOf(path_);
    path_.isEmpty() ? poller_.stop() : poller_.start();
    Q_EMIT changed();
}

void ModuleReloader::poll() {
    const QString version = versionOf(path_);
    const bool settled = std::exchange(seen_, version) == version;
    if (settled && version != loaded_ && !version.isEmpty()) {
        reload();
    } else {
        adopt();
    }
}

void ModuleReloader::reload() {
    if (path_.isEmpty() || !inspector()) {
        return;
    }
    loaded_ = seen_ = versionOf(path_);
    next_.reset();
    job_.start([this, path = toPath(path_), name = std::string(session()->game()->name())](const auto&) {
        return [this, game = std::make_shared<const oecs::GameInfo>(oecs::load_game_module(path, name).info)] {
            next_ = game;
            adopt();
            if (next_) {
                inspector()->notices()->show(
                    Notices::Warning,
                    tr("%1 has been rebuilt, and is reloaded when this tick has ended").arg(module()));
            }
        };
    });
}

void ModuleReloader::adopt() {
    // A fix is wanted in the past however the present stands, since it is about to be replayed.
    const oecs::Session* open = session();
    if (!next_ || !open || inspector()->isHeld() || !(open->in_past() || open->world().next_system().empty())) {
        return;
    }
    const auto game = std::exchange(next_, nullptr);
    oecs::ReloadReport report;
    const QString error = inspector()->attempt([&](oecs::Session& session) { report = session.reload(*game); });
    error.isEmpty() ? announce(report) : refuse(error);
}

void ModuleReloader::announce(const oecs::ReloadReport& report) {
    constexpr qsizetype mostShown = 7;
    outcome_ = tr("Reloaded %1 at tick %2").arg(module(), QString::number(session()->world().tick()));
    report_.clear();
    QStringList lines{outcome_};
    for (const bool lost : {true, false}) {
        for (const std::string& line : lost ? report.warnings : report.changes) {
            report_ << reportLine(toQt(line), lost);
            lines << toQt(line);
        }
    }
    if (report_.size() > mostShown) {
        lines = lines.mid(0, mostShown) << tr("and %1 more in File > Reload report").arg(lines.size() - mostShown);
    }
    // The frame announces the warnings as problems, and this notice says more.
    inspector()->deliverFrame();
    if (report_.isEmpty()) {
        inspector()->notices()->showBriefly(Notices::Done, outcome_);
    } else {
        inspector()->notices()->show(report.warnings.empty() ? Notices::Done : Notices::Warning, lines.join('\n'));
    }
    Q_EMIT changed();
}

void ModuleReloader::refuse(const QString& why) {
    outcome_ = tr("%1 was not reloaded, and the old code goes on").arg(module());
    report_ = {reportLine(why, true)};
    inspector()->deliverFrame();
    inspector()->notices()->show(Notices::Error, outcome_ + '\n' + why);
    Q_EMIT changed();
}
