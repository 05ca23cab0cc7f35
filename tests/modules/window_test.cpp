#include <modules/fixtures.hpp>
#include <support/drop_files.hpp>
#include <support/window_driver.hpp>

#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>

#include <oecs/debug/session.hpp>

#include <QLibraryInfo>
#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryDir>

namespace {
constexpr int patience = 60'000;
}

class ModuleWindowTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    [[nodiscard]] QString module() const { return folder_->filePath("liborchard.so"); }
    void build(const std::string& edition) const { fixtures::install(edition, module().toStdString()); }

private Q_SLOTS:
    void init() {
        folder_.emplace();
        build("orchard_1");
    }

    void noPartOfTheWindowComesFromTheWorkingFolder() {
        const auto goBack = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
        QDir::setCurrent(folder_->path());
        fixtures::write("./:/qt/qml/Oecs/Kit/Planted.qml",
                        R"(import QtQuick; Rectangle { objectName: "planted"; property bool vertical })");
        QCOMPARE(QProcess::execute(QLibraryInfo::path(QLibraryInfo::LibraryExecutablesPath) + "/qmlcachegen",
                                   {"./:/qt/qml/Oecs/Kit/Planted.qml", "-o", "./:/qt/qml/Oecs/Kit/Separator.qmlc"}),
                 0);
        WindowDriver ui(module());
        QVERIFY(ui.find("orchardView"));
        QVERIFY(!ui.find("planted"));
    }

    void aRebuiltModuleIsReloadedWithTheWorldSelectionAndHistoryKept() {
        WindowDriver ui(module());
        ui.runLine("tick 3");
        ui.inspector.selection()->select("2");
        ui.settle();
        QCOMPARE(ui.text("orchardView"), "Edition 1");
        QVERIFY(ui.find("field:Tree.carving"));

        build("orchard_2");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().startsWith("Reloaded liborchard.so at tick 3\n"),
                                 patience);
        ui.settle();
        QVERIFY(ui.text("noticeText").contains("orchard::Tree.carving: the field no longer exists"));
        QCOMPARE(ui.text("orchardView"), "Edition 2");
        QVERIFY(!ui.find("field:Tree.carving"));
        QCOMPARE(ui.text("field:Tree.age"), "7");
        QCOMPARE(ui.text("field:Tree.height"), "4");
        ui.click("dismissNotice");
        ui.clickText("&File");
        ui.clickText("Reload report…");
        QVERIFY(ui.textsIn("reloadLines").contains("|orchard::Tree.age: added|"));
        ui.clickText("Close");

        ui.click("tab:Commands");
        ui.fill("field:Water.tree", "2");
        ui.press("Return");
        ui.fill("field:Water.litres", "2");
        ui.press("Return");
        ui.press("Ctrl+R");
        QTRY_COMPARE_WITH_TIMEOUT(ui.inspector.notices()->text(), "Reloaded liborchard.so at tick 3", patience);
        ui.click("enqueue");
        ui.click("stepLogical");
        QCOMPARE(ui.text("field:Tree.height"), "104");
        QCOMPARE(ui.text("field:Tree.water"), "200");
        ui.runLine("goto 1");
        QCOMPARE(ui.text("field:Tree.height"), "2");
        QVERIFY(ui.find("field:Tree.carving"));
    }

    void aBrokenBuildKeepsTheOldStateAndATickIsNeverCutInTwo() {
        WindowDriver ui(module());
        ui.inspector.selection()->select("2");
        fixtures::write(module().toStdString(), fixtures::bytes_of(fixtures::path_of("orchard_2")).substr(0, 5000));
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().contains("it is cut short"), patience);
        QVERIFY(ui.text("noticeText").startsWith("liborchard.so was not reloaded, and the old code goes on\n"));

        ui.runLine("step");
        build("orchard_2");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().endsWith("when this tick has ended"), patience);
        ui.runLine("step");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().startsWith("Reloaded liborchard.so at tick 1"),
                                 patience);
        ui.settle();
        QCOMPARE(ui.text("field:Tree.height"), "2");
    }

    void aPercentSignInAModulesNameIsShownAsItIs() {
        const QString path = folder_->filePath("lib%1.so");
        fixtures::install("orchard_1", path.toStdString());
        WindowDriver ui(path);
        ui.press("Ctrl+R");
        QTRY_COMPARE_WITH_TIMEOUT(ui.inspector.notices()->text(), "Reloaded lib%1.so at tick 0", patience);
    }

    void aModuleIsDroppedRememberedAndUsedForItsOwnSaves() {
        WindowDriver ui;
        dropFiles(ui.view(), {module()});
        Document& document = *ui.inspector.document();
        QTRY_COMPARE_WITH_TIMEOUT(document.title(), "liborchard.so", patience);
        QVERIFY(!document.hasFile());

        document.saveAs(folder_->filePath("trees.oecs"));
        QTRY_COMPARE_WITH_TIMEOUT(document.title(), "trees.oecs", patience);
        QVERIFY(document.openNow({folder_->filePath("trees.oecs")}));
        ui.click("stepLogical");
        QCOMPARE(ui.text("tick"), "1");

        ui.press("Ctrl+W");
        ui.click("recent:liborchard.so");
        QTRY_COMPARE_WITH_TIMEOUT(document.title(), "liborchard.so", patience);
        QCOMPARE(ui.text("orchardView"), "Edition 1");
    }

    void aSaveWithoutItsGameIsGivenItsModuleInTheWindow() {
        const QString save = folder_->filePath("tester.oecs");
        oecs::Session::open({module().toStdString()})->save(save.toStdString());
        WindowDriver ui(save);
        QVERIFY(!ui.item("stepLogical").isEnabled());
        ui.click("chooseGame");
        ui.chooseFile(module());
        QTRY_VERIFY_WITH_TIMEOUT(!ui.find("chooseGame") && !ui.find("cancelWork"), patience);
        ui.click("stepLogical");
        QCOMPARE(ui.text("tick"), "1");
        QCOMPARE(ui.inspector.document()->title(), "tester.oecs");
    }
};

QTEST_MAIN(ModuleWindowTest)
#include "window_test.moc"
