#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/breakpoints/breakpoint_model.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <oecs/history/timeline.hpp>

using namespace sample;

class BreakpointModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void playStopsAtABreakpointAndSearchFindsTheOneBefore() {
        RecordedWorld past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        past.inspector.selection()->select("");
        QVERIFY(breakpoints.add(0, "Positon.x > 2").contains("Position"));
        QCOMPARE(breakpoints.add(0, "Position.x > 2"), "");
        past.inspector.transport()->setRunning(true);
        QTRY_VERIFY(!past.inspector.transport()->isRunning());
        QCOMPARE(past.world.read<Position>(past.ann).x, 3.0F);
        QCOMPARE(past.inspector.selection()->entity(), past.ann);
        QVERIFY(past.inspector.notices()->text().contains("drift"));
        QCOMPARE(breakpoints.table({"hits"}), "1 hit");

        past.run({"tick 20"});
        breakpoints.searchBack(0);
        QVERIFY(finishes(breakpoints.job()));
        QVERIFY(past.timeline().in_past());
        QCOMPARE(past.world.read<Position>(past.ann).x, 3.0F);
        breakpoints.searchBack(0);
        QVERIFY(finishes(breakpoints.job()));
        QVERIFY(past.inspector.notices()->text().contains("did not happen"));

        breakpoints.setOn(0, false);
        past.inspector.deliverFrame();
        QCOMPARE(breakpoints.table({"on"}), "false");
        breakpoints.remove(0);
        QCOMPARE(breakpoints.count(), 0);
    }

    void aCancelledSearchGoesNowhere() {
        RecordedWorld past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        past.run({"tick 20"});
        QCOMPARE(breakpoints.addForField("Position.x"), "");
        breakpoints.searchBack(0);
        breakpoints.job()->cancel();
        QTest::qWait(100);
        QVERIFY(!past.timeline().in_past());
    }
};

OECS_TEST_CLASS(BreakpointModelTest);
#include "breakpoint_model_test.moc"
