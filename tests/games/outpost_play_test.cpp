// Outpost's own program with its SDL2 window in one process, and the inspector's window in another.

#include <support/window_driver.hpp>

#include <models/shell/remote_game.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/time_travel.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>

#include <QProcess>
#include <QTemporaryDir>

namespace {

constexpr int patience = 120'000;
/// The window shows 128 tiles in 768 pixels.
constexpr float tile = 6;

/// The real program, seen and clicked through tests/games/sdl_spy.cpp.
class Outpost {
public:
    explicit Outpost(const QStringList& arguments = {}) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SDL_VIDEODRIVER", "dummy");
        environment.insert("LD_PRELOAD", OECS_SDL_SPY);
        process.setProcessEnvironment(environment);
        process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process.start(OECS_OUTPOST_PLAY, arguments);
        frame();
    }
    ~Outpost() { kill(); }

    void kill() {
        process.kill();
        process.waitForFinished(patience);
    }

    int frame() { return ask("look").section(' ', 0, 0).toInt(); }
    QString picture() { return ask("look").section(' ', 1, 1); }
    QString title() { return ask("look").section(' ', 2); }
    int tick() { return title().section(' ', 2, 2).remove(',').toInt(); }
    QString colourAt(QPoint pixel) { return ask(QString("colour %1 %2").arg(pixel.x()).arg(pixel.y())); }
    void click(QPoint pixel, int button = 1) {
        ask(QString("click %1 %2 %3").arg(pixel.x()).arg(pixel.y()).arg(button));
    }
    /// Whether the ring of the selection is drawn around that pixel.
    bool hasRingAround(QPoint centre) {
        return std::ranges::any_of(std::array{11, 12, 13},
                                   [&](int x) { return colourAt(centre + QPoint(x, 0)) == "00ffff"; });
    }

    QProcess process;

private:
    QString ask(const QString& line) {
        process.write((line + '\n').toUtf8());
        while (!process.canReadLine()) {
            if (!process.waitForReadyRead(patience)) {
                throw std::runtime_error("the game draws no more");
            }
        }
        return process.readLine().trimmed();
    }
};

/// A window that is attached to the game, and has paused it at the end of a tick.
struct Attached : WindowDriver {
    Attached() {
        if (!inspector.document()->openNow({.source = "outpost", .attach = true})) {
            throw std::runtime_error("the window did not attach");
        }
        inspector.remote()->setRunning(false);
        run("tick");
    }

    void run(const std::string& line) {
        if (!inspector.perform([&](oecs::Session& session) { oecs::Console(session).run(line); })) {
            throw std::runtime_error(line + " was refused");
        }
        settle();
    }
    const oecs::World& world() const { return inspector.session()->world(); }
    oecs::Entity first(const std::string& query) const { return oecs::TextQuery(world(), query).entities().at(0); }
    QPoint pixelOf(oecs::Entity entity) const {
        const oecs::ValueView place = world().read(entity, world().type_id("Transform")).field("position");
        return (QPointF(place.field(0).as_double(), place.field(1).as_double()) * tile).toPoint();
    }
    QString title(const char* state) const { return QString("Outpost: tick %1, %2").arg(world().tick()).arg(state); }
};

} // namespace

class OutpostPlayTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

