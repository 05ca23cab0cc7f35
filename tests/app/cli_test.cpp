#include <app/cli_fixture.hpp>
#include <support/outdated_save.hpp>

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>

#include <csignal>

class CliTest : public QObject, CliFixture {
    Q_OBJECT

private slots:
    void init() { begin(); }

    void gamesListsANameFirstOnEachLine() {
        const Outcome games = oecs({"games"});
        QCOMPARE(games.status, 0);
        QStringList names;
        for (const QString& line : games.out.split('\n', Qt::SkipEmptyParts)) {
            names << line.section(' ', 0, 0);
            QCOMPARE(oecs({"dump", names.last(), "--query", "Prefab"}).json()["game"].toString(), names.last());
        }
        QVERIFY(names.contains("blackjack") && names.contains("tictactoe"));
    }

    void aCommandWaitsForTheNextDrain() {
        const Outcome waiting = run("tictactoe", {"PlaceMark row=1 column=2"}, {"--dump"});
        QCOMPARE(waiting.err, "");
        QCOMPARE(QJsonDocument{waiting.json()["pending_commands"].toArray()}.toJson(QJsonDocument::Compact),
                 "[{\"type\":\"tictactoe::PlaceMark\",\"value\":{\"column\":2,\"row\":1}}]");
        const Outcome drained = run("tictactoe", {"PlaceMark row=1 column=2", "drain", "create"}, {"--dump"});
        QCOMPARE(drained.status, 0);
        QVERIFY(drained.json()["pending_commands"].toArray().isEmpty());
        QCOMPARE(drained.json()["tick"].toInt(-1), 0);
        QVERIFY(drained.json()["entities"] != waiting.json()["entities"]);
    }

    void aSavedRunGoesOnAsIfItHadNotStopped() {
        const QString autoplay = "set singleton Autoplay.enabled=true";
        for (const char* game : {"blackjack", "tictactoe"}) {
            QCOMPARE(run(game, {autoplay, "tick 60"}, {"--seed", "7", "--save", "whole.oecs"}).status, 0);
            QCOMPARE(run(game, {autoplay, "tick 25", "step"}, {"--seed", "7", "--save", "part.oecs"}).status, 0);
            QCOMPARE(run("part.oecs", {"tick 35"}, {"--save", "part.oecs"}).status, 0);
            QVERIFY(read("part.oecs") == read("whole.oecs"));
            QVERIFY(run(game, {autoplay, "tick 60"}, {"--seed", "8", "--dump"}).out !=
                    oecs({"dump", "whole.oecs"}).out);
        }
    }

    void aFailureGivesStatusOneAndTheWorldAllTheSame() {
        const Outcome failed = run("tictactoe", {"PlaceMark row=7", "tick", "tick"}, {"--save", "a.oecs", "--dump"});
        QCOMPARE(failed.status, 1);
        QVERIFY2(failed.err.startsWith("oecs: line 2: tick 1: PlaceMark row=7 column=0 failed: "),
                 qPrintable(failed.err));
        QCOMPARE(failed.json()["tick"].toInt(), 2);
        QCOMPARE(oecs({"dump", "a.oecs"}).out, failed.out);

        const Outcome unexpected = run("tictactoe", {"expect 9 Cell", "expect 2 Cell.row == 1"});
        QCOMPARE(unexpected.status, 1);
        QCOMPARE(unexpected.err, "oecs: line 2: expected 2 entities to match Cell.row == 1, but found 3\n");
    }

