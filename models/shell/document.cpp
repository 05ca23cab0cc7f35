#include "document.hpp"

#include "conversions.hpp"
#include "file_names.hpp"
#include "notices.hpp"
#include "open_world.hpp"
#include "preferences.hpp"
#include "running_games.hpp"
#include <models/import/table_files.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/store_options.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/remote/attach.hpp>

#include <QDir>
#include <QTemporaryDir>

namespace {

constexpr const char* recentKey = "recentFiles";
constexpr const char* sampleFolder = ":/oecs/samples/";

QVariantMap offer(const QString& title, const QString& detail, const QString& source) {
    return {{"title", title}, {"detail", detail}, {"source", source}};
}

QString titleOfGame(const std::string& name) {
    const std::optional<oecs::GameInfo> game = oecs::find_game(name);
    return toQt(game ? game->title() : name);
}

bool isSample(const QString& source) {
    return source.startsWith(sampleFolder);
}

void keepHistoryOnDisk(oecs::Session& session) {
    try {
        session.use_store({.name = session.game_name().empty() ? "world" : session.game_name()});
    } catch (const oecs::Error& error) {
        // The world opens all the same, with a history that is in memory alone.
        session.problems().add({.kind = oecs::ProblemKind::Load, .source = "history", .message = error.what()});
    }
}

void watchScripts(oecs::Session& session, const QString& folder) {
    if (!folder.isEmpty()) {
        session.watch_scripts(toPath(folder))->wait();
        session.poll_scripts();
        return;
    }
    try {
        session.watch_scripts();
    } catch (const oecs::Error& error) {
        // Nobody asked for them, so the world opens all the same.
        session.problems().add({.kind = oecs::ProblemKind::Load, .source = "scripts", .message = error.what()});
    }
}

} // namespace

struct Document::Outcome {
    std::unique_ptr<oecs::Session> session{};
    QString error{};
};

namespace {

/// The game that is open, if it came from a module.
struct OpenModule {
    explicit OpenModule(const oecs::Session* session) {
        if (session && !session->module_path().empty()) {
            game = session->game_name();
            path = pathText(session->module_path());
        }
    }

    /// A file of that game goes on with the module that the user has chosen already.
    template <class Read> auto read(Document::Request request, Read readWith) const {
        auto outcome = readWith(request);
        const oecs::Session* opened = outcome.session.get();
        if (opened && !request.attach && !opened->game() && !path.isEmpty() && opened->game_name() == game) {
            request.game = path;
            if (auto resumed = readWith(request); resumed.session) {
                return resumed;
            }
        }
        return outcome;
    }

    std::string game;
    QString path;
};

} // namespace

Document::Document(OpenWorld& world, Notices& notices, Preferences& preferences)
    : world_(world), notices_(notices), preferences_(preferences) {
    worker_.setMaxThreadCount(1);
    connect(&world, &OpenWorld::frame, this, &Document::changed);
    connect(&world, &OpenWorld::sessionChanged, this, [this] { ++sessionNumber_; });
}

QVariantList Document::games() const {
    QVariantList offers;
    for (const auto& [game, module] : oecs::available_games()) {
        offers << offer(toQt(game.title()), toQt(game.description()), toQt(game.name()));
    }
    return offers;
}

QVariantList Document::samples() const {
    QVariantList offers;
    for (const QFileInfo& file : QDir(sampleFolder).entryInfoList({"*.oecs", "*.oecsrec"})) {
        offers << offer(titleOfGame(file.completeBaseName().toStdString()), file.fileName(), file.filePath());
    }
    return offers;
}

QVariantList Document::recent() const {
    QVariantList offers;
    for (const QString& path : preferences_.value(recentKey).toStringList()) {
        offers << offer(QFileInfo(path).fileName(), QFileInfo(path).path(), path);
    }
    return offers;
}

bool Document::isOpen() const {
    return world_.session() != nullptr;
}

bool Document::isModified() const {
    return isOpen() && world_.session()->is_dirty();
}

bool Document::lacksGame() const {
    return isOpen() && !world_.session()->game() && !source_.isEmpty() && !world_.isMirror();
}

QString Document::undoText() const {
    return isOpen() ? toQt(world_.session()->edit().undo_text()) : QString();
}

QString Document::redoText() const {
    return isOpen() ? toQt(world_.session()->edit().redo_text()) : QString();
}

Document::Outcome Document::read(const Request& request, const Job::Progress& progress) {
    try {
        if (request.attach) {
            auto attached =
                oecs::attach(toPath(request.source).native(), {.game = toPath(request.game).native()}, progress);
            keepHistoryOnDisk(*attached);
            return {std::move(attached)};
        }
        QString source = request.source;
        // The engine reads real files, not Qt's resources.
        std::optional<QTemporaryDir> folder;
        if (isSample(source)) {
            source = folder.emplace().filePath(QFileInfo(source).fileName());
            QFile::copy(request.source, source);
        }
        auto session = oecs::Session::open({toPath(source), toPath(request.game), request.seed}, progress);
        keepHistoryOnDisk(*session);
        watchScripts(*session, request.scripts);
        return {std::move(session)};
    } catch (const std::exception& error) {
        return {.error = QString::fromUtf8(error.what())};
    }
}

bool Document::isTable(const QString& source) const {
    return isTableFile(source);
}

bool Document::offerTable(const Request& request) {
    if (!request.game.isEmpty() && !openNow({.source = request.game, .seed = request.seed})) {
        return false;
    }
    Q_EMIT tableOffered(request.source);
    return true;
}

