#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/timeline/write_history_model.hpp>
#include <models/values/last_writers.hpp>

using namespace sample;

class WriteHistoryModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void historyListsEachFieldsWritesWithTheirCauses() {
        RecordedWorld past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"tick", "Hurt who=2 amount=3", "tick", "set 2 Position.y=5"});
        writes.setPath("Health.value");
        QCOMPARE(writes.table({"sign", "subject", "values", "cause"}),
                 "~ Health.value 10 → 7 tick 2 · Hurt · console; + Health {value: 10} tick 0 · outside");
        QCOMPARE(writes.get(0, "story"),
                 "Written in tick 2 by the command Hurt who=2:v1 amount=3, enqueued by hand, in the console");
        writes.setPath("Position.x");
        QCOMPARE(writes.table({"values", "unmarked"}), "1 → 2 true; 0 → 1 true; {x: 0, y: 0} false");
    }

    void writesToAValueTooLargeToReadInOneSliceAreAllFoundInOrder() {
        Inspector inspector;
        Bag bag;
        bag.items.resize(30'000);
        const oecs::Entity entity = spawn(open(inspector), bag);
        inspector.selection()->setEntity(entity);
        inspector.session()->systems().add("count", [entity](oecs::World& world, oecs::Tick now) {
            world.patch<Bag>(entity, [&](Bag& held) { now.number == 3 ? held.items.pop_back() : void(++held.big); });
        });
        const auto writerOf = [&](const char* path) { return inspector.writers()->of(path).section(" · ", 0, 0); };
        tick(inspector, 2);
        QTRY_COMPARE_WITH_TIMEOUT(writerOf("Bag.items"), "tick 0", 60'000);
        tick(inspector, 28);
        QTRY_COMPARE_WITH_TIMEOUT(writerOf("Bag.items"), "tick 3", 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(writerOf("Bag.big"), "tick 30", 60'000);

        inspector.travel()->goToNamed("15");
        Tested<WriteHistoryModel> writes(&inspector);
        writes.setPath("Bag.big");
        QTRY_COMPARE_WITH_TIMEOUT(writes.count(), 30, 60'000);
        for (int row = 0; row < 29; ++row) {
            QCOMPARE(writes.get(row, "values"), QString("%1 → %2").arg(28 - row).arg(29 - row));
        }
    }

    void aDeadEntityKeepsItsHistoryAndItsHeirHasItsOwn() {
        RecordedWorld past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        past.run({"destroy 2", "create", "add 2 Health value=1"});
        QCOMPARE(writes.table({"values"}).count("destroyed"), 1);
        QVERIFY(!writes.table({"values"}).contains("{value: 1}"));
        past.inspector.selection()->select("2");
        past.inspector.deliverFrame();
        QCOMPARE(writes.table({"sign", "subject"}), "+ Health; + entity");
    }

    void historyAndLastWritersFollowTheMomentAndTheBranch() {
        RecordedWorld past;
        Tested<WriteHistoryModel> writes(&past.inspector);
        LastWriters& writers = *past.inspector.writers();
        past.run({"tick 2", "set 2 Position.y=5", "tick"});
        writes.setPath("Position.x");
        QCOMPARE(writers.of("Position.x"), "tick 3 · drift");
        QCOMPARE(writers.of("Position.y"), "tick 2 · inspector");

        past.run({"goto 1"});
        QCOMPARE(writes.table({"future"}), "true; true; false; false");
        QCOMPARE(writers.of("Position"), "tick 1 · drift");
        QCOMPARE(writers.of("Position.y"), "tick 0 · outside");

        past.run({"set 2 Position.x=50", "tick"});
        QCOMPARE(writes.table({"values"}), "50 → 51; 1 → 50; 0 → 1; {x: 0, y: 0}");
        QCOMPARE(writers.of("Position.y"), "tick 0 · outside");
        QCOMPARE(past.inspector.notices()->text(),
                 "A new branch starts at tick 1. The run that you left is kept as branch 1.");
    }

    void aLongHistoryIsListedInParts() {
        RecordedWorld past;
        past.run({"tick 2500"});
        Tested<WriteHistoryModel> writes(&past.inspector);
        writes.setPath("Position");
        QTRY_VERIFY(writes.hasOlder());
        QCOMPARE(writes.count(), 2000);
        writes.listOlder();
        QTRY_COMPARE(writes.count(), 2501);
        QVERIFY(!writes.hasOlder());
    }

    void theListFollowsTheMomentShownFarIntoThePast() {
        RecordedWorld past;
        past.run({"tick 9000"});
        Tested<WriteHistoryModel> writes(&past.inspector);
        writes.setPath("Position.x");
        past.run({"goto 50"});
        QTRY_VERIFY(writes.hasNewer());
        QCOMPARE(writes.get(writes.shownRow(), "values"), "49 → 50");
        QCOMPARE(writes.get(writes.shownRow() - 1, "values"), "50 → 51");
        QCOMPARE(writes.count() - writes.shownRow(), 51);
        QVERIFY(writes.count() < 4000);
        past.travel.toPresent();
        QTRY_COMPARE(writes.get(0, "values"), "8999 → 9000");
        QCOMPARE(writes.shownRow(), 0);
    }

    void aLastWriterFarBackIsFoundInTheEnd() {
        RecordedWorld past;
        LastWriters& writers = *past.inspector.writers();
        past.run({"tick 3", "set 2 Position.y=5", "tick 9000"});
        QTRY_COMPARE(writers.of("Position.y"), "tick 3 · inspector");
        for (const int tick : {9002, 4000, 4001, 2, 8000}) {
            past.run({"goto " + std::to_string(tick)});
            QCOMPARE(writers.of("Position.x"), QString("tick %1 · drift").arg(tick));
            QVERIFY(writers.isUnmarked("Position.x"));
            QTRY_COMPARE(writers.of("Position.y"), tick > 3 ? "tick 3 · inspector" : "tick 0 · outside");
        }
    }

    void aSearchCanBeCancelledAndTakenUpAgain() {
        RecordedWorld past;
        past.run({"tick 9000"});
        Tested<WriteHistoryModel> writes(&past.inspector);
        writes.setActive(false);
        writes.setPath("Health");
        writes.cancel();
        writes.setActive(true);
        QVERIFY(!writes.isSearching() && writes.hasOlder());
        QCOMPARE(writes.count(), 0);
        writes.listOlder();
        QTRY_COMPARE(writes.table({"values"}), "{value: 10}");
        QVERIFY(!writes.hasOlder());
    }
};

OECS_TEST_CLASS(WriteHistoryModelTest);
#include "write_history_model_test.moc"