private Q_SLOTS:
    void init() { qputenv("OECS_SOCKET_DIR", folder_.emplace().filePath("sockets").toUtf8()); }

    void aPausedGameGoesOnDrawingAndDrawsTheMomentScrubbedTo() {
        Outpost game;
        Attached window;
        QTRY_COMPARE_WITH_TIMEOUT(game.title(), window.title("paused"), patience);
        const QString then = game.picture();
        const oecs::Moment moment = window.inspector.session()->moment();
        const int frame = game.frame();
        QTRY_VERIFY_WITH_TIMEOUT(game.frame() > frame + 5, patience);
        QCOMPARE(game.title(), window.title("paused"));
        QCOMPARE(window.inspector.session()->history().last(), moment);

        window.run("tick 15");
        QTRY_COMPARE_WITH_TIMEOUT(game.title(), window.title("paused"), patience);
        const QString now = game.picture();
        QVERIFY(now != then);

        window.inspector.travel()->scrubTo(static_cast<double>(moment));
        QTRY_COMPARE_WITH_TIMEOUT(game.title(), window.title("past"), patience);
        QCOMPARE(game.picture(), then);
        QCOMPARE(game.colourAt({1, 1}), "ffb020");
        window.inspector.travel()->toPresent();
        QTRY_COMPARE_WITH_TIMEOUT(game.title(), window.title("paused"), patience);
        QCOMPARE(game.picture(), now);
    }

    void aClickInEitherSelectsInTheOther() {
        Outpost game;
        Attached window;
        const oecs::Entity totem = window.first("Totem");
        const oecs::Entity keep = window.first("Look.kind == Keep");
        game.click(window.pixelOf(totem));
        QTRY_COMPARE_WITH_TIMEOUT(window.inspector.selection()->entity(), totem, patience);
        QVERIFY(game.hasRingAround(window.pixelOf(totem)));

        window.inspector.selection()->setEntity(keep);
        QTRY_VERIFY_WITH_TIMEOUT(game.hasRingAround(window.pixelOf(keep)), patience);
        QVERIFY(!game.hasRingAround(window.pixelOf(totem)));
        window.press("Alt+Left");
        QTRY_VERIFY_WITH_TIMEOUT(game.hasRingAround(window.pixelOf(totem)), patience);
    }

    void theTimedTickOfTheWindowHasTheGamesStep() {
        const Outpost game;
        Attached window;
        QTRY_COMPARE_WITH_TIMEOUT(window.inspector.remote()->step(), std::optional{1.0F / 60}, patience);
        const oecs::Moment before = window.inspector.session()->moment();
        window.inspector.transport()->stepTimed();
        QCOMPARE(window.inspector.session()->history().outline(before).call_tick.delta_time, 1.0F / 60);
    }

    void theGamePlaysOnWhenAnInspectorThatShowsThePastIsKilled() {
        Outpost game({folder_->filePath("run.oecsrec")});
        QTRY_VERIFY_WITH_TIMEOUT(game.tick() > 5, patience);
        QProcess inspector;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", folder_->path());
        environment.insert("XDG_CACHE_HOME", folder_->path());
        inspector.setProcessEnvironment(environment);
        inspector.start(OECS_PROGRAMS "/oecs-inspector", {"--attach", "outpost", "-e", "goto 3"});
        QTRY_COMPARE_WITH_TIMEOUT(game.title(), "Outpost: tick 3, past", patience);
        inspector.kill();
        inspector.waitForFinished(patience);
        QTRY_VERIFY_WITH_TIMEOUT(!game.title().contains(','), patience);
        const int tick = game.tick();
        QTRY_VERIFY_WITH_TIMEOUT(game.tick() > tick, patience);
    }

    void aRunWhoseGameIsKilledDuringALineSaysSoAndStillSaves() {
        Outpost game({folder_->filePath("run.oecsrec")});
        QTRY_VERIFY_WITH_TIMEOUT(game.tick() > 5, patience);
        const QString saved = folder_->filePath("last.oecs");
        const QString recorded = folder_->filePath("attached.oecsrec");
        QProcess run;
        run.start(OECS_PROGRAMS "/oecs",
                  {"run", "--attach", "outpost", "-e", "tick 1000000", "--record", recorded, "--save", saved});
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(recorded), patience);
        game.kill();
        QVERIFY(run.waitForFinished(patience));
        QVERIFY2(run.exitCode() == 1 && QFileInfo::exists(saved), run.readAllStandardError());
    }

    void whenTheGameIsKilledTheWindowKeepsItsHistoryAndItsRecordingReplays() {
        const QString file = folder_->filePath("run.oecsrec");
        Outpost game({file});
        QTRY_VERIFY_WITH_TIMEOUT(game.tick() > 5, patience);
        Attached window;
        const QPoint goal = window.pixelOf(window.first("Look.kind == Keep")) + QPoint(18, 0);
        game.click(goal, 3);
        QTRY_COMPARE_WITH_TIMEOUT(window.world().commands().size(), 1U, patience);
        window.run("tick 5");
        QCOMPARE(window.pixelOf(window.first("Look.kind == Banner")), goal);
        const quint64 last = window.world().tick();

        game.kill();
        QTRY_COMPARE_WITH_TIMEOUT(window.inspector.remote()->health(), RemoteGame::Ended, patience);
        window.run("goto 1");
        QCOMPARE(window.world().tick(), 1U);

        QProcess replay;
        replay.setProcessChannelMode(QProcess::MergedChannels);
        replay.start(OECS_PROGRAMS "/oecs", {"replay", file});
        QVERIFY(replay.waitForFinished(patience));
        QCOMPARE(QString(replay.readAll()), QString("no difference up to tick %1\n").arg(last));
    }
};

QTEST_MAIN(OutpostPlayTest)
#include "outpost_play_test.moc"