void Document::start(std::unique_ptr<oecs::Session> session, const QString& title) {
    close();
    title_ = title;
    world_.setSession(std::move(session));
}

bool Document::openNow(const Request& request) {
    if (!request.attach && isTable(request.source)) {
        return offerTable(request);
    }
    cancelOpening();
    Outcome outcome = OpenModule(world_.session()).read(request, [](const Request& what) { return read(what, {}); });
    return adopt(request, outcome);
}

void Document::open(const QString& source) {
    const bool attach = source.startsWith(RunningGames::prefix);
    open({.source = source.mid(attach ? RunningGames::prefix.size() : 0), .attach = attach}, {});
}

void Document::open(const Request& request, const std::function<void(bool)>& then) {
    if (!request.attach && isTable(request.source)) {
        const bool offered = offerTable(request);
        if (then) {
            then(offered);
        }
        return;
    }
    reading_.cancel();
    opening_ = QFileInfo(request.source).fileName();
    setProgress(0);
    Q_EMIT openingChanged();
    const auto work = [this, request, then, module = OpenModule(world_.session())](const Job::Progress& progress) {
        const auto outcome =
            std::make_shared<Outcome>(module.read(request, [&](const Request& what) { return read(what, progress); }));
        return [this, request, then, outcome] {
            cancelOpening();
            if (const bool opened = adopt(request, *outcome); then) {
                then(opened);
            }
        };
    };
    reading_ = runOnThread(worker_, this, std::bind_front(&Document::setProgress, this), work);
}

void Document::reopenWith(const QString& game) {
    open({.source = hasFile() ? file_ : source_, .game = game}, {});
}

void Document::setProgress(double done) {
    progress_ = done;
    Q_EMIT progressChanged();
}

void Document::cancelOpening() {
    reading_.cancel();
    opening_.clear();
    Q_EMIT openingChanged();
}

bool Document::adopt(const Request& request, Outcome& outcome) {
    if (!outcome.session) {
        notices_.show(Notices::Error, outcome.error);
        return false;
    }
    if (world_.isHeld()) {
        notices_.show(Notices::Error, tr("%1 was not opened, as the world is busy").arg(request.source));
        return false;
    }
    const QString path = pathText(outcome.session->path());
    source_ = request.attach ? QString() : request.source;
    file_.clear();
    const oecs::GameInfo* game = outcome.session->game();
    const bool isGame = game && toQt(game->name()) == request.source;
    title_ = isGame ? toQt(game->title()) : QFileInfo(request.source).fileName();
    if (request.attach) {
        title_ = toQt(outcome.session->attachment()->game().name);
    } else if (path.isEmpty() && !isGame && !isSample(request.source)) {
        // A recording or a module is never saved over.
        useFile(request.source);
        file_.clear();
    }
    if (!path.isEmpty() && !isSample(request.source)) {
        useFile(path);
    }
    notices_.dismiss();
    world_.setSession(std::move(outcome.session));
    return true;
}

void Document::useFile(const QString& path) {
    constexpr int mostRecent = 6;
    file_ = fullPathText(toPath(path));
    title_ = QFileInfo(path).fileName();
    preferences_.putFirst(recentKey, file_, mostRecent);
    Q_EMIT recentChanged();
}

void Document::close() {
    cancelOpening();
    file_.clear();
    title_.clear();
    source_.clear();
    notices_.dismiss();
    world_.setSession(nullptr);
}

void Document::saveAs(const QString& path, bool anyway) {
    const auto pending = std::make_shared<oecs::PendingSave>();
    QString loss;
    const bool begun = world_.perform([&](oecs::Session& session) {
        // A save that is still under way would look like another program's.
        loss = anyway || path == saving_ ? QString() : toQt(session.loss_on_saving(toPath(path)));
        if (loss.isEmpty()) {
            *pending = session.begin_save(toPath(path));
        }
    });
    if (!begun || !loss.isEmpty()) {
        Q_EMIT begun ? saveWouldLose(path, loss) : saveEnded(false);
        return;
    }
    const int number = ++savesBegun_;
    saving_ = path;
    setProgress(0);
    Q_EMIT savingChanged();
    // The future is never cancelled: a save that ends before it hears of cancelSaving() must still count as done.
    const auto work = [this, number, pending, path, session = sessionNumber_](const Job::Progress& progress) {
        QString error;
        try {
            pending->write([&](double done) { return progress(done) && savesCancelled_ < number; });
        } catch (const oecs::Cancelled&) {
            error = tr("Saving was cancelled, and %1 is as it was").arg(path);
        } catch (const std::exception& failure) {
            error = QString::fromUtf8(failure.what());
        }
        return [this, number, pending, path, session, error] {
            if (!error.isEmpty()) {
                notices_.show(Notices::Error, error);
            } else if (session == sessionNumber_) {
                world_.session()->end_save(*pending);
                useFile(path);
                notices_.showBriefly(Notices::Done, tr("Saved %1").arg(file_));
                Q_EMIT changed();
            }
            if (number == savesBegun_) {
                saving_.clear();
                Q_EMIT savingChanged();
                Q_EMIT saveEnded(error.isEmpty());
            }
        };
    };
    runOnThread(worker_, this, std::bind_front(&Document::setProgress, this), work);
}

void Document::undo() {
    world_.perform([](oecs::Session& session) { session.edit().undo(); });
}

void Document::redo() {
    world_.perform([](oecs::Session& session) { session.edit().redo(); });
}
