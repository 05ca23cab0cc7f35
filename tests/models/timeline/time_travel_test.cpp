#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/timeline/time_travel.hpp>
#include <models/timeline/write_history_model.hpp>

#include <oecs/history/timeline.hpp>

#include <QSignalSpy>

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
