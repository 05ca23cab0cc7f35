// How scripts are compiled and checked. What their code then does to a world is in scripts_test.cpp.

#include "workshop.hpp"

#include <oecs/host/scripts/detail/compiler_text.hpp>
#include <oecs/host/scripts/gameplay_checks.hpp>
#include <oecs/systems/system_group.hpp>

#include <QCryptographicHash>
#include <QFile>
#include <QScopeGuard>
#include <QStandardPaths>

#include <cmath>

#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fs = std::filesystem;
using oecs::ScriptState;
using workshop::counter;
using workshop::has;
using workshop::Workshop;

/// Takes the place of the C library's, so that the system has no watch left for a folder called `unwatchable`.
int inotify_add_watch(int events, const char* folder, std::uint32_t mask) noexcept {
    errno = ENOSPC;
    return std::string_view{folder}.ends_with("/unwatchable")
               ? -1
               : static_cast<int>(syscall(SYS_inotify_add_watch, events, folder, mask));
}

namespace {

std::map<fs::path, std::string> sums_of(const std::vector<fs::path>& files) {
    std::map<fs::path, std::string> sums;
    for (const fs::path& file : files) {
        QFile in{file};
        QCryptographicHash sum{QCryptographicHash::Sha256};
        sums[file] = in.open(QIODevice::ReadOnly) && sum.addData(&in) ? sum.result().toHex().toStdString() : "";
    }
    return sums;
}

} // namespace

namespace built {
struct Drift {
    void tick() {}
};
OECS_BEHAVIOUR(Drift);
} // namespace built

class ScriptBuildingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aScriptIsTriedAgainWhenItsMissingHeaderIsWritten() {
        Workshop shop;
        shop.save("counter.cpp", counter("count += step;", "int count = 0;", "count", "#include \"step.hpp\""));
        COMPARE_TEXT(shop.problems(), "counter.cpp:2");
        shop.save("step.hpp", "constexpr int step = 4;\n");
        COMPARE_TEXT(shop.states(), "counter.cpp running");
    }

    void theStandardLibraryWorksWithAndWithoutThePrecompiledHeader() {
        Workshop shop;
        const auto script = [](const std::string& values) {
            return counter("const std::vector<int> all{" + values + "}; count = all.at(1);", "int count = 0;", "count",
                           "#include <vector>");
        };
        shop.start(script("1, 2"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 2})");
        shop.session.scripts()->wait_until_warm();
        shop.save("counter.cpp", script("3, 4"));
        COMPARE_TEXT(shop.ticked(), R"({"count": 4})");
    }

    void aPrecompiledHeaderMeansWhatItWouldInTheScript_data() {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("in_script");
        const QString step = "struct Step { int size = 4; };\nOECS_STRUCT(Step, size);\n";
        const QString scale = "inline int scale() { return 10; }\n";
        QTest::newRow("a described type") << step + scale << "";
        QTest::newRow("a function that is not inline") << step + "int scale() { return 10; }\n"
                                                       << "";
        QTest::newRow("an unnamed namespace") << "namespace {\n" + step + "}\n" + scale << "";
        QTest::newRow("a template that the script completes")
            << step + "struct Late;\ntemplate <class T> int scale_of() { return T::scale; }\ninline int scale() { "
                      "return scale_of<Late>(); }\n"
            << "struct Late { static constexpr int scale = 10; };";
    }
    void aPrecompiledHeaderMeansWhatItWouldInTheScript() {
        QFETCH(QString, header);
        QFETCH(QString, in_script);
        Workshop shop;
        const auto script = [&](int version) {
            return counter("count = step.size * scale() + " + std::to_string(version) + ';',
                           "int count = 0; Step step;", "count, step",
                           "#include \"step.hpp\"\n" + in_script.toStdString());
        };
        shop.write("step.hpp", header.toStdString() + "struct Spare { int n = 7; };\nOECS_COMPONENT(Spare, n);\n");
        shop.start(script(0));
        shop.run("add 2 Spare");
        for (int version = 1; version < 3; ++version) {
            shop.session.scripts()->wait_until_warm();
            shop.save("counter.cpp", script(version));
            COMPARE_TEXT(shop.problems(), "");
            COMPARE_TEXT(shop.ticked(), R"({"count": 4)" + std::to_string(version) + R"(, "step": {"size": 4}})");
            COMPARE_TEXT(shop.value("Spare"), R"({"n": 7})");
        }
    }

    void scriptHppBringsInNoStandardContainer() {
        Workshop shop;
        shop.save(
            "counter.cpp",
            counter("#if defined(_GLIBCXX_VECTOR) || defined(_GLIBCXX_STRING) || defined(_GLIBCXX_TYPE_TRAITS) || "
                    "defined(_NEW) || defined(_GLIBCXX_CMATH)\n#error heavy\n#endif"));
        COMPARE_TEXT(shop.states(), "counter.cpp running");
    }

    void findingsOfTheChecksFollowASaveAndDoNotKeepItsCodeOut() {
        if (const std::string lack = oecs::detail::why_lint_cannot_run(); !lack.empty()) {
            QSKIP(lack.c_str());
        }
        Workshop shop;
        shop.session.scripts()->set_checks_enabled(true);
        shop.start(counter("delete new int; count += 1;"));
        COMPARE_TEXT(shop.problems(), "");
        COMPARE_TEXT(shop.ticked(), R"({"count": 1})");
        shop.session.scripts()->wait_for_checks();
        shop.session.poll_scripts();
        COMPARE_TEXT(shop.problems(), "counter.cpp:5");
        QVERIFY(shop.session.problems().begin()->message.ends_with("[oecs-ENG0001]"));
        COMPARE_TEXT(shop.states(), "counter.cpp running");
        shop.save("counter.cpp", counter("count += 1;"));
        COMPARE_TEXT(shop.problems(), "");
    }

    void withoutACompilerBuiltInScriptsAreLeftAloneAndASaveSaysWhatIsMissing() {
        const QTemporaryDir root;
        const fs::path file = fs::canonical(root.path().toStdString()) / "counter.cpp";
        std::ofstream{file} << counter("");
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Scripts scripts{systems,
                              {.folder = file.parent_path(),
                               .compiler = file.parent_path() / "no-compiler",
                               .built_in = {{file, {sums_of({file})}}}}};
        scripts.wait_until_warm();
        QVERIFY(!scripts.poll() && scripts.statuses().at(0).state == ScriptState::BuiltIn);
        std::ofstream{file} << counter("++count;");
        scripts.wait();
        QVERIFY(!scripts.poll() && scripts.statuses().at(0).state == ScriptState::Failed);
        QVERIFY(has(scripts.statuses().at(0).diagnostics.at(0).message, "there is no compiler for scripts"));
        COMPARE_ERROR((oecs::Scripts{systems, {.folder = file}}),
                      "scripts in " + file.string() + ": it is not a folder");
    }

    void contentsAndNotTimesDecideWhetherABuiltInScriptIsCompiled_data() {
        QTest::addColumn<QString>("added");
        QTest::addColumn<ScriptState>("state");
        QTest::newRow("counter.cpp") << "// more\n" << ScriptState::Running;
        QTest::newRow("step.hpp") << "// more\n" << ScriptState::Running;
        QTest::newRow("./step.hpp") << "" << ScriptState::BuiltIn;
    }

    void contentsAndNotTimesDecideWhetherABuiltInScriptIsCompiled() {
        QFETCH(const QString, added);
        QFETCH(const ScriptState, state);
        const QTemporaryDir root;
        const fs::path folder = fs::canonical(root.path().toStdString());
        const fs::path script = folder / "counter.cpp";
        std::ofstream{script} << counter("count += step;", "int count = 0;", "count", "#include \"step.hpp\"");
        std::ofstream{folder / "step.hpp"} << "constexpr int step = 2;\n";
        const oecs::ScriptOptions options{.folder = folder,
                                          .built_in = {{script, {sums_of({script, folder / "step.hpp"})}}}};
        const fs::path touched = folder / QTest::currentDataTag();
        std::ofstream{touched, std::ios::app} << added.toStdString();
        fs::last_write_time(touched, fs::last_write_time(touched) - std::chrono::hours{added.isEmpty() ? 0 : 1});
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Scripts scripts{systems, options};
        scripts.wait();
        scripts.poll();
        QCOMPARE(scripts.statuses().at(0).state, state);
    }

    void aBuiltInBehaviourStopsWhenItsScriptNoLongerHasIt_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("deleted") << "";
        QTest::newRow("replaced") << support::shown(counter(""));
    }

    void aBuiltInBehaviourStopsWhenItsScriptNoLongerHasIt() {
        QFETCH(const QString, text);
        const QTemporaryDir root;
        const fs::path file = fs::canonical(root.path().toStdString()) / "drift.cpp";
        if (!text.isEmpty()) {
            std::ofstream{file} << text.toStdString();
        }
        oecs::World world;
        oecs::SystemGroup systems{world};
        systems.add<built::Drift>();
        oecs::Scripts scripts{systems, {.folder = file.parent_path(), .built_in = {{file, {.behaviours = {"Drift"}}}}}};
        scripts.wait();
        QVERIFY(scripts.poll());
        QVERIFY(!systems.contains("Drift"));
        QCOMPARE(systems.contains("Counter"), !text.isEmpty());
    }

    void aFolderThatCannotBeWatchedIsReportedAndItsSavesStillArrive() {
        Workshop shop;
        fs::create_directory(shop.folder / "unwatchable");
        shop.write("unwatchable/step.hpp", "constexpr int step = 4;\n");
        shop.start(counter("count = step;", "int count = 0;", "count", "#include \"unwatchable/step.hpp\""));
        const oecs::Diagnostic warning = shop.status().diagnostics.at(0);
        QVERIFY2(warning.is_warning && has(warning.message, "unwatchable are noticed seconds late"),
                 warning.message.c_str());
        COMPARE_TEXT(shop.problems(), "counter.cpp:0");
        shop.write("unwatchable/step.hpp", "constexpr int step = 5;\n");
        QTRY_VERIFY_WITH_TIMEOUT(shop.ticked() == R"({"count": 5})", 120'000);
    }

    void aScriptHasTheFunctionsOfTheCLibraryThatItsGameHas() {
        Workshop shop;
        shop.start(counter("char* path = realpath(\".\", nullptr); found = path != nullptr; free(path);"
                           "negative = __builtin_signbit(__builtin_log(count - 1.0)) != 0;",
                           "int count = 0; bool found = false, negative = false;", "count, found, negative",
                           "#include <stdlib.h>"));
        const volatile double below_zero = -1;
        COMPARE_TEXT(shop.ticked(), std::string{R"({"count": 0, "found": true, "negative": )"} +
                                        (std::signbit(std::log(below_zero)) ? "true}" : "false}"));
    }

    void noHeaderComesFromTheWorkingFolder() {
        const QTemporaryDir root;
        const fs::path folder = root.path().toStdString();
        std::ofstream{folder / "counter.cpp"} << counter("");
        fs::create_directory(folder / "working");
        std::ofstream{folder / "working/climits"} << "#error this is not the standard header\n";
        const auto go_back = qScopeGuard([before = fs::current_path()] { fs::current_path(before); });
        fs::current_path(folder / "working");
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Scripts scripts{systems, {.folder = folder, .flags = {"-include", "climits"}}};
        scripts.wait();
        scripts.poll();
        QCOMPARE(scripts.statuses().at(0).state, ScriptState::Running);
    }

    void aGameThatIsBuiltForCoverageOrAProfileLoadsItsScripts_data() {
        QTest::addColumn<QString>("compiler");
        QTest::addColumn<QString>("flags");
        for (const char* flags : {"--coverage", "-coverage", "-fprofile-arcs -ftest-coverage", "-fprofile-generate"}) {
            QTest::newRow(flags) << "g++" << flags;
        }
        QTest::newRow("Clang's") << "clang++-16"
                                 << "-fprofile-instr-generate -fcoverage-mapping";
    }

    void aGameThatIsBuiltForCoverageOrAProfileLoadsItsScripts() {
        QFETCH(const QString, compiler);
        QFETCH(const QString, flags);
        if (QStandardPaths::findExecutable(compiler).isEmpty()) {
            QSKIP("this compiler is not installed");
        }
        const QTemporaryDir root;
        oecs::ScriptOptions options{
            .folder = root.path().toStdString(), .compiler = compiler.toStdString(), .flags = {"-DSTEP=3"}};
        for (const QString& flag : flags.split(' ')) {
            options.flags.push_back(flag.toStdString());
        }
        std::ofstream{options.folder / "counter.cpp"} << counter("count += STEP;");
        oecs::World world;
        oecs::SystemGroup systems{world};
        oecs::Scripts scripts{systems, options};
        scripts.wait();
        scripts.poll();
        const auto& problems = scripts.statuses().at(0).diagnostics;
        COMPARE_TEXT(problems.empty() ? "" : problems.front().message, "");
        const oecs::Entity entity = world.create({world.type_id("Counter")});
        systems.run_logical();
        QCOMPARE(world.read(entity, world.type_id("Counter")).field("count").as_int(), 3);
    }

    void onlyTheLeadingIncludesArePrecompiled() {
        const auto split =
            oecs::detail::split_script("/a \"b\".cpp", "\xEF\xBB\xBF/* one\n two */\n#define A 1\r\n// three\n"
                                                       "#include <x>\n#define B\n#if B\n#include <y>\n#endif");
        COMPARE_TEXT(split.preamble, "#define A 1\n#include <x>\n");
        COMPARE_TEXT(split.body, "#line 6 \"/a \\\"b\\\".cpp\"\n#define B\n#if B\n#include <y>\n#endif\n");
        COMPARE_TEXT(oecs::detail::split_script("a", "/*\n#include <x>\n*/ int i;\n#include <y>\n").preamble, "");
    }

    void theOptionsBesideAProgramAreReadAsCMakeWroteThem() {
        const Workshop shop;
        shop.write("game", "");
        shop.write("game.scripts", "compiler my c++\nfolder /a b\nflag -DX=\"1 2\"\nflag \nlater key\n"
                                   "flag SHELL:-include \"my config.h\"\nheader <vector>\nheader own.h\n"
                                   "script /a b/c/../one.cpp\nbehaviour One\nsum 1f /a b/one.hpp\n");
        const oecs::ScriptOptions options = oecs::script_options_of(shop.folder / "game");
        QVERIFY(options.compiler == "my c++" && options.folder == "/a b");
        QCOMPARE(options.flags, (std::vector<std::string>{"-DX=\"1 2\"", "-include", "my config.h", "-include",
                                                          "vector", "-include", "own.h"}));
        QCOMPARE(options.built_in.size(), 1U);
        QCOMPARE(options.built_in.at("/a b/one.cpp").behaviours, std::vector<std::string>{"One"});
        COMPARE_TEXT(options.built_in.at("/a b/one.cpp").sums.at("/a b/one.hpp"), "1f");
        QVERIFY(oecs::script_options_of(shop.folder / "installed").folder.empty());
    }

    void aSaveWakesItsListenerAndAnotherFolderTakesTheOldCodeOut() {
        std::atomic<bool> woken{false};
        Workshop shop;
        shop.session.scripts()->on_news([&] { woken = true; });
        shop.start(counter("++count;"));
        shop.session.scripts()->wait_for_checks();
        COMPARE_TEXT(shop.ticked(), "{\"count\": 1}");
        shop.session.scripts()->on_news({});
        QVERIFY(woken);

        fs::create_directory(shop.folder / "other");
        QVERIFY(shop.session.watch_scripts(shop.folder / "other")->options().folder == shop.folder / "other");
        QVERIFY(shop.session.script_statuses().empty() && shop.session.systems().size() == 0);
        COMPARE_TEXT(shop.ticked(), "{\"count\": 1}");
        QVERIFY(shop.session.watch_scripts() == nullptr);
    }
};

QTEST_GUILESS_MAIN(ScriptBuildingTest)
#include "script_building_test.moc"
