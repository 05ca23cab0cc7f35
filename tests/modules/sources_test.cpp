#include <modules/fixtures.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/oecs.hpp>

#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTest>

class SourcesTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;
    QProcessEnvironment environment_;

    [[nodiscard]] std::filesystem::path at(const QString& name) const { return folder_->filePath(name).toStdString(); }

    /// The exit status, and then all that it wrote.
    [[nodiscard]] QString oecs(const QStringList& arguments) const {
        QProcess process;
        process.setWorkingDirectory(folder_->path());
        process.setProcessEnvironment(environment_);
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(OECS_PROGRAM, arguments);
        const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return QString("%1 %2").arg(exited ? process.exitCode() : -1).arg(process.readAll().trimmed());
    }

private Q_SLOTS:
    void init() {
        folder_.emplace(QDir::tempPath() + "/vergers d'été XXXXXX");
        environment_ = QProcessEnvironment::systemEnvironment();
        environment_.insert("HOME", folder_->filePath("home"));
        environment_.remove("OECS_GAME_PATH");
        fixtures::install("orchard_1", at("liborchard.so"));
        QCOMPARE(oecs({"run", "liborchard.so", "--seed", "5", "-e", "tick 2", "--save", "two.oecs", "--record",
                       "two.oecsrec"}),
                 "0 ");
    }

    void aModuleIsASourceForEverySubcommandThatTakesOne() {
        QCOMPARE(oecs({"run", "liborchard.so", "--game", "orchard", "-e", "tick", "-e", "expect 1 Tree.height == 2"}),
                 "0 ");
        QVERIFY(oecs({"dump", "./liborchard.so"}).contains("\"orchard::Tree\""));
        QVERIFY(oecs({"explain", "liborchard.so", "3", "Shades -> 2"}).startsWith("0 "));
        QCOMPARE(oecs({"run", "liborchard.so", "--game", "meadow"}),
                 "2 oecs: load liborchard.so: its game is \"orchard\", not \"meadow\"");
    }

    void aTableFillsTheComponentsOfAModule() {
        fixtures::write(at("trees.csv"), "Tree.height\n12\n");
        QVERIFY(oecs({"import", "trees.csv", "--game", "liborchard.so", "-o", "trees.oecs"}).startsWith("0 "));
        QCOMPARE(oecs({"run", "trees.oecs", "-e", "expect 1 orchard::Tree.height == 12"}), "0 ");
    }

    void aFileGoesOnWithTheModuleThatIsNamed() {
        QCOMPARE(oecs({"run", "two.oecs", "--game", "liborchard.so", "-e", "tick", "-e", "expect 1 Tree.height == 8"}),
                 "0 ");
        QCOMPARE(oecs({"replay", "two.oecsrec", "--game", "liborchard.so"}), "0 no difference up to tick 2");
        fixtures::install("orchard_2", at("liborchard.so"));
        const QString replayed = oecs({"replay", "two.oecsrec", "--game", "liborchard.so"});
        QVERIFY2(replayed.startsWith("1 ") && replayed.contains("Tree.height"), qPrintable(replayed));
        QVERIFY(oecs({"run", "two.oecs", "--game", OECS_BUILT_IN_GAME}).contains("is of the game \"orchard\", not of"));
    }

    void aFileResumesWithAnInstalledGame() {
        fixtures::install("orchard_1", at("home/.local/lib/oecs/games/liborchard.so"));
        QVERIFY(oecs({"games"}).contains("\norchard "));
        QCOMPARE(oecs({"run", "orchard", "-e", "expect 2 Tree"}), "0 ");
        QCOMPARE(oecs({"run", "orchad"}), "2 oecs: there is no game or file \"orchad\"; did you mean \"orchard\"?");
        QCOMPARE(oecs({"run", "two.oecs", "-e", "tick", "-e", "expect 1 Tree.height == 8"}), "0 ");
        QCOMPARE(oecs({"replay", "two.oecsrec"}), "0 no difference up to tick 2");

        fixtures::install("orchard_2", at("newer/orchard.so"));
        environment_.insert("OECS_GAME_PATH", "/nowhere:" + folder_->filePath("newer"));
        QVERIFY(oecs({"run", "two.oecs", "-e", "tick", "-e", "expect 1 Tree.height == 107"}).startsWith("0 "));

        fixtures::write(at("newer/orchard.so"), "");
        QVERIFY(oecs({"games"}).contains("warning: load " + folder_->filePath("newer/orchard.so")));
        QVERIFY(oecs({"dump", "two.oecs"}).startsWith("0 "));
        QVERIFY(oecs({"run", "two.oecs", "-e", "tick"}).contains("it is cut short"));
    }

    void aFileNeverLeadsToCodeThatIsNotInstalled() {
        environment_.insert("OECS_GAME_PATH", ".::" + folder_->filePath("games"));
        std::filesystem::create_directories(at("games/lib"));
        for (const std::string& name :
             {std::string{"orchard"}, std::string{"liborchard.so"}, std::string{"../liborchard"},
              std::string{"/../../liborchard"}, at("liborchard.so").string(), at("liborchard").string()}) {
            oecs::World world;
            world.set_game(name);
            oecs::save(world, at("named.oecs"));
            const QString outcome = oecs({"run", "named.oecs", "-e", "tick"});
            QVERIFY2(outcome.endsWith("is not in this program; name its module with --game"), qPrintable(outcome));
        }
        fixtures::install("orchard_1", at("posing.oecs"));
        QCOMPARE(oecs({"dump", "posing.oecs"}),
                 "2 oecs: load posing.oecs: it is a program or a library, and a game module's name ends in .so");
    }

    void anExceptionOfAModulesOwnTypeIsReportedByEverySubcommand() {
        fixtures::install("fair_1", at("libfair.so"));
        fixtures::write(at("purses.csv"), "Purse.coins\n12\n");
        QCOMPARE(oecs({"run", "libfair.so", "--game", "darts", "--record", "darts.oecsrec"}), "0 ");
        environment_.insert("FAIR", "add_systems:throw");
        const QString refusal = "2 oecs: the game \"darts\" failed to start: the fair is closed";
        QCOMPARE(oecs({"dump", "darts.oecsrec", "--game", "libfair.so"}), refusal);
        QCOMPARE(oecs({"replay", "darts.oecsrec", "--game", "libfair.so"}), refusal);
        QCOMPARE(oecs({"import", "purses.csv", "--game", "libfair.so:darts", "-o", "purses.oecs"}), refusal);
    }

    void aReplayThroughCodeThatFailsReportsItAsARunDoes_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("tick:crash") << "null pointer access";
        QTest::newRow("tick:spin") << "endless loop";
    }
    void aReplayThroughCodeThatFailsReportsItAsARunDoes() {
        QFETCH(const QString, cause);
        fixtures::install("fair_1", at("libfair.so"));
        QCOMPARE(oecs({"run", "libfair.so", "--game", "darts", "-e", "tick 2", "--record", "good.oecsrec"}), "0 ");
        environment_.insert("FAIR", QTest::currentDataTag());
        environment_.insert("OECS_LOOP_LIMIT", cause == "endless loop" ? "0.05" : "0");
        const QString report = "tick 1: system \"Thrower\" failed and is disabled: " + cause;
        const QString run = oecs({"run", "libfair.so", "--game", "darts", "-e", "tick 2", "--record", "bad.oecsrec"});
        QVERIFY2(run.startsWith("1 ") && run.contains(report), qPrintable(run));
        const QString fresh = oecs({"replay", "good.oecsrec", "--game", "libfair.so"});
        QVERIFY2(fresh.startsWith("1 ") && fresh.contains(report) && fresh.contains("fair.cpp:"), qPrintable(fresh));
        QVERIFY(oecs({"replay", "good.oecsrec", "--game", "libfair.so", "--only", "Purse"}).startsWith("1 "));
        const QString known = oecs({"replay", "bad.oecsrec", "--game", "libfair.so"});
        QVERIFY2(known.startsWith("0 ") && known.contains(report), qPrintable(known));
    }

    void aLightRecordingThatDoesNotRepeatNamesTheComponentThatHasChanged() {
        fixtures::install("fair_1", at("libfair.so"));
        QCOMPARE(
            oecs({"run", "libfair.so", "--game", "hoopla", "-e", "tick 3", "--record", "light.oecsrec", "--light"}),
            "0 ");
        fixtures::install("fair_2", at("libfair.so"));
        const QString said = oecs({"dump", "light.oecsrec", "--tick", "1", "--game", "libfair.so"});
        QVERIFY2(said.startsWith("2 ") && said.contains("the description of Purse has changed"), qPrintable(said));
    }

    void aReplayPrintsTheExceptionThatEndedAGame() {
        fixtures::install("fair_1", at("libfair.so"));
        environment_.insert("FAIR", "tick:throw");
        {
            qputenv("FAIR", "tick:throw");
            const auto forget = qScopeGuard([] { qunsetenv("FAIR"); });
            oecs::GameInstance game{oecs::load_game_module(at("libfair.so"), "darts").info, 1};
            const oecs::Recorder recorder{game.world(), {.file = at("ended.oecsrec")}};
            QVERIFY_THROWS_EXCEPTION(std::exception, game.systems().run_logical());
        }
        const QString said = oecs({"replay", "ended.oecsrec", "--game", "libfair.so"});
        QVERIFY2(said.startsWith("0 ") && said.contains("tick 1: system \"Thrower\" failed: the fair is closed\nat "),
                 qPrintable(said));
    }

    void aCrashInAnUpgradeIsARefusalWhereverAFileIsOpened() {
        fixtures::install("fair_1", at("libfair.so"));
        QCOMPARE(oecs({"run", "libfair.so", "--game", "darts", "--save", "old.oecs", "--record", "old.oecsrec"}), "0 ");
        environment_.insert("FAIR_UPGRADES", "yes");
        environment_.insert("FAIR", "upgrade:crash");
        for (const QString line : {"run old.oecs", "dump old.oecsrec", "replay old.oecsrec"}) {
            const QString outcome = oecs(line.split(' ') + QStringList{"--game", "libfair.so"});
            QVERIFY2(outcome.startsWith("2 ") &&
                         outcome.contains("upgrade from save version 0: null pointer access\nat fair::mishap("),
                     qPrintable(outcome));
        }
    }

    // So it is in a program that has oecs::debug only through a library of its own.
    void errorsAreThrownWithTheStandardLibraryInFrontOfOurs() {
        environment_.insert("LD_PRELOAD", "libstdc++.so.6");
        QCOMPARE(oecs({"run", "missing.so"}), "2 oecs: load missing.so: No such file or directory");
    }

    void noLibraryComesFromTheWorkingFolder() {
        for (const char* name : {"libstdc++.so.6", "libm.so.6", "libdw.so.1", "liblz4.so.1", "libtbb.so.12"}) {
            fixtures::write(at(name), "not a library");
        }
        QCOMPARE(oecs({"run", "liborchard.so", "-e", "tick"}), "0 ");
    }

    void aBuiltInGameIsAModuleLikeAnyOther() {
        const QStringList play{"-e", "PlaceMark row=1 column=1", "-e", "tick 3", "--dump"};
        const QString builtIn = oecs(QStringList{"run", "tictactoe"} + play);
        QVERIFY(builtIn.startsWith("0 {"));
        QCOMPARE(oecs(QStringList{"run", OECS_BUILT_IN_GAME} + play), builtIn);
    }

    void whatIsNotAGameIsRefusedWithTheReason() {
        fixtures::install("mover_1", at("script.so"));
        std::filesystem::create_symlink(OECS_OTHER_LIBRARY, at("other.so.6"));
        std::filesystem::create_symlink(OECS_PROGRAM, at("program"));
        QCOMPARE(oecs({"run", "script.so"}),
                 "2 oecs: load script.so: it was built with oecs, but is not a game: it names no class with OECS_GAME");
        QCOMPARE(oecs({"run", "other.so.6"}),
                 "2 oecs: load other.so.6: it is a shared library, but not a game: it was not built with oecs");
        QVERIFY(oecs({"run", "two.oecs", "--game", "program"}).startsWith("2 oecs: load program: it is a program"));
        QCOMPARE(oecs({"run", "missing.so"}), "2 oecs: load missing.so: No such file or directory");
    }
};

QTEST_GUILESS_MAIN(SourcesTest)
#include "sources_test.moc"
