// The command line on recordings: writing, comparing and replaying them.
#include <app/cli_fixture.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/history/recording_file.hpp>

#include <QRegularExpression>

class CliRecordingsTest : public QObject, CliFixture {
    Q_OBJECT

private slots:
    void init() { begin(); }

    void aWrongLineLeavesTheOldRecordingWhole() {
        QCOMPARE(run("blackjack", {"tick"}, {"--record", "bug.oecsrec"}).status, 0);
        const QByteArray old = read("bug.oecsrec");
        for (const char* wrong :
             {"tikc", "tick x", "step dt=-1", "drain 1", "PlaceMark colum=1", "PlaceMark row=x", "set 2 Cel.row=1",
              "set 2 Cell.row=1e99", "add 2 Mark player=Z", "remove 2 Mrak", "destroy", "create 2",
              "break Cell.rwo < 0", "break system nosuch", "goto x", "resume 1", "expect 1 Cell.row ==", "help me"}) {
            VERIFY_REFUSED(run("tictactoe", {"create", "tick", wrong}, {"--record", "bug.oecsrec"}), "line 3");
        }
        for (const char* first : {"destroy 999", "set 2 Mark.player=X", "goto 5"}) {
            VERIFY_REFUSED(run("tictactoe", {first, "tick"}, {"--record", "bug.oecsrec"}), "line 1");
        }
        writeLedger();
        VERIFY_REFUSED(run("ledger.oecs", {"create", "tick"}, {"--record", "bug.oecsrec"}), "cannot tick");
        QCOMPARE(read("bug.oecsrec"), old);
    }

    void aRecordingIsContinuedOrCutAtTheForkInPlace() {
        QCOMPARE(run("tictactoe", {"PlaceMark", "tick 5"}, {"--record", "a.oecsrec"}).status, 0);
        const auto dumpOfTick = [&](const QString& tick) { return oecs({"dump", "a.oecsrec", "--tick", tick}).out; };
        const auto start = dumpOfTick("1") + dumpOfTick("5");
        QVERIFY(start.contains("\"tick\": 1,") && start.contains("\"tick\": 5,"));
        QCOMPARE(run("a.oecsrec", {"tick 2"}, {"--record", "a.oecsrec"}).status, 0);
        QCOMPARE(dumpOfTick("1") + dumpOfTick("5"), start);
        QCOMPARE(run("a.oecsrec", {"goto 5", "PlaceMark row=1", "tick"}, {"--record", "a.oecsrec"}).status, 0);
        QCOMPARE(dumpOfTick("1") + dumpOfTick("5"), start);
        QCOMPARE(oecs({"replay", "a.oecsrec"}).out, "no difference up to tick 6\n");
        QCOMPARE(run("a.oecsrec", {"expect 2 Mark"}).status, 0);
    }

    void aRecordedTickIsTheWorldAsItEnded() {
        const QString autoplay = "set singleton Autoplay.enabled=true";
        const QString seventh = run("blackjack", {autoplay, "tick 7"}, {"--dump"}).out;
        const Outcome whole = run("blackjack", {autoplay, "tick 30"}, {"--record", "a.oecsrec", "--dump"});
        QCOMPARE(oecs({"dump", "a.oecsrec"}).out, whole.out);
        QCOMPARE(oecs({"dump", "a.oecsrec", "--tick", "7"}).out, seventh);
        QCOMPARE(run("blackjack", {autoplay, "tick 30", "goto 7"}, {"--dump"}).out, seventh);
        QCOMPARE(run("a.oecsrec", {"goto 7", "tick 23"}, {"--dump", "--record", "a.oecsrec"}).out, whole.out);
        QCOMPARE(oecs({"dump", "a.oecsrec", "--tick", "7"}).out, seventh);
        VERIFY_REFUSED(oecs({"dump", "a.oecsrec", "--tick", "31"}), "holds ticks 0 to 30");
        VERIFY_REFUSED(oecs({"dump", "a.oecsrec", "--tick", "x"}), "--tick");
        VERIFY_REFUSED(run("a.oecsrec", {}, {"--game", "swarm"}), "not of \"swarm\"");
        VERIFY_REFUSED(run("blackjack", {}, {"--record", "absent/a.oecsrec"}), "absent/a.oecsrec");
    }

