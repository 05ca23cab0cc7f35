#include "../fixtures.hpp"

#include <models/shell/code_editor.hpp>
#include <models/shell/notices.hpp>

#include <oecs/host/scripts.hpp>

#include <QDir>
#include <QTemporaryDir>

using namespace sample;

namespace {

void write(const QString& path, const QByteArray& text) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) == text.size());
}

QByteArray script(const QByteArray& members, const QByteArray& listed) {
    return "#include <oecs/script.hpp>\nstruct Age {\n" + members +
           "\nvoid tick() { ++ticks; } };\nOECS_BEHAVIOUR(Age, " + listed + ");\n";
}

} // namespace

class ScriptsPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSaveShowsInScriptsAndAnErrorLeadsToItsLineUntilItIsMended() {
        const QTemporaryDir folder;
        const QString file = QDir(folder.path()).canonicalPath() + "/<b>age.cpp";
        write(file, script("int ticks = 0;", "ticks"));
        write(folder.filePath("editor"), "printf '%s|' \"$@\" > \"$0.opened\"\n");
        qputenv("OECS_EDITOR", "sh \"" + folder.filePath("editor").toUtf8() + "\" {line} {file}");

        WindowDriver ui("tictactoe");
        ui.click("tab:Scripts");
        ui.fill("scriptFolder", folder.path());
        ui.press("Return");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find("state:<b>age.cpp") && ui.text("state:<b>age.cpp") == "running", patience);
        ui.runLine("add 2 Age ticks=5");

        write(file, script("int ticks = zero;", "ticks"));
        QTRY_COMPARE_WITH_TIMEOUT(ui.text("state:<b>age.cpp"), "failed", patience);
        QVERIFY(ui.text("summary:<b>age.cpp").startsWith("<b>age.cpp:3: 'zero' was not declared"));
        QCOMPARE(ui.item("tab:Scripts").property("count"), 1);
        QCOMPARE(ui.inspector.notices()->level(), Notices::Error);
        ui.click("edit:<b>age.cpp");
        QTRY_COMPARE_WITH_TIMEOUT(contentsOf(folder.filePath("editor.opened")), "3|" + file.toUtf8() + '|', patience);

        QVERIFY(QFile::remove(folder.filePath("editor.opened")));
        ui.click("tab:Problems");
        ui.click("place:<b>age.cpp:3");
        QTRY_COMPARE_WITH_TIMEOUT(contentsOf(folder.filePath("editor.opened")), "3|" + file.toUtf8() + '|', patience);

        // With the panel hidden and the world paused.
        write(file, script("bool old = true; int ticks = 0;", "old, ticks"));
        QTRY_COMPARE_WITH_TIMEOUT(ui.item("tab:Problems").property("count"), 0, patience);
        QTRY_VERIFY(!ui.find("place:<b>age.cpp:3"));
        QVERIFY(ui.inspector.notices()->level() != Notices::Error);
        ui.click("tab:Scripts");
        ui.click("script:<b>age.cpp");
        QVERIFY2(ui.text("scriptReport").contains(QRegularExpression("^Reload 2 took .*\n.*old")),
                 qPrintable(ui.text("scriptReport")));
        ui.runLine("tick");
        ui.runLine("expect 1 Age.ticks == 6");
        QVERIFY(ui.inspector.notices()->level() != Notices::Error);
    }

    void theSwarmsOwnScriptIsWatchedButNotCompiled() {
        WindowDriver ui("swarm");
        ui.inspector.session()->scripts()->wait_until_warm();
        ui.click("tab:Scripts");
        QTRY_VERIFY(ui.find("state:steering.cpp"));
        QCOMPARE(ui.text("state:steering.cpp"), "built in");
        QVERIFY(ui.text("scriptFolder").endsWith("games/swarm/scripts"));
    }

    void editorsAreToldTheLineInTheirOwnWay() {
        qputenv("TERMINAL", "term");
        const auto command = [](const char* editor) {
            return CodeEditor::command(editor, "/a {line}.cpp", 7).join('|');
        };
        QCOMPARE(command("/usr/bin/code --wait"), "/usr/bin/code|--wait|--goto|/a {line}.cpp:7");
        QCOMPARE(command("vim"), "term|-e|vim|+7|/a {line}.cpp");
        QCOMPARE(command("\"my editor\" {file}@{line}"), "my editor|/a {line}.cpp@7");
        QCOMPARE(command(""), "");
    }
};

OECS_TEST_CLASS(ScriptsPanelTest);
#include "scripts_panel_test.moc"
