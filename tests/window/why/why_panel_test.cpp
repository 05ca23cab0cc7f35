#include "../fixtures.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QProcess>

using namespace sample;

namespace {

/// Tic-tac-toe after one move, with the Why panel open on `Match.turn`.
struct AskedAboutTheTurn : GameWindow {
    AskedAboutTheTurn() : GameWindow("tictactoe") {
        view().resize(1600, 1000);
        run({"PlaceMark row=1 column=1", "tick 3"});
        inspector.selection()->select("singleton");
        settle();
        click("menu:Match.turn");
        clickText("Why is this so?");
        awaitAnswer(*this);
    }

    static void awaitAnswer(WindowDriver& ui) {
        QTRY_VERIFY_WITH_TIMEOUT(ui.find("whyRow:0") && !ui.find("whyBusy"), patience);
        ui.settle();
    }

    int rows() const { return item("whyRows").property("source").value<RowModel*>()->count(); }
};

/// Makes a variable name a program that writes its arguments to a file, one to a line.
struct StandInProgram {
    explicit StandInProgram(const char* name) : variable(name), before(qgetenv(name)) {
        const QString program =
            folder.write("program", "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.part\"; mv \"$0.part\" \"$0.txt\"\n");
        QFile::setPermissions(program, QFile::ReadOwner | QFile::ExeOwner);
        qputenv(variable, program.toUtf8());
    }
    ~StandInProgram() { before.isNull() ? qunsetenv(variable) : qputenv(variable, before); }

    QString arguments() const { return contentsOf(folder.filePath("program.txt")); }

    Folder folder;
    const char* variable;
    QByteArray before;
};

} // namespace

class WhyPanelTest : public QObject {
    Q_OBJECT

    QTemporaryDir cache_;

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_CACHE_HOME", cache_.path().toUtf8()); }

    void anEmptyPanelSaysHowToFillIt() {
        GameWindow w("tictactoe");
        w.showPanel("Why");
        QVERIFY(w.textsIn("whyEmpty").contains("Ask from the menu of a field"));
    }

    void askingShowsTheLineAndChangesNothing() {
        AskedAboutTheTurn w;
        QCOMPARE(w.text("whyQuestion"), "Match.turn of Singletons");
        QVERIFY2(w.textsIn("whyRow:0").contains("X → O"), qPrintable(w.textsIn("whyRow:0")));
        QVERIFY(w.textsIn("whyRow:0").contains("PlaceMark · tick 1"));
        QVERIFY2(w.textsIn("whySource").contains("turn"), qPrintable(w.textsIn("whySource")));
        QCOMPARE(w.where(), "PAUSED 3");
    }

    void theKeysWalkTheTreeAndTheWindowFollows() {
        AskedAboutTheTurn w;
        const int open = w.rows();
        QVERIFY(open > 1);
        w.press("Down");
        QCOMPARE(w.text("state"), "PAST");
        w.press("Left");
        QVERIFY(w.text("nextStep").startsWith("tick 1, after PlaceMark"));
        w.press("Left");
        QCOMPARE(w.rows(), 1);
        w.press("Right");
        QCOMPARE(w.rows(), open);
        w.press("Ctrl+C");
        QVERIFY(QGuiApplication::clipboard()->text().contains("singleton, Match.turn: X -> O"));
    }

    void aLineOpensInTheEditor() {
        const StandInProgram editor("OECS_EDITOR");
        AskedAboutTheTurn w;
        w.click("whyPlace:0");
        QTRY_VERIFY_WITH_TIMEOUT(editor.arguments().endsWith("/games/tictactoe/game.cpp\n"), patience);
        QCOMPARE(editor.arguments().section('\n', 0, 0), '+' + w.text("whyPlace:0").section(':', 1));
    }

    void theDebugCommandNamesThatVeryWrite() {
        const StandInProgram terminal("TERMINAL");
        AskedAboutTheTurn w;
        w.click("whyDebug");
        QTRY_VERIFY_WITH_TIMEOUT(terminal.arguments().contains("/oecs debug "), patience);

        QGuiApplication::clipboard()->clear();
        w.click("whyCopyDebug");
        QTRY_VERIFY_WITH_TIMEOUT(QGuiApplication::clipboard()->text().contains("/oecs debug "), patience);
        // `oecs why` takes the same arguments, and needs no gdb.
        QProcess shell;
        shell.start("sh",
                    {"-c", QGuiApplication::clipboard()->text().replace("/oecs debug ", "/oecs why ") + " --depth 0"});
        QVERIFY(shell.waitForFinished(patience));
        QCOMPARE(QString(shell.readAll()),
                 "tick 1, PlaceMark, " + w.text("whyPlace:0") + ", singleton, Match.turn: X -> O\n");
    }

    void anAnswerAboutARunThatWasLeftLeadsNowhere() {
        AskedAboutTheTurn w;
        w.run({"goto 0", "tick 3"});
        // At the row's left edge is the arrow that folds it.
        QTest::mouseClick(&w.view(), Qt::LeftButton, {}, centreOf(w.item("whyRow:0")));
        w.settle();
        QCOMPARE(w.text("noticeText"), "That moment is in a run that has been left since.");
        QCOMPARE(w.where(), "PAUSED 3");
    }

    void withoutTheCodeItShowsWhatTheHistoryKnowsAndAsksForTheModule() {
        Wood w;
        w.run("tick 2");
        w.click("field:Health.value");
        w.press("Ctrl+Shift+Y");
        AskedAboutTheTurn::awaitAnswer(w);
        QVERIFY(w.text("whyNote").startsWith("The game's code is missing"));
        QVERIFY2(w.textsIn("whyRow:1").contains("sting · tick 2"), qPrintable(w.textsIn("whyRow:1")));

        const Folder folder;
        w.click("whyModule");
        w.chooseFile(folder.write("libempty.so", "no library"));
        QTRY_VERIFY_WITH_TIMEOUT(w.find("whyNote") && w.text("whyNote").contains("libempty.so"), patience);
    }
};

OECS_TEST_CLASS(WhyPanelTest);
#include "why_panel_test.moc"
