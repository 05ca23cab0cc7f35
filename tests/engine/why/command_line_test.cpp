// Tests `oecs why`, `oecs debug` and `oecs profile --repeat`.

#include <oecs/host/installation.hpp>
#include <support/checks.hpp>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

class WhyCommandLineTest : public QObject {
    Q_OBJECT

    struct Printed {
        int status = -1;
        QString text;
    };

    Printed oecs(const QString& line, const QByteArray& input = {}) const {
        QProcess program;
        program.setWorkingDirectory(folder_.path());
        program.setProcessChannelMode(QProcess::MergedChannels);
        program.start(support::shown((oecs::installation().programs / "oecs").string()),
                      QProcess::splitCommand(line).replaceInStrings("CASES", OECS_WHY_GAMES));
        program.write(input);
        program.closeWriteChannel();
        program.waitForFinished(-1);
        return {program.exitCode(), QString::fromUtf8(program.readAll())};
    }

    /// What is printed, without the numbers of source lines.
    QString tree(const QString& line) const {
        return oecs(line).text.replace(QRegularExpression{R"(\.cpp:\d+)"}, ".cpp");
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void initTestCase() {
        QCOMPARE(
            oecs(
                R"(run CASES --game cases -e "tick 3" -e "set singleton Gauge.bottom=0" -e "tick 3" --record cases.oecsrec)")
                .status,
            0);
    }

    void theTreeIsPrintedToTheDepthAskedFor() {
        QCOMPARE(tree("why cases.oecsrec 3 Purse.gold --game CASES --tick 2 --depth 2"),
                 "tick 2, Pay, cases_game.cpp, 3:v1 (Purse 13 12 6), Purse.gold: 6 -> 13\n"
                 "  tick 2, reward, cases_game.cpp, command Pay.amount: 7\n"
                 "    in a loop on 3:v1 (Purse 6 12 6)\n"
                 "    tick 2, clock, cases_game.cpp, singleton, Clock.now: 1 -> 2\n"
                 "    from the start, singleton, Rules.bonus: 5\n"
                 "    from the start, 3:v1 (Purse 6 12 6), Purse: present  [decides whether]\n"
                 "  tick 1, Pay, cases_game.cpp, 3:v1 (Purse 6 0), Purse.gold: 0 -> 6\n"
                 "    tick 1, reward, cases_game.cpp, command Pay.amount: 6\n"
                 "      in a loop on 3:v1 (Purse 0 0)\n"
                 "    from the start, 3:v1 (Purse 0 0), Purse.gold: 0\n"
                 "    tick 1, reward, cases_game.cpp, command Pay.payee: 3:v1  [decides whether]\n"
                 "      in a loop on 3:v1 (Purse 0 0)\n"
                 "  tick 2, reward, cases_game.cpp, command Pay.payee: 3:v1  [decides whether]\n"
                 "    in a loop on 3:v1 (Purse 6 12 6)\n"
                 "    from the start, 3:v1 (Purse 6 12 6), Purse: present  [decides whether]\n"
                 "    (2 more only looked at)\n");
        QCOMPARE(tree("why cases.oecsrec 3 Purse.gold --game CASES --depth 0").count('\n'), 1);
    }

    void aLightRecordingGivesTheSameTree() {
        oecs(R"(run CASES --game cases -e "tick 3" --light --record light.oecsrec)");
        const QString question = " 4 Health.points --game CASES --tick 2 --depth 1";
        const QString light = tree("why light.oecsrec" + question);
        QVERIFY2(light.contains("event Struck.damage: 14"), qPrintable(light));
        QCOMPARE(light, tree("why cases.oecsrec" + question));
    }

    void aWriteIsChosenByItsWriter() {
        QCOMPARE(tree("why cases.oecsrec 3 Purse --game CASES --writer double --depth 0"),
                 "tick 6, double, cases_game.cpp, 3:v1 (Purse 51 102 40), Purse.doubled: 80 -> 102\n");
    }

    void theTreeIsAlsoJson() {
        const QJsonObject root =
            QJsonDocument::fromJson(
                oecs("why cases.oecsrec 2 Seeker.nearest --game CASES --depth 1 --json").text.toUtf8())
                .object();
        QCOMPARE(root["tick"].toInt(), 1);
        QCOMPARE(root["writer"].toString() + ' ' + root["entity"].toString() + ' ' + root["field"].toString() + ' ' +
                     root["new"].toString(),
                 "seek 2:v1 Seeker.nearest 30:v1");
        QVERIFY(root["file"].toString().endsWith("cases_game.cpp") && root["line"].toInt() > 0);
        QCOMPARE(root["looked_at"].toArray().size(), 49);
        const QJsonObject winner = root["inputs"][0].toObject();
        QCOMPARE(winner["field"].toString(), "Place.x");
        QVERIFY(winner["tick"].isNull() && winner["new"].isDouble());
    }

    void aNaNIsFollowedToItsOrigin() {
        QCOMPARE(tree("why cases.oecsrec singleton Needle.angle --game CASES --nan"),
                 "tick 5, point, cases_game.cpp, singleton, Needle.angle: 0 -> nan\n"
                 "tick 5, measure, cases_game.cpp, singleton, Gauge.shown: 0 -> nan\n"
                 "tick 4, measure, cases_game.cpp, singleton, Gauge.ratio: 1 -> inf\n"
                 "The last write made it from finite numbers.\n");
    }

    void missingCodeIsSaidAndEndsWithStatusOne() {
        const Printed printed = oecs("why cases.oecsrec 4 Health.points");
        QCOMPARE(printed.status, 1);
        QCOMPARE(printed.text,
                 "tick 6, wound, 4:v1, Health.points: 65 -> 58\n"
                 "  ! The game's code is missing: \"cases\" is not installed, and no module was given.\n");
    }

    void badArgumentsAreRefused_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        QTest::newRow("field") << "why cases.oecsrec 4 Health.pionts"
                               << "did you mean \"points\"";
        QTest::newRow("entity") << "why cases.oecsrec 999 Health"
                                << "no entity in the recording has had the id 999";
        QTest::newRow("absent") << "why cases.oecsrec 2 Health"
                                << "2:v1 has no Health by tick 6";
        QTest::newRow("tick") << "why cases.oecsrec 4 Health --tick 7"
                              << "it runs from tick 0 to tick 6";
        QTest::newRow("depth") << "why cases.oecsrec 4 Health --depth 201"
                               << "--depth must be from 0 to 200";
        QTest::newRow("writer") << "why cases.oecsrec 4 Health --writer seek"
                                << "\"seek\" has made no such write";
        QTest::newRow("finite") << "why cases.oecsrec 4 Health --nan"
                                << "there is no NaN to follow";
        QTest::newRow("by hand") << "debug cases.oecsrec singleton Gauge.bottom"
                                 << "It was done by hand";
        QTest::newRow("no code") << "debug cases.oecsrec 4 Health"
                                 << "code is missing";
        QTest::newRow("system") << "profile cases.oecsrec --tick 2 --system wond --repeat 2"
                                << "did you mean \"wound\"";
        QTest::newRow("repeat") << "profile cases.oecsrec --tick 2 --system wound --repeat 0"
                                << "--repeat must be from 1";
    }

