#include "../fixtures.hpp"

#include <QTemporaryDir>

using namespace sample;

class DiffPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void diffLinksToItsEntitiesAndTicks() {
        GameWindow w("blackjack");
        w.run({"tick", "PlaceBet", "tick"});
        w.click("tab:Diff");
        w.click("compare");
        w.click("differing:3:v1");
        QCOMPARE(w.text("selectionLabel"), "Player");
        w.picture("diff");
        w.click("diffMomentA");
        QCOMPARE(w.where(), "PAST 1");
    }

    void aSideThatIsTheMomentShownFollowsIt() {
        Wood ui;
        ui.run("tick 9");
        ui.click("tab:Diff");
        ui.click("compare");
        QCOMPARE(ui.text("diffMomentB"), "B · tick 9");
        ui.run("goto 4");
        QTRY_COMPARE(ui.text("diffMomentA") + ", " + ui.text("diffMomentB"), "A · tick 3, B · tick 4");
    }

    void aRecordingIsComparedWithTheWholeRun() {
        const QTemporaryDir folder;
        const QString other = folder.filePath("other.oecsrec");
        Wood ui;
        ui.run("tick 6");
        ui.session.export_recording(other.toStdString(), 0, ui.session.moment());
        ui.run("goto 3");
        ui.venom = 2;
        ui.run("tick 3");

        ui.click("tab:Diff");
        ui.click("diffChoicesB");
        ui.clickText("File…");
        ui.chooseFile(other);
        QCOMPARE(ui.text("divergentTick"), "tick 4");
        ui.click("diffChoicesA");
        ui.clickText("start");
        QTRY_VERIFY(!ui.find("divergence"));

        ui.click("tab:Table");
        ui.chooseInMenu("&Time", "Compare with a recording…");
        ui.chooseFile(other);
        QCOMPARE(ui.text("divergentTick"), "tick 4");
    }
};

OECS_TEST_CLASS(DiffPanelTest);
#include "diff_panel_test.moc"
