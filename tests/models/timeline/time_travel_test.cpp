#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/timeline/time_travel.hpp>
#include <models/timeline/write_history_model.hpp>

#include <oecs/history/timeline.hpp>

#include <QSignalSpy>

#include <sstream>

using namespace sample;

class TimeTravelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void scrubbingSeeksOnceAFrameAndEndsAtTheLastMoment() {
        RecordedWorld past;
        past.run({"tick 50"});
        const QSignalSpy moves(&past.travel, &TimeTravel::changed);
        for (int moment = 10; moment <= 100; ++moment) {
            past.travel.scrubTo(moment);
        }
        QTRY_COMPARE(past.timeline().moment(), 100U);
        QCOMPARE(moves.size(), 2);
    }

    void aTypedTickIsLookedForInTheRunThatIsShown() {
        RecordedWorld past;
        past.run({"tick 3"});
        const std::string early = oecs::save_to_bytes(past.world);
        past.run({"tick 17"});
        std::istringstream saved(early);
        oecs::load(past.world, saved);
        past.run({"Hurt who=2", "tick 7"});
        QCOMPARE(past.travel.goToNamed("8"), "");
        QCOMPARE(past.travel.lastTick() + ' ' + QString::number(past.health()), "10 9");
        QCOMPARE(past.travel.goToNamed("15"), "");
        QVERIFY(past.travel.isBeforeRestart());
        QCOMPARE(past.travel.goToNamed("8"), "");
        QCOMPARE(past.travel.position(), "tick 8");
        QCOMPARE(past.travel.lastTick() + ' ' + QString::number(past.health()), "20 10");
        QVERIFY(past.travel.goToNamed("99").startsWith("tick 99 is not in the history"));
        QCOMPARE(past.travel.goToNamed("soon"), "Type the number of a tick, start or present");
    }

    void aLinkToAMomentThatIsGoneSpeaksOfTicks() {
        RecordedWorld past;
        past.run({"tick 3"});
        past.travel.goTo(23422);
        QCOMPARE(past.inspector.notices()->text(), "That tick is no longer in the history, which holds ticks 0 to 3.");
    }

    void aPastCommandIsChangedOrSkippedAndTheRestReplayed() {
        RecordedWorld past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"Hurt who=2 amount=3", "tick", "Hurt who=2", "tick"});
        writes.setPath("Health");
        const double step = writes.get(1, "command").toDouble();
        QCOMPARE(past.travel.commandAt(step)["line"], "Hurt who=2:v1 amount=3");
        QVERIFY(past.travel.amend(step, "Hurt amont=5").contains("amount"));
        QCOMPARE(past.travel.amend(step, "Hurt who=2 amount=5"), "");
        QTRY_COMPARE(past.health(), 4);
        past.inspector.deliverFrame();
        QCOMPARE(past.travel.amend(writes.get(0, "command").toDouble(), ""), "");
        QTRY_COMPARE(past.health(), 5);
        past.travel.switchTo(1);
        QCOMPARE(past.health(), 6);
    }
};

OECS_TEST_CLASS(TimeTravelTest);
#include "time_travel_test.moc"
