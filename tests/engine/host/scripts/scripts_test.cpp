#include "workshop.hpp"

#include <oecs/history/diff.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/modules/library.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>

#include <thread>

namespace fs = std::filesystem;
using oecs::ScriptState;
using workshop::counter;
using workshop::has;
using workshop::Workshop;

// What a game would have compiled in. `game_header` is the same as a script sees it.
namespace game {

struct Score {
    int points = 0;
};
OECS_COMPONENT(Score, points);

struct Award {
    int points = 0;
    void execute(oecs::World& world) const { world.get_singleton<Score>().points += points; }
};
OECS_COMMAND(Award, points);

} // namespace game

namespace {

constexpr const char* game_header = R"(#pragma once
#include <oecs/script.hpp>
namespace game {
struct Score { int points = 0; };
OECS_COMPONENT(Score, points);
struct Award { int points = 0; void execute(oecs::World& world) const; };
OECS_COMMAND(Award, points);
}
)";

std::ptrdiff_t descriptors() {
    return std::distance(fs::directory_iterator{"/proc/self/fd"}, {});
}

} // namespace

class ScriptsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTypeInAnUnnamedNamespaceMayBeReloadedButNotMergedWithAnotherScripts() {
        const std::string script =
            "#include <oecs/script.hpp>\nnamespace { struct Timer { int left = 5; }; OECS_COMPONENT(Timer, left); }\n";
        Workshop shop;
        shop.save("a.cpp", script);
        shop.save("a.cpp", "\n" + script);
        shop.save("b.cpp", script);
        COMPARE_TEXT(shop.states(), "a.cpp running; b.cpp failed");
        QCOMPARE(shop.status().reloads, 2U);
        const std::string& error = shop.status(1).diagnostics.at(0).message;
        QVERIFY(has(error, "a.cpp:3 and ") && has(error, "b.cpp:2; rename one"));
    }

    void aComponentWithVirtualFunctionsCallsTheCodeOfTheLastSave() {
        const auto script = [](const std::string& step) {
            return counter("", "int count = 0;", "count",
                           "struct Gear { int turns = 0; virtual int step() const { return " + step +
                               "; } };\n"
                               "OECS_COMPONENT(Gear, turns);\n"
                               "struct Crank { void tick(Gear& gear) const { gear.turns += gear.step(); } };\n"
                               "OECS_BEHAVIOUR(Crank);");
        };
        Workshop shop;
        shop.start(script("1"));
        shop.run("add 2 Gear");
        shop.run("add 2 Crank");
        shop.session.tick();
        shop.save("counter.cpp", script("10"));
        shop.session.tick();
        COMPARE_TEXT(shop.value("Gear"), R"({"turns": 11})");
    }

    void aSaveChangesBehaviourKeepsStateAndUnloadsTheOldCode() {
        Workshop shop;
        shop.start(counter("count += 1;"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 1})");
        shop.session.scripts()->wait_until_warm();
        const std::size_t libraries = oecs::Library::count();
        const std::ptrdiff_t open = descriptors();
        for (const char* step : {"10", "100", "1000"}) {
            shop.write("counter.cpp", counter(std::string{"count += "} + step + ';'));
            shop.session.scripts()->wait_until_warm();
            shop.session.tick(); // which swaps it in by itself
        }
        COMPARE_TEXT(shop.value(), R"({"count": 1111})");
        QCOMPARE(shop.status().reloads, 4U);
        QCOMPARE(shop.session.systems().size(), 1U);
        QCOMPARE(oecs::Library::count(), libraries);
        QCOMPARE(descriptors(), open);
    }

    void aBehaviourMayHaveAConstructor() {
        Workshop shop;
        shop.start(counter("count += step;", "Counter() { step = 3; } int count = 0; int step = 0;", "count, step"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 3, "step": 3})");
    }

    void fieldsMigrateByNameWithAReportAndTheHistoryStillOpens() {
        Workshop shop;
        shop.start(counter("count += 1;", "int count = 0; int kept = 7; float gone = 2;", "count, kept, gone"));
        shop.run("set 2 Counter.kept=8");
        shop.run("tick 2");
        shop.save("counter.cpp",
                  counter("count += 0.5;", "bool fresh = true; int kept = 0; double count = 0;", "fresh, kept, count"));
        COMPARE_TEXT(shop.ticked(), R"({"fresh": true, "kept": 8, "count": 2.5})");
        std::string report;
        for (const auto* lines : {&shop.status().changes, &shop.status().warnings}) {
            std::ranges::for_each(*lines, [&](const std::string& line) { report += line + '\n'; });
        }
        QVERIFY2(has(report, "fresh") && has(report, "gone") && has(report, "count"), report.c_str());

        const fs::path file = shop.folder / "run.oecsrec";
        shop.session.export_recording(file, shop.session.history().first(), shop.session.history().last());
        shop.session.go_to_tick(1);
        COMPARE_TEXT(shop.value(), R"({"count": 1, "kept": 8, "gone": 2})");
        const auto reopened = oecs::Session::open({file});
        reopened->go_to_tick(2);
        QCOMPARE(reopened->world()
                     .read(reopened->world().find(2), reopened->world().type_id("Counter"))
                     .field("count")
                     .as_double(),
                 2.0);
    }

    void aCompileErrorLeavesTheOldCodeRunningUntilAGoodSaveOutdatesIt() {
        Workshop shop;
        shop.start(counter("count += 1;"));
        // Once from a cold start or not, and once with the includes precompiled.
        for (int round = 0; round < 2; ++round) {
            shop.save("counter.cpp", counter("cuont += 2;"));
            COMPARE_TEXT(shop.states(), "counter.cpp failed");
            COMPARE_TEXT(shop.problems(), "counter.cpp:5");
            shop.session.scripts()->wait_until_warm();
        }
        const oecs::Diagnostic error = shop.status().diagnostics.at(0);
        QVERIFY2(has(error.message, "cuont") && has(error.details, "cuont += 2;") && !has(error.details, "/proc"),
                 error.details.c_str());
        QCOMPARE(error.column, 1);
        COMPARE_TEXT(shop.ticked(), R"({"count": 1})");

        shop.save("counter.cpp", counter("count += 2;", "int count = 0; int unlisted = 0;"));
        QVERIFY2(shop.problems().starts_with("counter.cpp:8"), shop.problems().c_str());
        shop.save("counter.cpp", counter("int elsewhere(); count += elsewhere();"));
        QVERIFY2(has(shop.status().diagnostics.at(0).message, "elsewhere"),
                 shop.status().diagnostics.at(0).message.c_str());

        shop.save("counter.cpp", counter("count += 2;"));
        COMPARE_TEXT(shop.problems(), "");
        COMPARE_TEXT(shop.ticked(), R"({"count": 3})");
    }

    void savingByRenameOrInABurstEndsWithTheLastText() {
        Workshop shop;
        shop.start(counter("count += 1;"));
        shop.write(".counter.cpp.tmp", counter("count += 10;"));
        fs::rename(shop.folder / ".counter.cpp.tmp", shop.folder / "counter.cpp");
        shop.settle();
        COMPARE_TEXT(shop.ticked(), R"({"count": 10})");

        fs::rename(shop.folder / "counter.cpp", shop.folder / "counter.cpp~");
        shop.write(".#counter.cpp", "not code");
        shop.save("counter.cpp", counter("count += 100;"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 110})");

        for (int step = 0; step <= 50; ++step) {
            shop.write("counter.cpp", step % 7 == 3 ? "" : counter("count += " + std::to_string(step * 20) + ';'));
        }
        shop.settle();
        COMPARE_TEXT(shop.ticked(), R"({"count": 1110})");
        COMPARE_TEXT(shop.states(), "counter.cpp running");
        COMPARE_TEXT(shop.problems(), "");
    }

    void aDeletedScriptStopsAndItsValuesWaitForItsReturn() {
        Workshop shop;
        shop.start(counter("count += 1;"));
        shop.session.tick();
        fs::remove_all(shop.folder);
        shop.settle();
        COMPARE_TEXT(shop.states(), "");
        QCOMPARE(shop.session.systems().size(), 0U);
        COMPARE_TEXT(shop.ticked(), R"({"count": 1})");

        fs::create_directory(shop.folder);
        shop.save("other name.cpp", counter("count += 2;"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 3})");
        fs::rename(shop.folder / "other name.cpp", shop.folder / "third.cpp");
        shop.settle();
        COMPARE_TEXT(shop.states(), "third.cpp running");
        COMPARE_TEXT(shop.ticked(), R"({"count": 5})");
    }

    void scriptsThatShareAHeaderChangeTogetherOrNotAtAll() {
        Workshop shop;
        const auto header = [](const std::string& members, const std::string& listed) {
            return "#pragma once\n#include <oecs/script.hpp>\nstruct Pot { " + members + " };\nOECS_COMPONENT(Pot, " +
                   listed + ");\n";
        };
        const auto script = [](const std::string& name, const std::string& body) {
            return "#include \"../pot.hpp\"\nstruct " + name + " { void tick(Pot& pot) const { " + body +
                   " } };\nOECS_BEHAVIOUR(" + name + ");\n";
        };
        shop.write("../pot.hpp", header("int a = 0, b = 0;", "a, b"));
        shop.write("a.cpp", script("A", "++pot.a;"));
        shop.save("b.cpp", script("B", "pot.b += 2;"));
        for (const char* line : {"create", "add 2 Pot", "add 2 A", "add 2 B", "tick"}) {
            shop.run(line);
        }
        shop.session.scripts()->wait_until_warm();
        shop.save("../pot.hpp", header("long b = 0, a = 0;", "b, a"));
        shop.session.tick();
        COMPARE_TEXT(shop.value("Pot"), R"({"b": 4, "a": 2})");

        shop.save("../pot.hpp", header("long c = 0, a = 0;", "c, a"));
        COMPARE_TEXT(shop.states(), "a.cpp failed; b.cpp failed");
        shop.session.tick();
        COMPARE_TEXT(shop.value("Pot"), R"({"b": 6, "a": 3})");
        shop.save("b.cpp", script("B", "pot.c += 5;"));
        COMPARE_TEXT(shop.states(), "a.cpp running; b.cpp running");
        shop.session.tick();
        COMPARE_TEXT(shop.value("Pot"), R"({"c": 5, "a": 4})");

        shop.save("../pot.hpp", header("lnog c = 0, a = 0;", "c, a"));
        QVERIFY2(shop.problems().starts_with("../pot.hpp:3"), shop.problems().c_str());
    }

    void aScriptHasSingletonsLookupsEventsDeferredEditsAndItsGamesCommands() {
        Workshop shop;
        shop.session.world().set_singleton(game::Score{1});
        shop.session.world().register_type(oecs::type_of<game::Award>());
        shop.write("game.hpp", game_header);
        shop.start(R"(#include "game.hpp"
struct Texture;
struct Spark { oecs::float3 at; oecs::FixedString64 label; oecs::AssetRef<Texture> look; };
OECS_COMPONENT(Spark, at, label, look);
struct Ping { int size = 0; };
OECS_EVENT(Ping, size);
struct Counter {
    int heard = 0;
    void tick(oecs::Singleton<const game::Score> score, oecs::EditBuffer& edits, oecs::Commands commands,
              oecs::Events<Ping> pings, oecs::Emitter<Ping> emitter, oecs::Lookup<game::Score> scores) {
        oecs::TempList<int> sizes;
        for (const Ping ping : pings) { sizes.push_back(ping.size); }
        heard = sizes.empty() ? 0 : sizes.back() + scores.read(oecs::Entity::singleton).points;
        emitter.emit({100});
        commands.enqueue(game::Award{score->points});
        edits.add(edits.create(), Spark{oecs::float3{1, 2, 3} * 2, "hot", oecs::AssetRef<Texture>{"spark.png"}});
    }
};
OECS_BEHAVIOUR(Counter, heard);
)");
        shop.run("tick 2");
        COMPARE_TEXT(shop.value(), R"({"heard": 102})");
        COMPARE_TEXT(shop.value("Spark", 4),
                     R"({"at": {"x": 2, "y": 4, "z": 6}, "label": "hot", "look": "spark.png"})");
        shop.run("Award points=10");
        shop.run("drain");
        QCOMPARE(shop.session.world().read_singleton<game::Score>().points, 14);
        QCOMPARE(shop.session.problems().size(), 0U);

        std::string changed = game_header;
        shop.save("game.hpp", changed.replace(changed.find("int points"), 3, "long"));
        COMPARE_TEXT(shop.states(), "counter.cpp failed");
        QVERIFY2(has(shop.status().diagnostics.at(0).message, "Score"),
                 shop.status().diagnostics.at(0).message.c_str());
    }

    void newCodeWaitsForTheEndOfTheTick() {
        Workshop shop;
        shop.session.systems().add("first", oecs::Phase::PreUpdate, [] {});
        shop.start(counter("count += 1;"));
        shop.session.step();
        shop.save("counter.cpp", counter("count += 10;"));
        COMPARE_TEXT(shop.states(), "counter.cpp waiting");
        COMPARE_TEXT(shop.ticked(), R"({"count": 1})");
        COMPARE_TEXT(shop.ticked(), R"({"count": 11})");
    }

    void aCrashIsTracedToItsLineAndTheNextGoodSaveEnablesTheSystem_data() {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("throw") << R"(throw oecs::Error{"no"};)"
                               << "no";
        QTest::newRow("null") << "int* nothing = nullptr; count = *nothing;"
                              << "null pointer access";
        QTest::newRow("zero") << "count = 7 / zero;"
                              << "integer division by zero";
        QTest::newRow("overflow") << "count = deeper(count);"
                                  << "stack overflow";
        QTest::newRow("loop") << "while (zero == 0) {}"
                              << "endless loop";
    }
    void aCrashIsTracedToItsLineAndTheNextGoodSaveEnablesTheSystem() {
        QFETCH(QString, fault);
        QFETCH(QString, message);
        Workshop shop;
        shop.session.fault_barrier()->set_loop_limit(std::chrono::milliseconds{message == "endless loop" ? 50 : 0});
        shop.start(
            counter("static_cast<volatile int&>(count) = count + 1; if (count == 2) { " + fault.toStdString() + " }",
                    "int count = 0, zero = 0;", "count, zero", "int deeper(int n) { return deeper(n + 1) ^ n; }"));
        shop.run("tick 3");
        shop.settle();
        COMPARE_TEXT(shop.states(), "counter.cpp faulted");
        COMPARE_TEXT(shop.value(), R"({"count": 2, "zero": 0})");
        shop.save("counter.cpp", counter("count = 50;"));
        const oecs::Problem problem = *shop.session.problems().begin();
        QVERIFY2(problem.message.starts_with(message.toStdString()), problem.message.c_str());
        QVERIFY2(has(problem.stack, message == "stack overflow" ? "counter.cpp:2" : "counter.cpp:5"),
                 problem.stack.c_str());
        COMPARE_TEXT(shop.states(), "counter.cpp running");
        COMPARE_TEXT(shop.ticked(), R"({"count": 50})");
        shop.session.go_to(*problem.step);
        COMPARE_TEXT(shop.value(), R"({"count": 1, "zero": 0})");
    }

    void aFaultThatTheOptimiserCouldMoveKeepsAPlaceInTheScript() {
        Workshop shop;
        shop.session.fault_barrier()->set_loop_limit(std::chrono::milliseconds{50});
        const auto last_stack = [&] {
            shop.session.tick();
            return std::prev(shop.session.problems().end())->stack;
        };
        shop.start(counter("int* nothing = nullptr; *nothing = 3;"));
        COMPARE_TEXT(last_stack(), "at Counter::tick() (" + shop.folder.string() + "/counter.cpp:5)");
        shop.save("counter.cpp", counter("while (true) {}"));
        COMPARE_TEXT(last_stack(), "at Counter::tick() (" + shop.folder.string() + "/counter.cpp:4)");
    }

    void rewindingSavingAFixAndReplayingShowsTheDifference() {
        Workshop shop;
        const std::string members = "int count = 0; int step = 1;";
        shop.start(counter("count -= step;", members, "count, step"));
        for (const char* line : {"tick 2", "set 2 Counter.step=10", "tick 2"}) {
            shop.run(line);
        }
        COMPARE_TEXT(shop.value(), R"({"count": -22, "step": 10})");

        shop.session.go_to_tick(1);
        shop.save("counter.cpp", counter("count += step;", "bool fixed = true;" + members, "fixed, count, step"));
        QVERIFY(shop.session.in_past() && shop.session.world().tick() == 1);
        shop.session.replay_from_here();
        QCOMPARE(shop.session.world().tick(), 4U);
        COMPARE_TEXT(shop.value(), R"({"fixed": true, "count": 20, "step": 10})");

        const oecs::History& old = shop.session.timeline().branches().at(0).history;
        oecs::World before;
        oecs::load_from_bytes(before, old.snapshot(old.last()));
        const auto differences = diff(before, shop.session.world(), {.across_versions = true});
        QCOMPARE(differences.size(), 1U);
        COMPARE_TEXT(to_string(differences.front()), "2:v1 Counter.count: -22 -> 20");
    }

    void anAgentSwapsScriptsInAndAnAttachedSessionSeesHowTheyFare() {
        using namespace std::chrono_literals;
        const QTemporaryDir root;
        qputenv("OECS_SOCKET_DIR", root.filePath("sockets").toUtf8());
        const fs::path file = fs::canonical(root.path().toStdString()) / "counter.cpp";
        std::ofstream{file} << counter("count = 1;");
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Agent agent{world, systems, "counting"};
        agent.watch_scripts(file.parent_path()).wait();
        agent.poll();
        world.create({world.type_id("Counter")});
        const std::jthread game{[&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(5ms)) {
                agent.poll();
                systems.run_logical();
            }
        }};
        const auto session = oecs::attach("counting", {.patience = 120s});
        const auto comes_to = [&](ScriptState state, const std::string& value) {
            const oecs::World& mirror = session->world();
            for (const auto end = std::chrono::steady_clock::now() + 120s; std::chrono::steady_clock::now() < end;) {
                session->attachment()->wait(10ms);
                session->poll_scripts();
                if (!session->script_statuses().empty() && session->script_statuses().front().state == state &&
                    oecs::to_json(mirror.read(mirror.find(2), mirror.type_id("Counter"))) == value) {
                    return true;
                }
            }
            return false;
        };
        QVERIFY(comes_to(ScriptState::Running, R"({"count": 1})"));
        std::ofstream{file} << counter("oops");
        QVERIFY(comes_to(ScriptState::Failed, R"({"count": 1})"));
        const oecs::Problem& problem = *session->problems().begin();
        QVERIFY(problem.file == file && problem.line == 5 && !problem.is_outdated);
        std::ofstream{file} << counter("more = 2;", "int more = 0, count = 0;", "more, count");
        QVERIFY(comes_to(ScriptState::Running, R"({"more": 2, "count": 1})"));
        QVERIFY(problem.is_outdated);

        // The line of a write is found in code that a save has brought in, too.
        session->attachment()->set_paused(true);
        oecs::Console{*session}.run("set 2 Counter.more=0");
        session->breakpoints().add("change 2 Counter.more");
        session->tick();
        QVERIFY(session->stopping_hit() != nullptr);
        const std::string message = session->stopping_hit()->message;
        QVERIFY2(message.ends_with(", at counter.cpp:5") || has(message, "watchpoint"), message.c_str());
    }

    void withNobodyAttachedAnAgentGuardsItsScriptsAndNothingElse() {
        const QTemporaryDir root;
        qputenv("OECS_SOCKET_DIR", root.filePath("sockets").toUtf8());
        std::ofstream{root.filePath("counter.cpp").toStdString()} << counter("int* nothing = nullptr; *nothing = 3;");
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Agent agent{world, systems, "counting"};
        oecs::Scripts& scripts = agent.watch_scripts(root.path().toStdString());
        scripts.set_checks_enabled(false);
        scripts.wait();
        agent.poll();
        world.create({world.type_id("Counter")});
        systems.add("own", [] { throw oecs::Error{"the game's own"}; });
        COMPARE_ERROR(systems.run_logical(), "the game's own");
        agent.poll();
        QVERIFY(systems.is_enabled("own"));
        QCOMPARE(systems.errors().size(), 1U);
        COMPARE_TEXT(systems.errors().back().message, "null pointer access");
        QCOMPARE(scripts.statuses().front().state, ScriptState::Faulted);
    }

    void statusesTravelAsMessagePack() {
        const std::vector<oecs::ScriptStatus> sent{{.file = "/a/\xFF.cpp",
                                                    .state = ScriptState::Faulted,
                                                    .diagnostics = {{"/b.hpp", 3, 4, true, "what", "more"}},
                                                    .verdict = 5,
                                                    .fault = "bang",
                                                    .reloads = 6,
                                                    .reloaded_at = std::chrono::system_clock::from_time_t(1'000'000),
                                                    .reload_seconds = 1,
                                                    .compile_seconds = 2,
                                                    .swap_seconds = 3,
                                                    .changes = {"x"},
                                                    .warnings = {"y"}}};
        const std::string bytes = oecs::detail::pack_statuses(sent);
        QVERIFY(oecs::detail::unpack_statuses(bytes) == sent);
        QVERIFY_THROWS_EXCEPTION(oecs::Error, (void)oecs::detail::unpack_statuses(bytes.substr(0, bytes.size() - 1)));
    }
};

QTEST_APPLESS_MAIN(ScriptsTest)
#include "scripts_test.moc"
