#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/watches/probe_list.hpp>

using namespace sample;

class ProbeListTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void watchesShowTheMomentAndSayWhyTheyHaveNoValue() {
        RecordedWorld past;
        Tested<ProbeList> watches(&past.inspector);
        past.run({"add 2 Bag big=9007199254740993 owner=2 items=[{name: \"rope\"}]"});
        for (const char* path : {"Position.x", "Bag.big", "Bag.owner", "Bag.items[0].name", "Position.x"}) {
            QVERIFY(watches.pinField("2:v1", path));
        }
        QVERIFY(watches.pinCount("Position.x > 2"));
        QVERIFY(!watches.pinField("2:v1", "Position.z") && !watches.pinCount("Health.value >"));
        past.run({"tick 3"});
        QCOMPARE(watches.table({"value"}), "3; 9007199254740993; Ann; \"rope\"; 1");
        past.run({"destroy 2"});
        QCOMPARE(watches.get(0, "fault").toString(), "The entity is not alive at the moment shown");
        past.run({"goto 1"});
        QCOMPARE(watches.table({"value"}), "1; 9007199254740993; Ann; \"rope\"; 0");
    }

    void watchesComeBackWithTheirGameAndWhatIsNoWatchIsSkipped() {
        RecordedWorld past;
        Tested<ProbeList> watches(&past.inspector);
        past.inspector.memory()->setList("watches", {7, QVariantMap{{"entity", "nobody"}}});
        watches.setMemoryKey("watches");
        QVERIFY(watches.pinField("2:v1", "Health.value") && watches.pinCount("Frozen") && watches.pinCount("Health"));
        watches.unpin(1);
        spawn(open(past.inspector), Health{3});
        publish(past.inspector);
        QCOMPARE(watches.table({"title", "value"}), "Health.value 3; Health 1");
    }
};

OECS_TEST_CLASS(ProbeListTest);
#include "probe_list_test.moc"
