#include "../fixtures.hpp"

#include <models/shell/transport.hpp>

using namespace sample;

class BreakpointsPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void f9BreaksOnTheFocusedFieldAndPlayStopsAtTheCulprit() {
        GameWindow w("blackjack");
        w.run({"set singleton Autoplay.enabled=true", "tick 40", "Rebuy", "tick 30"});
        w.click("entity:3:v1");
        w.click("field:Chips.amount");
        w.press("F9");
        QVERIFY(w.textsIn("breakpoints").contains("a field changes|3:v1 Chips.amount|"));
        w.click("entity:2:v1");
        w.click("play");
        QTRY_COMPARE_WITH_TIMEOUT(w.text("breakpointHits:0"), "1 hit", 60'000);
        QVERIFY(!w.inspector.transport()->isRunning());
        QCOMPARE(w.text("selectionLabel"), "Player");
        QVERIFY(w.text("noticeText").startsWith("Stopped in tick"));
        w.picture("breakpoint");
        w.click("removeBreakpoint:0");
        QVERIFY(w.inspector.session()->breakpoints().all().empty());
    }

    void f9OutsideAFieldBreaksOnTheQuery() {
        GameWindow w("blackjack");
        w.press("Ctrl+F");
        w.type("Chips.amount < 0");
        w.press("F9");
        QVERIFY(w.textsIn("breakpoints").contains("an entity newly matches|Chips.amount < 0|"));
    }

    void aConditionIsEditedInItsRow() {
        Wood ui;
        ui.run("break Health.value < 0");
        ui.showPanel("Breakpoints");
        ui.click("editBreakpoint:0");
        QCOMPARE(ui.text("cellEditor"), "Health.value < 0");
        ui.type("event Stunk");
        ui.press("Return");
        QVERIFY(ui.text("fieldError").contains("did you mean \"Stung\""));
        ui.fill("cellEditor", "event Stung");
        ui.press("Return");
        QTRY_VERIFY(!ui.find("cellEditor"));
        QVERIFY(ui.textsIn("breakpoints").contains("an event is emitted|Stung|"));
        ui.press("F10");
        QCOMPARE(ui.text("breakpointHits:0"), "1 hit");
    }

    void fastForwardRunsToABreakpoint() {
        Wood ui;
        // By the clock, the second tick would be due in an hour.
        ui.fill("deltaTime", "3600");
        ui.press("Return");
        ui.run("break Health.value < -190");
        ui.press("F5");
        QTRY_COMPARE_WITH_TIMEOUT(ui.where(), "PAST in tick 201", 60'000);
    }
};

OECS_TEST_CLASS(BreakpointsPanelTest);
#include "breakpoints_panel_test.moc"
