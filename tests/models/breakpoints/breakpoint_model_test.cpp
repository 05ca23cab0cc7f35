#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/breakpoints/breakpoint_model.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <oecs/history/timeline.hpp>
#include <oecs/schema/type_builder.hpp>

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

    void breakpointsComeBackWithTheirGameAndOneThatDoesNotFitWaits() {
        RecordedWorld past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        breakpoints.setActive(false);
        past.world.register_type(*oecs::TypeBuilder::component("Rare").build());
        past.run({"break Rare", "break count > 3 Health", "break nan"});
        breakpoints.setOn(2, false);
        past.inspector.deliverFrame();
        breakpoints.setActive(true);

        open(past.inspector);
        past.inspector.deliverFrame();
        QCOMPARE(breakpoints.table({"text", "on", "unfit"}),
                 "count > 3 Health true false; nan false false; Rare false true");
        QVERIFY(breakpoints.get(2, "lastHit").toString().contains("there is no type \"Rare\""));
        QVERIFY(breakpoints.replace("nan", "Helth").contains("did you mean"));
        QCOMPARE(breakpoints.replace("nan", "event"), "");
        past.inspector.deliverFrame();

        open(past.inspector).register_type(*oecs::TypeBuilder::component("Rare").build());
        past.inspector.deliverFrame();
        QCOMPARE(breakpoints.table({"text", "on"}), "count > 3 Health true; event false; Rare true");
    }

    void aCancelledSearchGoesNowhere() {
        RecordedWorld past;
        Tested<BreakpointModel> breakpoints(&past.inspector);
        past.run({"tick 20"});
        QCOMPARE(breakpoints.addForField("2:v1", "Position.x"), "");
        breakpoints.searchBack(0);
        breakpoints.job()->cancel();
        QTest::qWait(100);
        QVERIFY(!past.timeline().in_past());
    }
};

OECS_TEST_CLASS(BreakpointModelTest);
#include "breakpoint_model_test.moc"