    void aKilledRunLeavesARecordingThatOpens() {
        QProcess process;
        process.setWorkingDirectory(folder->path());
        process.start(OECS_PROGRAM, {"run", "blackjack", "-e", "set singleton Autoplay.enabled=true", "-e",
                                     "tick 100000000", "--record", "killed.oecsrec"});
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo{folder->filePath("killed.oecsrec")}.size() > 200'000, 60'000);
        process.kill();
        QVERIFY(process.waitForFinished());
        QCOMPARE(oecs({"dump", "killed.oecsrec", "--tick", "20"}).out,
                 run("blackjack", {"set singleton Autoplay.enabled=true", "tick 20"}, {"--dump"}).out);
        QCOMPARE(run("killed.oecsrec", {"tick 2"}).status, 0);
        QCOMPARE(oecs({"replay", "killed.oecsrec"}).status, 0);
    }

    void infoGivesTheBytesOfATickWhetherOrNotTheRunWasKilled() {
        const QString autoplay = "set singleton Autoplay.enabled=true";
        const auto bytesOfTick = [&](const QString& file) {
            const QString said = oecs({"info", file}).out;
            return QRegularExpression{R"(\na tick +([\d.]+) B\n)"}.match(said).captured(1).toDouble();
        };
        QCOMPARE(run("blackjack", {autoplay, "tick 20000"}, {"--record", "whole.oecsrec"}).status, 0);
        const Outcome info = oecs({"info", "whole.oecsrec"});
        QCOMPARE(info.status, 0);
        QVERIFY2(info.out.startsWith("game       blackjack\nticks      0 to 20000\n"), qPrintable(info.out));
        QVERIFY2(info.out.contains(" 0.00 B     0%  blackjack::Autoplay\n"), qPrintable(info.out));
        const double whole = bytesOfTick("whole.oecsrec");
        const double share = whole * 20000 / static_cast<double>(read("whole.oecsrec").size());
        QVERIFY2(share > 0.9 && share < 1.01, qPrintable(info.out));

        QProcess process;
        process.setWorkingDirectory(folder->path());
        process.start(OECS_PROGRAM,
                      {"run", "blackjack", "-e", autoplay, "-e", "tick 100000000", "--record", "long.oecsrec"});
        // The first 8 MiB are the backlog.
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo{folder->filePath("long.oecsrec")}.size() > 9'000'000, 60'000);
        process.kill();
        QVERIFY(process.waitForFinished());
        const double killed = bytesOfTick("long.oecsrec");
        QVERIFY2(killed > whole * 0.7 && killed < whole * 1.3, qPrintable(QString::number(killed)));
    }

    void aTornRecordingWarnsAndABadOneIsRefused() {
        QCOMPARE(run("tictactoe", {"PlaceMark", "tick 9"}, {"--record", "good.oecsrec"}).status, 0);
        QByteArray bytes = read("good.oecsrec");
        write("torn.oecsrec", bytes.chopped(3));
        const Outcome torn = oecs({"dump", "torn.oecsrec"});
        QVERIFY2(torn.status == 0 && torn.err.startsWith("oecs: torn.oecsrec: warning: "), qPrintable(torn.err));
        // Only the index is lost.
        QCOMPARE(torn.json()["tick"].toInt(), 9);
        const qsizetype inFirstMoment = bytes.indexOf("block") + 200;
        bytes[inFirstMoment] = static_cast<char>(~bytes[inFirstMoment]);
        for (const QByteArray& bad : {bytes, QByteArray{"foreign"}, QByteArray{}}) {
            write("bad.oecsrec", bad);
            VERIFY_REFUSED(oecs({"dump", "bad.oecsrec"}), "bad.oecsrec");
            VERIFY_REFUSED(oecs({"history", "bad.oecsrec", "2"}), "bad.oecsrec");
            VERIFY_REFUSED(oecs({"diff", "good.oecsrec", "bad.oecsrec"}), "bad.oecsrec");
            VERIFY_REFUSED(oecs({"replay", "bad.oecsrec", "--update"}), "bad.oecsrec");
            QVERIFY(read("bad.oecsrec") == bad);
        }
    }

    void aRecordingThatIsCutAnywhereReplaysWithNoDifference() {
        QCOMPARE(run("tictactoe", {"PlaceMark", "tick"}, {"--record", "whole.oecsrec"}).status, 0);
        const oecs::History whole = oecs::open_recording(folder->filePath("whole.oecsrec").toStdString()).history;
        for (oecs::Moment end = 0; end <= whole.last(); ++end) {
            oecs::save_recording(whole, folder->filePath("cut.oecsrec").toStdString(), 0, end);
            const Outcome outcome = oecs({"replay", "cut.oecsrec"});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.out + outcome.err));
        }
    }

    void diffAndHistoryNameWhatChanged() {
        const QStringList play{"tick 2", "set 2 Cell.row=1", "set 2 Cell.column=2", "destroy 2", "create"};
        QCOMPARE(run("tictactoe", play, {"--record", "a.oecsrec", "--save", "a.oecs"}).status, 0);
        QCOMPARE(run("tictactoe", {"tick 2"}, {"--record", "b.oecsrec", "--save", "b.oecs"}).status, 0);
        for (const QString& kind : QStringList{".oecs", ".oecsrec"}) {
            const Outcome same = oecs({"diff", "a" + kind, "a" + kind});
            QVERIFY(same.status == 0 && same.out.isEmpty());
            QCOMPARE(oecs({"diff", "a" + kind, "b" + kind}).status, 1);
        }
        const QString every = oecs({"diff", "a.oecs", "b.oecs"}).out;
        QVERIFY2(every.contains("2:v1") && every.contains("2:v2"), qPrintable(every));
        VERIFY_REFUSED(oecs({"diff", "a.oecs", "b.oecsrec"}), "b.oecsrec is a recording and a.oecs is a snapshot");
        VERIFY_REFUSED(oecs({"diff", "a.oecs", "absent"}), "absent: No such file");

        QCOMPARE(oecs({"history", "a.oecsrec", "2:v1", "Cell.row"}).out,
                 "tick 2, inspector: Cell.row: 0 -> 1\ntick 2, inspector: Cell.row: 1 -> (none)\n");
        QVERIFY(oecs({"history", "a.oecsrec", "2:v1"}).out.endsWith("tick 2, inspector: destroyed\n"));
        QCOMPARE(oecs({"history", "a.oecsrec", "2"}).out, "tick 2, inspector: created\n");
        VERIFY_REFUSED(oecs({"history", "a.oecsrec", "999"}), "has had the id 999");
        VERIFY_REFUSED(oecs({"history", "a.oecsrec", "2:v9"}), "2:v9 is not in the recording");
        VERIFY_REFUSED(oecs({"history", "a.oecsrec", "2", "Cel"}), "did you mean \"Cell\"?");
        VERIFY_REFUSED(oecs({"history", "a.oecsrec", "2", "Cell.rwo"}), "did you mean \"row\"?");
    }

    void replayAndDiffNameWhatTheyCouldNotCompare() {
        QCOMPARE(run("tictactoe", {}, {"--save", "start.oecs"}).status, 0);
        {
            oecs::World world;
            oecs::load(world, folder->filePath("start.oecs").toStdString());
            const oecs::Recorder recorder{world, {.file = folder->filePath("gap.oecsrec").toStdString()}};
            const oecs::WriterScope gap{world, oecs::detail::gap_writer()};
            QCOMPARE(run("tictactoe", {"tick 3"}, {"--save", "later.oecs", "--record", "whole.oecsrec"}).status, 0);
            oecs::load(world, folder->filePath("later.oecs").toStdString());
        }
        const Outcome replayed = oecs({"replay", "gap.oecsrec"});
        QCOMPARE(replayed.out, "not everything could be compared up to tick 3\n"
                               "not compared: the gap in the recording from tick 0 to tick 3\n");
        QCOMPARE(replayed.status, 1);
        const Outcome compared = oecs({"diff", "whole.oecsrec", "gap.oecsrec"});
        QVERIFY2(compared.out.endsWith("not compared: the gap in B from tick 0 to tick 3\n"), qPrintable(compared.out));
        QCOMPARE(compared.status, 1);
    }

    void rewritingARecordingLosesNeitherItsBookmarksNorItsBranches() {
        QCOMPARE(run("tictactoe", {"PlaceMark", "tick 5"}, {"--record", "plain.oecsrec"}).status, 0);
        {
            oecs::History history = oecs::open_recording(folder->filePath("plain.oecsrec").toStdString()).history;
            history.set_bookmark(history.end_of_tick(3).value_or(0), "here");
            oecs::save_recording(history, folder->filePath("marked.oecsrec").toStdString());
            const oecs::Branch branches[] = {{1, 2, history.until(history.last())}};
            oecs::save_recording(history, folder->filePath("forked.oecsrec").toStdString(), 0, history.last(),
                                 {.branches = {branches, 1}});
        }
        QCOMPARE(oecs({"replay", "marked.oecsrec", "--update"}).status, 0);
        QVERIFY(oecs({"info", "marked.oecsrec"}).out.contains("bookmark   tick 3: \"here\"\n"));

        const QByteArray forked = read("forked.oecsrec");
        VERIFY_REFUSED(oecs({"replay", "forked.oecsrec", "--update"}), "its branches would be lost");
        VERIFY_REFUSED(run("forked.oecsrec", {"tick"}, {"--record", "forked.oecsrec"}), "its branches would be lost");
        QCOMPARE(read("forked.oecsrec"), forked);
        QCOMPARE(run("forked.oecsrec", {}, {"--record", "copy.oecsrec"}).status, 0);
        QCOMPARE(oecs({"replay", "copy.oecsrec", "--update"}).status, 0);
    }

    void historyTakesAWholeNameBeforeAShortOne() {
        {
            oecs::World world;
            const auto health = [&](const char* name, int points) {
                return world.register_type(
                    *oecs::TypeBuilder::component(name).field("points", oecs::Value::of(points)).build());
            };
            const oecs::Recorder recorder{world, {.file = folder->filePath("names.oecsrec").toStdString()}};
            world.create({health("Health", 1), health("ui::Health", 2)});
        }
        QCOMPARE(oecs({"history", "names.oecsrec", "2", "Health.points"}).out,
                 "tick 0, outside: Health.points: (none) -> 1\n");
    }

    void infoGivesAllTheTicksOfARunThatWentBack() {
        {
            oecs::World world;
            oecs::SystemGroup systems{world};
            const oecs::Recorder recorder{world, {.file = folder->filePath("back.oecsrec").toStdString()}};
            systems.run_logical();
            const std::string early = oecs::save_to_bytes(world);
            systems.run_logical();
            systems.run_logical();
            oecs::load_from_bytes(world, early);
        }
        QVERIFY(oecs({"info", "back.oecsrec"}).out.contains("ticks      0 to 3; it went back, and ends at 1\n"));
    }

    void replayReportsWhatTodaysCodeDoesOtherwiseUntilUpdated() {
        QCOMPARE(run("tictactoe", {}, {"--save", "start.oecs"}).status, 0);
        {
            // An older build of the game, with a system that renames a cell.
            oecs::World world;
            oecs::SystemGroup systems{world};
            oecs::load(world, folder->filePath("start.oecs").toStdString());
            systems.add("Rename", [](oecs::World& in) { in.set(in.find(2), oecs::Name{"Renamed"}); });
            const oecs::Recorder recorder{world, {.file = folder->filePath("old.oecsrec").toStdString()}};
            systems.run_logical();
            VERIFY_REFUSED(oecs({"replay", "old.oecsrec", "--update"}),
                           "--update old.oecsrec: another run is recording");
        }
        const Outcome differs = oecs({"replay", "old.oecsrec"});
        QVERIFY2(differs.out.startsWith("tick 1, Rename: 2:v1 Name.text: "), qPrintable(differs.out + differs.err));
        QCOMPARE(differs.status, 1);
        QCOMPARE(oecs({"replay", "old.oecsrec", "--only", "Cell,Name"}).status, 1);
        QCOMPARE(oecs({"replay", "old.oecsrec", "--only", "Cell,Match"}).status, 0);
        QCOMPARE(oecs({"replay", "old.oecsrec", "--ignore", "Name"}).status, 0);
        VERIFY_REFUSED(oecs({"replay", "old.oecsrec", "--only", "Nmae"}), "did you mean \"Name\"?");
        VERIFY_REFUSED(oecs({"replay", "old.oecsrec", "--only", ","}), "--only needs");
        VERIFY_REFUSED(oecs({"replay", "old.oecsrec", "--game", "swarm", "--update"}), "not of \"swarm\"");
        QCOMPARE(oecs({"replay", "old.oecsrec", "--update"}).status, 0);
        QCOMPARE(oecs({"replay", "old.oecsrec"}).out, "no difference up to tick 1\n");
    }
};

QTEST_GUILESS_MAIN(CliRecordingsTest)
#include "cli_recordings_test.moc"
