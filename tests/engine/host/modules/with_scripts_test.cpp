// Reloads that meet other reloads: a module's under its scripts, and a script's under an attached inspector.

#include <modules/fixtures.hpp>
#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/import.hpp>

#include <QTemporaryDir>

#include <future>
#include <thread>

using namespace oecs;

namespace {

std::string value_of(const World& world, const char* type) {
    return preview(world.read(world.find(2), world.type_id(type)), 200);
}

/// The first edition of hoopla, with a script that fills its purse.
struct Stall {
    Stall() {
        session->watch_scripts(folder.path().toStdString())->set_checks_enabled(false);
        save(1);
        Console{*session}.run("add 2 Tip");
    }

    /// As it is once the game's header has that edition.
    void save(int edition, const std::string& more = "") {
        fixtures::write(folder.filePath("tip.cpp").toStdString(),
                        std::string{"#include <oecs/script.hpp>\nnamespace fair {\n"} +
                            (edition == 1 ? "struct Purse { int coins = 0; };\nOECS_COMPONENT(Purse, coins);\n"
                                          : "struct Purse { int tokens = 0; int coins = 0; };\n"
                                            "OECS_COMPONENT(Purse, tokens, coins);\n") +
                            "}\nstruct Tip { void tick(fair::Purse& purse) const { ++purse.coins; } };\n"
                            "OECS_BEHAVIOUR(Tip);\n" +
                            more);
        session->scripts()->wait();
        session->poll_scripts();
    }

    std::string rebuild(int edition) {
        const auto module = fixtures::path_of("fair_" + std::to_string(edition));
        support::Trace trace;
        for (const std::string& warning : session->reload(load_game_module(module, "hoopla").info).warnings) {
            trace.add(warning);
        }
        return trace.take();
    }

    [[nodiscard]] std::string ticked() const {
        session->tick();
        return value_of(session->world(), "Purse") + value_of(session->world(), "Tosser");
    }
    [[nodiscard]] const ScriptStatus& status() const { return session->script_statuses().at(0); }

    QTemporaryDir folder;
    std::unique_ptr<Session> session = Session::open({.name = fixtures::path_of("fair_1"), .game = "hoopla"});
};

/// A game on a thread of its own, which swaps in the edition of a script that is wanted.
struct Yard {
    Yard() {
        swap_to(1);
        session = attach(socket.get_future().get(), {.patience = std::chrono::minutes{2}});
    }

    void swap_to(int edition) {
        wanted = edition;
        running.wait(running == edition ? 0 : running.load());
    }

    void play(const std::stop_token& stop) {
        World world;
        SystemGroup systems{world};
        Agent agent{world, systems, "yard"};
        socket.set_value(agent.socket());
        for (std::shared_ptr<const Library> script; !stop.stop_requested(); QTest::qSleep(1)) {
            if (const int edition = wanted; edition != running) {
                const auto next = Library::load(fixtures::path_of("mover_" + std::to_string(edition)));
                reload(systems, {{std::exchange(script, next), next}});
                running = edition;
                running.notify_all();
            }
            agent.poll();
        }
    }

    std::atomic<int> wanted = 1;
    std::atomic<int> running = 0;
    std::promise<std::string> socket;
    std::jthread game{[this](const std::stop_token& stop) { play(stop); }};
    std::unique_ptr<Session> session;
};

/// Edits and imports, has `reload` give the type one more field, and undoes both.
void verify_undo_across(Session& session, const std::function<void()>& reload) {
    for (const char* line : {"create", "add 2 Mover", "set 2 Mover.speed=3"}) {
        Console{session}.run(line);
    }
    TableImport import{read_tables_from_bytes("Mover.speed,Mover.laps\n3,8\n", "laps.csv"),
                       session.world().schema(),
                       {.keys = {{"laps", "Mover.speed"}}}};
    session.edit().import_tables(import);
    reload();
    session.edit().undo();
    COMPARE_TEXT(value_of(session.world(), "Mover"), "{speed: 3, drag: 0, laps: 0, load: 0, odometer: 0, spare: 0}");
    session.edit().undo();
    COMPARE_TEXT(value_of(session.world(), "Mover"), "{speed: 1, drag: 0, laps: 0, load: 0, odometer: 0, spare: 0}");
}

} // namespace

