#include "../fixtures.hpp"

#include <models/timeline/activity.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/history/timeline.hpp>

#include <random>

using namespace sample;

class ActivityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void activityIsTheSumOfItsStepsThroughBranchesAndDrops() {
        RecordedWorld past;
        past.inspector.session()->set_history_limit(400'000);
        std::mt19937 random(5);
        ActivityIndex index;
        HistoryBookmark bookmark;
        const auto anyMoment = [&] {
            const oecs::History& history = past.timeline().history();
            return history.first() + random() % (history.last() - history.first() + 1);
        };
        for (int round = 0; round < 60; ++round) {
            if (round % 4 == 3) {
                past.travel.goTo(static_cast<double>(anyMoment()));
            }
            past.run({round % 2 == 0 ? "Hurt who=2" : "Hurt who=null", "tick 40", "create"});
            const oecs::History& history = past.timeline().history();
            index.forgetFrom(bookmark.advance(past.timeline()));
            index.catchUp(history);
            const auto [from, to] = std::minmax({anyMoment(), anyMoment()});
            QVERIFY2(index.between(history, from, to) == ActivityIndex().between(history, from, to),
                     qPrintable(QString("round %1").arg(round)));
        }
        QVERIFY(past.timeline().history().first() > 0);
    }

    void activityCostsWhatIsNewAndNotTheHistorysLength() {
        RecordedWorld past;
        past.run({"Hurt who=2", "Hurt who=null", "set 2 Health.value=3", "tick 5000"});
        const oecs::History& history = past.timeline().history();
        ActivityIndex index;
        index.catchUp(history);
        const std::uint64_t before = index.reads();
        past.run({"tick"});
        index.catchUp(history);
        // Sending a command by hand is an edit too.
        QVERIFY((index.between(history, 0, history.last()) == Activity{5001 + 4 + 2, 2, 3, 1}));
        QVERIFY(index.reads() - before < 100);
    }
};

OECS_TEST_CLASS(ActivityTest);
#include "activity_test.moc"
