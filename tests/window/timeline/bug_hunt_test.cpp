#include "../fixtures.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>

#include <QTemporaryDir>

using namespace sample;

class BugHuntTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The steps of docs/bug-hunt.md.
    void theBonusBugIsHuntedDown() {
        GameWindow w("bonus-blackjack");
        w.dragLogsDown();
        w.run({"PlaceBet", "tick", "Hit", "tick", "Stand", "tick 3", "NewRound", "tick"});
        w.click("entity:3:v1");
        QVERIFY(w.textsIn("row:Chips.amount").contains("tick 5 · PayBonus · AwardBonus"));

        w.click("field:Chips.amount");
        QCOMPARE(w.text("field:Chips.amount"), "1030");
        w.press("Ctrl+H");
        QCOMPARE(w.textsIn("writes").count("PayBonus · AwardBonus"), 4);
        w.picture("hunt-history");

        w.click("write:3");
        QCOMPARE(w.text("state"), "PAST");
        QCOMPARE(w.text("field:Chips.amount"), "1000");
        QVERIFY(w.text("nextStep").startsWith("tick 3, after PayBonus"));

        w.click("tab:Breakpoints");
        w.choose("breakpointKind", "a command runs");
        w.fill("breakpointText", "PayBonus");
        w.press("Return");
        w.click("searchBack:0");
        QTRY_VERIFY(w.text("nextStep").startsWith("tick 2, after PayBonus"));
        w.picture("hunt-search");

        w.click("breakpointOn:0");
        w.click("amend:3");
        QCOMPARE(w.text("amendedLine"), "PayBonus amount=5");
        w.picture("amend");
        w.click("skipCommand");
        QCOMPARE(w.where(), "PAUSED 6");
        QCOMPARE(w.text("field:Chips.amount"), "1025");

        w.click("dismissNotice");
        w.press("Ctrl+B");
        w.picture("branches");
        w.click("compareBranch:1");
        QCOMPARE(w.text("divergentTick"), "tick 3");
        QVERIFY(w.textsIn("divergence").contains("Chips.amount: 1000 in A, 995 in B"));
        w.picture("hunt-diff");
        w.click("divergentTick");
        QCOMPARE(w.text("state"), "PAST");

        w.press("Ctrl+B");
        w.click("switchBranch:1");
        QCOMPARE(w.text("field:Chips.amount"), "1030");
        const QTemporaryDir folder;
        w.click("exportRange");
        w.picture("export");
        w.click("chooseExport");
        w.fill("fileName", folder.filePath("bonus"));
        w.press("Return");
        QTRY_VERIFY(w.text("noticeText").startsWith("Exported"));

        const oecs::History recording = oecs::open_recording(folder.filePath("bonus.oecsrec").toStdString()).history;
        oecs::GameInstance game{oecs::game_named("bonus-blackjack")};
        QVERIFY(!oecs::replay(recording, game).divergence);
    }
};

OECS_TEST_CLASS(BugHuntTest);
#include "bug_hunt_test.moc"