class WithScriptsTest : public QObject {
    Q_OBJECT

    QTemporaryDir sockets_;

private Q_SLOTS:
    void init() {
        qputenv("OECS_SOCKET_DIR", sockets_.path().toUtf8());
        qunsetenv("FAIR_UPGRADES");
    }

    void aScriptRunsOnThroughARebuildAndOneThatWaitedForItComesIn() {
        Stall stall;
        COMPARE_TEXT(stall.ticked(), "{coins: 1}{rings: 10}");
        COMPARE_TEXT(stall.rebuild(1), "");
        COMPARE_TEXT(stall.ticked(), "{coins: 2}{rings: 20}");

        stall.save(2);
        QCOMPARE(stall.status().state, ScriptState::Failed);
        COMPARE_TEXT(stall.ticked(), "{coins: 3}{rings: 30}");
        stall.rebuild(2);
        QCOMPARE(stall.status().state, ScriptState::Running);
        COMPARE_TEXT(stall.ticked(), "{tokens: 0, coins: 4}{rings: 50}");
    }

    void aScriptThatARebuildOutdatesIsStoppedUntilItsNextSaveEvenInAnUpgrade() {
        qputenv("FAIR_UPGRADES", "yes");
        Stall stall;
        const QString warnings = support::shown(stall.rebuild(2));
        QVERIFY2(warnings.startsWith(
                     "fair::Purse has other fields in tip.cpp, so that script is stopped until it is compiled again"),
                 qPrintable(warnings));
        COMPARE_TEXT(stall.ticked(), "{tokens: 0, coins: 0}{rings: 20}");
        stall.save(2);
        COMPARE_TEXT(stall.ticked(), "{tokens: 0, coins: 1}{rings: 40}");
    }

    void aScriptWhoseInitialiserCrashesFailsAndTheOldCodeRunsOn() {
        Stall stall;
        stall.save(1, "int* volatile nowhere = nullptr;\n"
                      "[[gnu::noinline, gnu::no_sanitize(\"null\")]] int peek() { return *nowhere; } "
                      "int first = peek();\n");
        QCOMPARE(stall.status().state, ScriptState::Failed);
        const QString error = support::shown(stall.status().diagnostics.at(0).message);
        QVERIFY2(error.startsWith("load tip.cpp: a static initialiser failed: null pointer access\n") &&
                     error.contains("tip.cpp:9)"),
                 qPrintable(error));
        COMPARE_TEXT(stall.ticked(), "{coins: 1}{rings: 10}");
    }

    void editsAndImportsAreUndoneAfterTheirTypeHasChanged() {
        Session session;
        const auto first = Library::load(fixtures::path_of("mover_1"));
        session.reload({{nullptr, first}});
        verify_undo_across(session, [&] { session.reload({{first, Library::load(fixtures::path_of("mover_5"))}}); });
    }

    void soTheyAreInAnAttachedGame() {
        Yard yard;
        verify_undo_across(*yard.session, [&] { yard.swap_to(5); });
    }

    void anImportCannotChangeTheFieldsOfAnAttachedGamesComponent() {
        const Yard yard;
        const World& world = yard.session->world();
        const auto import = [&](const char* csv) {
            TableImport tables{read_tables_from_bytes(csv, "yard::Brake.csv"), world.schema()};
            yard.session->edit().import_tables(tables);
        };
        COMPARE_ERROR(import("force,remark\n3,stiff\n"),
                      "yard::Brake is not a table's own component, so an import cannot change its fields; name the "
                      "columns that fill it as in yard::Brake.force");
        import("yard::Brake.force,remark\n3,stiff\n");
        QCOMPARE(world.size(), 1U);
        COMPARE_TEXT(value_of(world, "Brake") + value_of(world, "Brake_row"), R"({force: 3}{remark: "stiff"})");
    }
};

QTEST_GUILESS_MAIN(WithScriptsTest)

#include "with_scripts_test.moc"
