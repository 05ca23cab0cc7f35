#include "../fixtures.hpp"

#include <QProcess>

using namespace sample;

namespace {

struct Outcome {
    int status = -1;
    QString output;
    QString errors;
};

} // namespace

class ProgramTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Outcome run(const QStringList& arguments, bool offscreen = true) const {
        QProcessEnvironment environment;
        environment.insert("HOME", folder_.filePath("home"));
        environment.insert("XDG_RUNTIME_DIR", folder_.path());
        environment.insert("LANG", "C.UTF-8");
        if (offscreen) {
            environment.insert("QT_QPA_PLATFORM", "offscreen");
        }
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(OECS_INSPECTOR, arguments);
        program.waitForFinished(120'000);
        return {program.exitCode(), program.readAllStandardOutput(), program.readAllStandardError()};
    }

private Q_SLOTS:
    void noOutputOfTheWindowReplacesAFileOfAnotherKind() {
        const QString notes = folder_.write("notes.oecs", "precious");
        const QString table = folder_.write("table.csv", contentsOf(savedBlackjack));
        WindowDriver ui("tictactoe");
        const auto replace = [&](const QString& path) {
            ui.chooseFile(path);
            ui.clickText("Replace");
        };
        ui.press("Ctrl+S");
        replace(notes);
        QVERIFY(ui.text("noticeText").contains("it holds text, not a snapshot"));
        ui.click("dismissNotice");
        ui.click("tab:Table");
        ui.click("exportTable");
        replace(table);
        QVERIFY(ui.text("noticeText").contains("it holds a snapshot, not text"));
        const Outcome shot = run({table, "--screenshot", table});
        QVERIFY2(shot.status == 2 && shot.errors.contains("it holds a snapshot, not a picture"),
                 qPrintable(shot.errors));
        QCOMPARE(contentsOf(notes), "precious");
        QCOMPARE(contentsOf(table), contentsOf(savedBlackjack));
    }

    void aScreenshotIsWrittenWithoutTouchingSettings() {
        const QString path = folder_.filePath("shot.png");
        const Outcome outcome = run({savedBlackjack, "-e", "Hit", "-e", "tick", "--screenshot", path});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(QImage(path).size(), QSize(1280, 720));
        QVERIFY(!QFile::exists(folder_.filePath("home/.config/oecs")));
    }

    void badUsageGetsOneLineAndNoPicture_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("option") << QStringList{"--colour"} << "colour";
        QTest::newRow("seed") << QStringList{"blackjack", "--seed", "x"} << "--seed";
        QTest::newRow("source") << QStringList{"nowhere.oecs"} << "nowhere.oecs";
        QTest::newRow("line") << QStringList{"blackjack", "-e", "Hitt"} << "\"Hit\"";
    }

    void badUsageGetsOneLineAndNoPicture() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        const Outcome outcome = run(arguments << "--screenshot" << folder_.filePath("none.png"));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains(cause) && outcome.errors.count('\n') == 1, qPrintable(outcome.errors));
        QVERIFY(!QFile::exists(folder_.filePath("none.png")));
    }

    void withNoDisplayHelpWorksAndTheWindowSaysWhatToDo() {
        QVERIFY(run({"--help"}, false).output.contains("Examples:"));
        QVERIFY(run({"--version"}, false).output.startsWith("oecs-inspector 1."));
        const Outcome outcome = run({"blackjack"}, false);
        QCOMPARE(outcome.status, 2);
        QVERIFY(outcome.errors.contains("QT_QPA_PLATFORM=offscreen"));
    }
};

OECS_TEST_CLASS(ProgramTest);
#include "program_test.moc"
