// The code of a module that runs outside any tick, and modules with several games.

#include <modules/fixtures.hpp>
#include <support/checks.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/schema/value_text.hpp>

#include <QDir>
#include <QTemporaryDir>

#include <future>

using namespace oecs;

namespace {

GameInfo fair(int edition, std::string_view game) {
    return load_game_module(fixtures::path_of("fair_" + std::to_string(edition)), game).info;
}

std::unique_ptr<Session> open(const std::string& game) {
    return Session::open({.name = fixtures::path_of("fair_1"), .game = game});
}

std::string systems_of(const Session& session) {
    support::Trace trace;
    for (const SystemInfo& system : session.systems().systems()) {
        trace.add(system.name);
    }
    return trace.take();
}

std::string value_of(const Session& session, const char* type) {
    const World& world = session.world();
    return preview(world.read(world.entities().at(0), world.type_id(type)));
}

void add_mishaps(std::initializer_list<const char*> mishaps) {
    QTest::addColumn<QString>("cause");
    for (const std::string_view mishap : mishaps) {
        QTest::newRow(mishap.data()) << (mishap.ends_with("throw")   ? "the fair is closed"
                                         : mishap.ends_with("crash") ? "null pointer access\nat fair::mishap("
                                                                     : "endless loop; if it is only slow");
    }
}

/// The error of `action` while the row's mishap is asked for.
template <class Action> QString failure_of(Action action) {
    qputenv("FAIR", QTest::currentDataTag());
    QString error = support::shown(support::error_of(action));
    qunsetenv("FAIR");
    return error;
}

} // namespace

class StartingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        qputenv("OECS_LOOP_LIMIT", QByteArray{QTest::currentDataTag()}.endsWith("spin") ? "0.05" : "");
        qunsetenv("FAIR_UPGRADES");
        qunsetenv("OECS_GAME_PATH");
    }

    void aFailedInitialiserLeavesNothingLoadedOrLocked_data() {
        add_mishaps({"initialiser:throw", "initialiser:crash", "initialiser:spin"});
    }

    void aFailedInitialiserLeavesNothingLoadedOrLocked() {
        QFETCH(const QString, cause);
        const std::size_t loaded = Library::count();
        const QString error =
            failure_of([] { (void)Library::load("it", fixtures::bytes_of(fixtures::path_of("fair_1"))); });
        QVERIFY2(error.startsWith("load it: a static initialiser failed: " + cause), qPrintable(error));
        QCOMPARE(Library::count(), loaded);
        QVERIFY(fixtures::bytes_of("/proc/self/maps").find("memfd:it ") == std::string::npos);

        // The next one gets the same descriptor, and so the same name.
        GameInstance next{std::async(std::launch::async, fair, 2, "darts").get(), 1};
        QCOMPARE(next.world().schema().type(next.world().type_id("Purse")).fields().size(), 2U);
    }

    void aGameThatFailsToStartIsRefused_data() {
        add_mishaps({"constructor:throw", "constructor:crash", "add_systems:throw", "add_systems:crash",
                     "populate:throw", "populate:crash", "title:crash"});
    }

    void aGameThatFailsToStartIsRefused() {
        QFETCH(const QString, cause);
        const QString error = failure_of([] { open("darts"); });
        QVERIFY2(error.startsWith("the game \"darts\" failed to start: " + cause), qPrintable(error));
        QVERIFY2(!cause.startsWith("null") || error.contains("fair.cpp:24)"), qPrintable(error));
        COMPARE_TEXT(systems_of(*open("darts")), "score; Thrower");
    }

    void aBuildThatFailsToStartLeavesTheOldOneRunning_data() {
        add_mishaps(
            {"constructor:crash", "add_systems:throw", "add_systems:crash", "add_systems:spin", "upgrade:crash"});
    }

    void aBuildThatFailsToStartLeavesTheOldOneRunning() {
        QFETCH(const QString, cause);
        if (QByteArray{QTest::currentDataTag()}.startsWith("upgrade")) {
            qputenv("FAIR_UPGRADES", "yes");
        }
        const auto session = open("darts");
        session->tick();
        const std::string before = save_to_bytes(session->world());
        const QString error = failure_of([&] { session->reload(fair(2, "darts")); });
        QVERIFY2(error.startsWith("reload: the game \"darts\" failed to start: " + cause), qPrintable(error));
        QVERIFY(save_to_bytes(session->world()) == before);
        session->tick();
        COMPARE_TEXT(value_of(*session, "Thrower"), "{darts: 2}");

        session->reload(fair(2, "darts"));
        session->tick();
        COMPARE_TEXT(value_of(*session, "Thrower"), "{darts: 4}");
    }

    void aLinkedLibraryIsNeverFatalStaleOrFromTheWorkingFolder() {
        const auto load = [] { (void)Library::load(fixtures::path_of("laden")); };
        const auto refusal = [&] { return support::shown(support::error_of(load)).section("libladen.so: ", 1); };
        const std::filesystem::path linked = std::filesystem::path{OECS_FIXTURES}.parent_path() / "links/libballast.so";
        std::filesystem::create_directories(linked.parent_path());
        std::filesystem::remove(linked);
        const QString working = QDir::currentPath();
        QDir::setCurrent(OECS_FIXTURES);
        const QString missing = refusal();
        QDir::setCurrent(working);
        QVERIFY2(missing.startsWith("libballast.so: cannot open"), qPrintable(missing));

        fixtures::install("ballast", linked);
        const QString fatal = "loading libballast.so, which it links to, would end this program";
        qputenv("BALLAST", "exit");
        QCOMPARE(refusal(), fatal + ": the ballast must come first");
        qputenv("BALLAST", "crash");
        QCOMPARE(refusal(), fatal + " with SIGSEGV");
        qunsetenv("BALLAST");
        COMPARE_ERROR(load(), "no error");

        std::filesystem::remove(linked);
        fixtures::install("ballast", linked);
        COMPARE_ERROR(load(), "no error");
        std::ofstream{linked, std::ios::app} << "another build";
        QCOMPARE(refusal(), "it links to " + support::shown(linked.string()) +
                                ", of which this program has loaded another build; save, and start the program again");
    }

    void aStackNamesAModuleBeforeItsLinesAreFound() {
        GameInstance game{fair(1, "darts"), 1};
        const FaultBarrier barrier{game.systems()};
        game.systems().add("again", [&](World& world) { game.game().populate(world, 1); });
        qputenv("FAIR", "populate:crash");
        game.systems().run_logical();
        qunsetenv("FAIR");
        QCOMPARE(game.systems().errors().size(), 1U);
        QVERIFY(game.systems().errors().back().stack.starts_with("at libfair_1.so+0x"));
    }

    void anInstalledGameThatCannotBeMadeIsLeftOutOfTheList_data() {
        add_mishaps({"constructor:throw", "constructor:crash"});
    }

    void anInstalledGameThatCannotBeMadeIsLeftOutOfTheList() {
        QFETCH(const QString, cause);
        const QTemporaryDir folder;
        qputenv("OECS_GAME_PATH", folder.path().toUtf8());
        for (const char* name : {"libdarts.so", "hoopla.so"}) {
            std::filesystem::create_symlink(fixtures::path_of("fair_1"), folder.filePath(name).toStdString());
        }
        std::vector<std::string> refused;
        QStringList titles;
        QCOMPARE(failure_of([&] {
                     for (const FoundGame& game : available_games(&refused)) {
                         titles << support::shown(game.info.title());
                     }
                 }),
                 "no error");
        QVERIFY(titles.contains("hoopla") && !titles.contains("darts"));
        QCOMPARE(refused.size(), 1U);
        QVERIFY2(support::shown(refused[0]).startsWith("the game \"darts\" failed to start: " + cause),
                 refused[0].c_str());
    }

    void eachGameOfAModuleHasItsOwnTypesAndThoseThatTheyShare() {
        const auto session = open("hoopla");
        session->tick();
        session->reload(fair(2, "hoopla"));
        session->tick();
        COMPARE_TEXT(systems_of(*session), "count; Tosser");
        COMPARE_TEXT(value_of(*session, "Tosser") + value_of(*session, "Purse"), "{rings: 30}{tokens: 0, coins: 0}");
        QVERIFY(!session->world().schema().find("darts::Thrower"));
        COMPARE_ERROR(session->reload(fair(2, "darts")), R"(reload: the game is "hoopla", not "darts")");
    }

    void oneOfSeveralGamesIsChosenByItsNameOrByTheFileThatIsResumed() {
        const std::string module = fixtures::path_of("fair_1");
        const std::string several = "load " + module + R"(: its games are "darts" and "hoopla")";
        COMPARE_ERROR(open(""), several + "; choose one with --game");
        COMPARE_ERROR(open("skittles"), several + R"(, not "skittles")");
        COMPARE_ERROR(detail::choose_game(module), several + "; choose one as in --game " + module + ":darts");
        COMPARE_TEXT(detail::choose_game(module + ":hoopla", "darts").info.name(), "hoopla");
        COMPARE_ERROR(detail::choose_game(module + ":skittles"), several + R"(, not "skittles")");

        const QTemporaryDir folder;
        const std::string file = folder.filePath("stall.oecs").toStdString();
        open("hoopla")->save(file);
        COMPARE_TEXT(systems_of(*Session::open({.name = file, .game = module})), "count; Tosser");
    }
};

QTEST_GUILESS_MAIN(StartingTest)

#include "starting_test.moc"
