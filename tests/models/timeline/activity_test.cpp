#include "../fixtures.hpp"

#include <models/timeline/activity.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/history/timeline.hpp>

#include <random>

using namespace sample;

class ActivityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void activityIsTheSumOfItsStepsThroughBranchesAndZooms() {
        RecordedWorld past;
        std::mt19937 random(5);
        ActivityIndex index;
        HistoryBookmark bookmark;
        const auto anyMoment = [&] {
            const oecs::History& history = past.timeline().history();
            return history.first() + random() % (history.last() - history.first() + 1);
        };
        for (int round = 0; round < 60; ++round) {
            if (round % 8 == 7) {
                past.travel.goTo(static_cast<double>(anyMoment()));
            }
            past.run({round % 2 == 0 ? "Hurt who=2" : "Hurt who=null", "tick 200", "create"});
            const oecs::History& history = past.timeline().history();
            const auto [from, to] = std::minmax({round % 5 == 0 ? anyMoment() : history.first(), history.last()});
            index.forgetFrom(bookmark.advance(past.timeline()));
            index.cover({from, to});
            // Some rounds end with only a part read.
            while (!index.read(history, QDeadlineTimer(0)) && round % 3 != 0) {
            }
            oecs::Moment covered = from;
            for (const ActivityIndex::Cell& cell : index.cells()) {
                QCOMPARE(cell.from, std::exchange(covered, cell.to));
                QVERIFY2(cell.activity ==
                             Activity::between(history, cell.from, round % 3 != 0 ? cell.to : cell.readTo()),
                         qPrintable(QString("round %1").arg(round)));
            }
            QCOMPARE(covered, to);
            QVERIFY(index.cells().size() <= ActivityIndex::mostCells + 1);
        }
        QVERIFY(index.cellLength() > 1);
    }

    void activityCostsWhatIsNewAndNotTheHistorysLength() {
        RecordedWorld past;
        past.run({"Hurt who=2", "Hurt who=null", "set 2 Health.value=3", "tick 5000"});
        const oecs::History& history = past.timeline().history();
        ActivityIndex index;
        index.cover({0, history.last()});
        QVERIFY(!index.read(history, QDeadlineTimer(0)));
        QVERIFY(index.reads() < 200);
        QVERIFY(index.read(history, QDeadlineTimer::Forever));
        past.run({"tick"});
        index.cover({0, history.last()});
        QVERIFY(index.read(history, QDeadlineTimer::Forever));
        QCOMPARE(index.reads(), history.last());
        Activity total;
        for (const ActivityIndex::Cell& cell : index.cells()) {
            total += cell.activity;
        }
        // Sending a command by hand is an edit too.
        QVERIFY((total == Activity{history.last(), 5001 + 4 + 2, 2, 3, 1}));
    }
};

OECS_TEST_CLASS(ActivityTest);
#include "activity_test.moc"