    void badArgumentsAreRefused() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const Printed printed = oecs(line);
        QVERIFY2(printed.text.contains(cause), qPrintable(printed.text));
        QCOMPARE(printed.status, 2);
    }

    void aStepIsRunAgainAndAgain() {
        const Printed printed = oecs("profile cases.oecsrec --game CASES --tick 2 --system feel --repeat 5");
        QVERIFY2(printed.text.startsWith("feel of tick 2 ran 5 times from the same state: least "),
                 qPrintable(printed.text));
        QCOMPARE(printed.status, 0);
    }

    void gdbStopsJustBeforeTheWrite() {
        if (QStandardPaths::findExecutable("gdb").isEmpty()) {
            QSKIP("gdb is not installed");
        }
        // The second victim of the tick, so that the same line has been passed once already.
        const QString printed = oecs("debug cases.oecsrec 6 Health.points --tick 2 --game CASES",
                                     "print health.points\nprint damage\nnext\nup\n")
                                    .text;
        QVERIFY2(printed.contains("health.points -= damage; // hurt") && printed.contains("$1 = 94") &&
                     printed.contains("$2 = 6"),
                 qPrintable(printed));
        const QString deferred = oecs("debug cases.oecsrec 60 --tick 1 --game CASES").text;
        QVERIFY2(deferred.contains("// kindle"), qPrintable(deferred));
    }
};

QTEST_GUILESS_MAIN(WhyCommandLineTest)
#include "command_line_test.moc"