    void aWrongLineGetsOneMessageAndNothingIsSaved() {
        QCOMPARE(run("blackjack", {}, {"--save", "keep.oecs"}).status, 0);
        const QByteArray precious = read("keep.oecs");
        VERIFY_REFUSED(run("tictactoe", {"tick", "tick", "PlaceMark colum=1"}, {"--save", "keep.oecs", "--dump"}),
                       "line 3, column 11: PlaceMark has no field \"colum\"; did you mean \"column\"?");
        write("lines.txt", "\xEF\xBB\xBF# first\r\n\r\ntick x\r\n");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "lines.txt", "--save", "keep.oecs"}), "lines.txt, line 3, column 6");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "absent.txt", "--save", "keep.oecs"}), "absent.txt");
        VERIFY_REFUSED(run("tictactoe", {}, {"-f", "."}), "cannot read .");
        QCOMPARE(read("keep.oecs"), precious);
    }

    void outputsThatWouldLoseSomethingAreRefusedBeforeAnythingRuns() {
        QCOMPARE(run("tictactoe", {"tick"}, {"--save", "a.oecs", "--record", "a.oecsrec"}).status, 0);
        write("lines.txt", "tick");
        write("a.csv", "x\n1\n");
        write("b.csv", "x\n2\n");
        support::save_outdated(folder->filePath("old.oecs").toStdString(), "tictactoe", "tictactoe::Cell");
        QCOMPARE(shell("ln -s a.oecsrec link.oecs && ln -s new dangling && ln -s . here").status, 0);
        const QString listing = "ls -A && cat a.* b.csv lines.txt old.oecs | cksum";
        const QString before = shell(listing).out;
        // A run would print the new entity.
        const std::pair<const char*, const char*> cases[] = {
            {"run a.oecsrec -e create --save a.oecsrec", "--save a.oecsrec: it holds a recording, not a snapshot"},
            {"run tictactoe -e create --save link.oecs", "it holds a recording"},
            {"run a.oecs -e create --record a.oecs", "--record a.oecs: it holds a snapshot, not a recording"},
            {"run tictactoe -e create -f lines.txt --save lines.txt", "it holds text"},
            {"run tictactoe -e create --record new --save new", "--save and --record would both write to new"},
            {"run tictactoe -e create --record dangling --save here/new", "would both write"},
            {"run tictactoe -e create --save a.oecs --dump >>a.oecs", "--save and --dump would both write"},
            {"run tictactoe -e create --record a.oecsrec --save nosuch/x.oecs", "nosuch/x.oecs: No such file"},
            {"run tictactoe -e create --save .", "Is a directory"},
            {"run tictactoe -e create --save ''", "name is empty"},
            {"import -o *.csv", "a.csv: it holds text, not a snapshot"},
            {"import absent.csv -o nosuch/x.oecs", "nosuch/x.oecs: No such file"}};
        for (const auto& [arguments, cause] : cases) {
            VERIFY_REFUSED(shell(QString{"oecs "} + arguments), cause);
        }
        for (const char* lossy :
             {"oecs run old.oecs -e create --save old.oecs", "oecs import a.csv --into old.oecs -o ./old.oecs"}) {
            const Outcome outcome = shell(lossy);
            QVERIFY2(outcome.err.contains("old.oecs: it holds what this world has lost (tictactoe::Cell.colour"),
                     qPrintable(outcome.err));
            QCOMPARE(outcome.out, "");
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(shell(listing).out, before);
        QCOMPARE(shell("oecs run a.oecs -e tick --save a.oecs && oecs run a.oecs --save /dev/stdout | cmp - a.oecs && "
                       "oecs run a.oecs --save /dev/null --record /dev/null && oecs run old.oecs --save a.oecs")
                     .status,
                 0);
    }

    void aLineMayNameWhatEarlierLinesMake() {
        writeLedger();
        const Outcome outcome =
            run("ledger.oecs", {"create", "add 3 Account grid=[[],[],[1,2,3]]", "set 3 Account.grid[2][2]=5",
                                "expect 1 Account.grid[2][2] == 5", "break change 3 Name", "destroy 3"});
        QCOMPARE(outcome.err, "");
        QCOMPARE(outcome.status, 0);
    }

    void anInterruptedRunSavesAndSaysSo() {
        const QString autoplay = "set singleton Autoplay.enabled=true";
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            QFile::remove(folder->filePath("a.oecsrec"));
            QProcess process;
            process.setWorkingDirectory(folder->path());
            process.setChildProcessModifier([signal] { std::signal(signal, SIG_DFL); });
            process.start(OECS_PROGRAM, {"run", "blackjack", "-e", autoplay, "-e", "tick 100000000", "-e", "create",
                                         "--record", "a.oecsrec", "--save", "a.oecs"});
            QTRY_VERIFY_WITH_TIMEOUT(QFileInfo{folder->filePath("a.oecsrec")}.size() > 50'000, 60'000);
            VERIFY_REFUSED(run("tictactoe", {"tick"}, {"--record", "a.oecsrec"}), "another run is recording to it");
            kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished(120'000));
            QCOMPARE(process.exitStatus(), QProcess::CrashExit);
            const Outcome saved = oecs({"dump", "a.oecs"});
            const QString tick = QString::number(saved.json()["tick"].toInt());
            QVERIFY(process.readAllStandardError().endsWith(
                ("oecs: interrupted after tick " + tick + ", and saved to a.oecs\n").toUtf8()));
            QCOMPARE(process.readAllStandardOutput(), "");
            QCOMPARE(run("blackjack", {autoplay, "tick " + tick}, {"--dump"}).out, saved.out);
            QCOMPARE(oecs({"dump", "a.oecsrec"}).out, saved.out);
        }
    }

    void aRunWhoseReaderLeavesSaves() {
        write("lines.txt", "tick 3\n" + QByteArray{"help\n"}.repeated(2000) + "tick 100000000");
        const Outcome outcome =
            shell("env --default-signal=PIPE oecs run tictactoe -f lines.txt --save a.oecs | head -1");
        QCOMPARE(outcome.err, "oecs: interrupted after tick 3, and saved to a.oecs\n");
        QCOMPARE(oecs({"dump", "a.oecs"}).json()["tick"].toInt(), 3);
    }

    void linesAndFilesRunInTheOrderGiven() {
        write("lines.txt", "expect 1 Prefab\ncreate");
        const Outcome outcome = oecs(
            {"run", "tictactoe", "-e", "add 2 Prefab", "-f", "lines.txt", "-e", "remove 2 Prefab", "-f", "-", "-e", ""},
            "expect 0 Prefab\n");
        QCOMPARE(outcome.err, "");
        QCOMPARE(outcome.status, 0);
        QVERIFY(QRegularExpression{"^[0-9]+:v1\n$"}.match(outcome.out).hasMatch());
    }

    void aBadFileGetsOneMessageAndStaysAsItWas() {
        QCOMPARE(run("blackjack", {}, {"--save", "good.oecs"}).status, 0);
        const QByteArray good = read("good.oecs");
        QByteArray corrupt = good;
        corrupt[good.size() / 2] = static_cast<char>(~good[good.size() / 2]);
        QByteArray newer = good;
        newer[good.indexOf("version") + 7] = 99;
        const std::tuple<const char*, QByteArray, const char*> cases[] = {
            {"empty.oecs", "", "empty"},
            {"cut.oecs", good.left(good.size() / 2), "cut short"},
            {"corrupt.oecs", corrupt, "damaged"},
            {"foreign.oecs", "{\"game\": \"blackjack\"}", "not an oecs snapshot"},
            {"newer.oecs", newer, "newer"}};
        for (const auto& [name, bytes, cause] : cases) {
            write("bad.oecs", bytes);
            VERIFY_REFUSED(oecs({"dump", "bad.oecs"}), cause);
            VERIFY_REFUSED(run("bad.oecs", {"tick"}, {"--save", "bad.oecs"}), "bad.oecs");
            QVERIFY2(read("bad.oecs") == bytes, name);
        }
        VERIFY_REFUSED(shell("mkfifo pipe.oecs && oecs dump pipe.oecs"), "it is a pipe");
        VERIFY_REFUSED(oecs({"dump", "absent.oecs"}), "absent.oecs: No such file");
        VERIFY_REFUSED(oecs({"dump", "."}), "Is a directory");
        VERIFY_REFUSED(run("tictactoe", {}, {"--save", "absent/a.oecs"}), "absent/a.oecs");
    }

    void badUsageGetsOneMessage() {
        VERIFY_REFUSED(oecs({}), "a subcommand is needed");
        VERIFY_REFUSED(oecs({"dmup", "tictactoe"}), "did you mean \"dump\"?");
        VERIFY_REFUSED(oecs({"run"}), "SOURCE is required");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "--frobnicate"}), "--frobnicate");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "-e", "tick", "5"}), "5");
        VERIFY_REFUSED(oecs({"run", "blackjak"}), "did you mean \"blackjack\"?");
        VERIFY_REFUSED(oecs({"run", "tictactoe", "--seed=-1"}), "--seed");
        VERIFY_REFUSED(oecs({"dump", "tictactoe", "--query", "Cell, !Cel"}), "--query, column 8");
        VERIFY_REFUSED(oecs({"explain", "tictactoe", "999", "Cell"}), "no living entity has the id 999");
        VERIFY_REFUSED(shell("oecs dump tictactoe >/dev/full"), "standard output");
    }

    void aWorldOfAnUnknownGameCanBeReadAndEditedButNotTicked() {
        writeLedger();
        VERIFY_REFUSED(run("ledger.oecs", {"tick"}), "its game, \"ledger\", is not in this program");
        const Outcome edited = run("ledger.oecs", {"set 2 Account.grid[0][1]=7"}, {"--dump"});
        QVERIFY2(edited.out.contains("\"grid\": [[1, 7], [10]]"), qPrintable(edited.out + edited.err));
    }

    void extremeValuesSurviveEditSaveAndLoad() {
        writeLedger();
        const std::pair<QString, QString> cases[] = {{"balance", "9007199254740993"},
                                                     {"balance", "-9007199254740993"},
                                                     {"balance", "-9223372036854775808"},
                                                     {"number", "18446744073709551615"},
                                                     {"rate", "\"nan\""},
                                                     {"rate", "\"inf\""},
                                                     {"rate", "\"-inf\""},
                                                     {"rate", "-0"},
                                                     {"rate", "5e-324"},
                                                     {"share", "3.1415927"}};
        for (const auto& [field, text] : cases) {
            QCOMPARE(run("ledger.oecs", {"set 2 Account." + field + '=' + text}, {"--save", "ledger.oecs"}).err, "");
            const Outcome dumped = oecs({"dump", "ledger.oecs", "--query", "Account." + field + " == " + text});
            QVERIFY2(dumped.out.contains('"' + field + "\": " + text + ','), qPrintable(dumped.out));
        }
        VERIFY_REFUSED(run("ledger.oecs", {"set 2 Account.balance=9223372036854775808"}), "outside the range");
        VERIFY_REFUSED(run("ledger.oecs", {"set 2 Account.number=-1"}), "outside the range");
    }

    void oddNamesAreSavedExactlyAndFound() {
        writeLedger();
        for (const QString& name : QStringList{"a b.c #d {e} \"f\" \\g <b> 😀", "", QString(255, 'x'),
                                               QString(256, 'x'), QString(257, 'x')}) {
            const QString quoted = QJsonDocument{QJsonArray{name}}.toJson(QJsonDocument::Compact).sliced(1).chopped(1);
            QCOMPARE(run("ledger.oecs", {"set 2 Name.text=" + quoted}, {"--save", "ledger.oecs"}).err, "");
            const QJsonObject found = oecs({"dump", "ledger.oecs", "--query", "Name.text ~ " + quoted}).json();
            QCOMPARE(found["entities"][0]["components"]["oecs::Name"]["text"].toString("absent"), name);
        }
    }

    void theLocaleChangesNeitherFilesNorOutput() {
        if (start("localedef", {"-i", "de_DE", "-f", "UTF-8", folder->filePath("de_DE.UTF-8")}).status != 0) {
            QSKIP("the package locales is not installed");
        }
        QVERIFY(QDir{folder->path()}.mkdir("Größe café"));
        writeLedger();
        environment.insert("LOCPATH", folder->path());
        QStringList results;
        for (const char* locale : {"C", "de_DE.UTF-8"}) {
            environment.insert("LC_ALL", locale);
            const QString file = QString{"Größe café/"} + locale;
            QCOMPARE(run("ledger.oecs", {"set 2 Account rate=1234.5 balance=1234567"}, {"--save", file}).err, "");
            results << oecs({"dump", file}).out + oecs({"dump", file, "--csv"}).out + read(file).toHex() +
                           run("blackjack", {"PlaceBet amount=10", "tick 30 dt=0.25"}, {"--dump"}).out;
        }
        QCOMPARE(start("locale", {"decimal_point"}).out, ",\n");
        QVERIFY(results[0].contains("1234567,0,1234.5,"));
        QCOMPARE(results[1], results[0]);
    }

    void aBreakpointEndsTheRunAtTheGuiltyStep() {
        const Outcome hit = run("tictactoe", {"break Mark", "PlaceMark row=1", "PlaceMark row=2", "tick 9", "tick"},
                                {"--dump", "--save", "hit.oecs"});
        QCOMPARE(hit.err, "oecs: line 4: stopped at a breakpoint: tick 1: PlaceMark made 5:v1 match Mark\n");
        QCOMPARE(hit.status, 1);
        QCOMPARE(hit.json()["pending_commands"].toArray().size(), 1);
        QCOMPARE(oecs({"dump", "hit.oecs"}).out, hit.out);
        QCOMPARE(run("tictactoe", {"break Mark", "tick 9"}).status, 0);
        VERIFY_REFUSED(run("tictactoe", {"break Mrak"}), "line 1, column 7");
    }

    void importTakesEveryOptionAndLeavesTheOutputAloneOnAFault() {
        write("my.units.csv", "Orc|1,5|N/A\nElf|2,5|Orc\n");
        const QStringList options{"my.units.csv",
                                  "--columns=my.units=name, speed,foe",
                                  "--delimiter=|",
                                  "--decimal=,",
                                  "--encoding=ansi",
                                  "--header-row=0",
                                  "--blank=N/A",
                                  "--prefab",
                                  "-o",
                                  "out.oecs",
                                  "--link=my.units.foe=my.units.name"};
        const Outcome first = oecs(QStringList{"import"} + options);
        QCOMPARE(first.err, "oecs: my.units.csv: 2 rows of 3 columns; ansi, split at \"|\", no header, decimal commas; "
                            "2 new prefabs, 1 link, in my.units, foe\n");
        QCOMPARE(first.status, 0);
        write("my.units.csv", "Elf|3,5|Elf\n");
        QCOMPARE(oecs(QStringList{"import", "--into=out.oecs", "--key=name"} + options).status, 0);
        const QJsonArray entities = oecs({"dump", "out.oecs", "--query=Prefab"}).json()["entities"].toArray();
        QCOMPARE(entities.size(), 2);
        QCOMPARE(entities[1]["components"]["my.units"]["speed"], 3.5);
        QCOMPARE(entities[1]["components"]["foe"]["target"], "3:v1");

        const QByteArray before = read("out.oecs");
        write("a.csv", "x,y\n1,2\n3\n");
        write("b.csv", "x,y\n1,\"2\n");
        const Outcome bad = oecs({"import", "a.csv", "b.csv", "-o", "out.oecs"});
        QVERIFY2(bad.err.contains(QRegularExpression{"^oecs: a.csv, row 3, .*\noecs: b.csv, row 2, .*\n$"}),
                 qPrintable(bad.err));
        QCOMPARE(bad.status, 2);
        VERIFY_REFUSED(oecs({"import", "a.csv", "--pad", "--key=a.z", "-o", "out.oecs"}), "no column \"z\"");
        VERIFY_REFUSED(oecs({"import", "a.csv", "--pad", "--columns=c=p,q", "-o", "out.oecs"}), "no table \"c\"");
        VERIFY_REFUSED(oecs({"import", "a.csv", "--pad", "--link=a.x", "-o", "out.oecs"}), "TABLE.COLUMN=TABLE.KEY");
        VERIFY_REFUSED(oecs({"import", "absent.csv", "-o", "out.oecs"}), "absent.csv: No such file");
        VERIFY_REFUSED(oecs({"import", "a.csv", "-o", "a.csv"}), "it holds text, not a snapshot");
        VERIFY_REFUSED(oecs({"import", "a.csv"}), "-o is required");
        QCOMPARE(read("out.oecs"), before);
    }

    void everyGamesWorldImportsFromItsExportToTheSameTable() {
        for (const char* game : {"tictactoe", "blackjack"}) {
            QCOMPARE(run(game, {"tick 3"}, {"--save", "a.oecs"}).status, 0);
            const QString table = oecs({"dump", "a.oecs", "--csv"}).out;
            write("all.csv", table.toUtf8());
            const Outcome imported = oecs({"import", "all.csv", "--game", game, "-o", "b.oecs"});
            QVERIFY2(imported.status == 0, qPrintable(imported.err));
            QCOMPARE(oecs({"dump", "b.oecs", "--csv"}).out, table);
        }
    }

    void theExamplesInHelpWork() {
        QVERIFY(QRegularExpression{"^oecs [0-9]+[.][0-9]+[.][0-9]+\n$"}.match(oecs({"--version"}).out).hasMatch());
        QProcess game;
        environment.insert("OECS_SOCKET_DIR", folder->filePath("sockets"));
        game.setProcessEnvironment(environment);
        game.start(OECS_FOUNTAIN, {});
        QVERIFY(game.waitForReadyRead());
        for (const char* subcommand : {"", "games", "run", "dump", "explain", "diff", "history", "replay", "import"}) {
            const Outcome help = shell(QString{"oecs %1 --help"}.arg(subcommand));
            QCOMPARE(help.status, 0);
            const QStringList examples = help.out.section("Example", 1).split('\n').filter("  oecs ");
            QVERIFY2(!examples.isEmpty(), subcommand);
            for (const QString& example : examples) {
                const Outcome outcome = shell(example);
                QVERIFY2(outcome.status == 0, qPrintable(example + outcome.err));
            }
        }
        game.terminate();
        QVERIFY(game.waitForFinished());
    }

    void theCommandsInTheManualPrintWhatItSays() {
        const QString manual = contentOf(OECS_SOURCE_DIR "/docs/command-line.md");
        const QRegularExpression transcript{"^[$] (.*)\n((?:(?![$] |```).*\n)*)", QRegularExpression::MultilineOption};
        int commands = 0;
        for (const QRegularExpressionMatch& match : transcript.globalMatch(manual)) {
            QCOMPARE(shell("exec 2>&1; " + match.captured(1)).out.remove('\r'), match.captured(2));
            ++commands;
        }
        QVERIFY(commands >= 6);
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
