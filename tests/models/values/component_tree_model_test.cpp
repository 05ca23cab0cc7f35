#include "../fixtures.hpp"

#include <models/shell/transport.hpp>

#include <QSignalSpy>

using namespace sample;

struct Owes {
    oecs::Entity source{};
    oecs::Entity target{};
    int coins = 0;
};
OECS_RELATIONSHIP(Owes, coins, OECS_OPTIONS(.many = true));

class ComponentTreeModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyKindOfFieldIsShown() {
        BagTree shown;
        shown.bag().items = {{"key", {1, 2}}};
        shown.bag().prices = {{"red gem", 5}};
        shown.world.add<Frozen>(shown.entity);
        publish(shown.inspector);
        shown.toggle("Bag.items");
        shown.toggle("Bag.items[0]");
        shown.toggle("Bag.prices");
        QCOMPARE(shown.tree.table({"depth", "path", "value"}),
                 "0 Bag; 1 Bag.big 0; 1 Bag.huge 0; 1 Bag.ratio 0; 1 Bag.open false; 1 Bag.mood Calm; 1 Bag.note; "
                 "1 Bag.owner null; 1 Bag.spare null; 1 Bag.items 1 item; 2 Bag.items[0]; 3 Bag.items[0].name key; "
                 "3 Bag.items[0].counts [1, 2]; 1 Bag.prices 1 item; 2 Bag.prices[\"red gem\"] 5; 0 Frozen");
        QCOMPARE(shown.commit("Bag.prices[\"red gem\"]", "6"), "");
        QCOMPARE(shown.bag().prices["red gem"], 6);
    }

    void eachOfManyLinksIsARowThatIsNamedByItsTarget() {
        BagTree shown;
        const oecs::Entity ann = spawn(shown.world, oecs::Name{"Ann"});
        const oecs::Entity bob = spawn(shown.world, oecs::Name{"Bob"});
        shown.world.add(shown.entity, Owes{.target = bob, .coins = 5});
        publish(shown.inspector);
        const QString toBob = "Owes.links[\"4:v1\"]";
        shown.toggle(toBob);
        shown.world.add(shown.entity, Owes{.target = ann});
        publish(shown.inspector);
        QCOMPARE(shown.tree.get(shown.tree.rowOf(toBob), "linkLabel"), "Bob");
        QCOMPARE(shown.commit(toBob + ".coins", "6"), "");
        QCOMPARE(shown.world.read<Owes>(shown.entity, bob).coins, 6);
        shown.tree.remove(shown.tree.rowOf(toBob));
        QCOMPARE(shown.world.targets<Owes>(shown.entity), std::vector{ann});
        shown.tree.remove(shown.tree.rowOf("Owes.links[\"3:v1\"]"));
        QVERIFY(!shown.world.has<Owes>(shown.entity));
    }

    void aValueReadsBackExactlyAsItWasTyped_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("text");
        QTest::newRow("2^53+1") << "Bag.big"
                                << "9007199254740993";
        QTest::newRow("least int64") << "Bag.big"
                                     << "-9223372036854775808";
        QTest::newRow("greatest uint64") << "Bag.huge"
                                         << "18446744073709551615";
        for (const char* text : {"nan", "inf", "-inf", "-0", "3.1415927"}) {
            QTest::newRow(text) << "Bag.ratio" << text;
        }
        QTest::newRow("enum") << "Bag.mood"
                              << "Angry";
        QTest::newRow("optional") << "Bag.spare"
                                  << "4";
        QTest::newRow("entity") << "Bag.owner"
                                << "2:v1";
        QTest::newRow("awkward text") << "Bag.note"
                                      << " a.#{\"\\<b>😀 ";
    }
    void aValueReadsBackExactlyAsItWasTyped() {
        QFETCH(QString, path);
        QFETCH(QString, text);
        BagTree shown;
        QCOMPARE(shown.commit(path, text), "");
        QCOMPARE(shown.value(path), text);

        const auto logged = shown.inspector.session()->commands().size();
        QCOMPARE(shown.commit(path, text), "");
        QCOMPARE(shown.inspector.session()->commands().size(), logged);
    }

    void aValueThatDoesNotFitIsRefusedWithTheReason() {
        BagTree shown;
        QVERIFY(shown.commit("Bag.huge", "18446744073709551616").contains("uint64"));
        QVERIFY(shown.commit("Bag.mood", "Angy").contains("Angry"));
        QVERIFY(!shown.inspector.session()->is_dirty());
    }

    void anOptionalCanBeEmptiedAgain() {
        BagTree shown;
        QCOMPARE(shown.commit("Bag.spare", "4"), "");
        QCOMPARE(shown.commit("Bag.spare", "null"), "");
        QVERIFY(!shown.bag().spare);
    }

    void textThatALineCannotHoldIsQuotedOrCutShort() {
        BagTree shown;
        shown.bag().note = "a\nb";
        publish(shown.inspector);
        QCOMPARE(shown.value("Bag.note"), "\"a\\nb\"");
        QCOMPARE(shown.commit("Bag.note", "\"a\\nc\""), "");
        QCOMPARE(shown.bag().note, "a\nc");

        shown.bag().note.assign(10'000'000, 'x');
        publish(shown.inspector);
        QVERIFY(shown.value("Bag.note").size() < 200);
        QVERIFY(!shown.commit("Bag.note", "x").isEmpty());
    }

    void editingANestedElementChangesOnlyItsRow() {
        BagTree shown;
        shown.bag().items = {{"key", {3, 10}}};
        publish(shown.inspector);
        for (const char* path : {"Bag.items", "Bag.items[0]", "Bag.items[0].counts"}) {
            shown.toggle(path);
        }
        const QString before = shown.tree.table({"path", "value"});
        const QSignalSpy changed(&shown.tree, &QAbstractItemModel::dataChanged);
        QCOMPARE(shown.commit("Bag.items[0].counts[1]", "7"), "");
        QCOMPARE(shown.bag().items[0].counts, (std::vector{3, 7}));
        QCOMPARE(shown.tree.table({"path", "value"}), QString(before).replace("[1] 10", "[1] 7"));
        QCOMPARE(changed.size(), 1);
    }

    void aLongListIsShownAPageAtATime() {
        BagTree shown;
        shown.bag().items.resize(250);
        publish(shown.inspector);
        const int closed = shown.tree.count();
        shown.toggle("Bag.items");
        QCOMPARE(shown.tree.count(), closed + 101);
        QCOMPARE(shown.tree.get(shown.tree.rowOf("Bag.items+"), "name"), "150 more");
        shown.toggle("Bag.items+");
        shown.toggle("Bag.items+");
        QCOMPARE(shown.tree.count(), closed + 250);
    }

    void aRowOutlastsChangesOnBothSidesOfIt() {
        BagTree shown;
        shown.world.add(shown.entity, Health{});
        publish(shown.inspector);
        const QPersistentModelIndex kept = shown.tree.index(shown.tree.rowOf("Health.value"));
        shown.world.remove<Bag>(shown.entity);
        shown.world.add<Frozen>(shown.entity);
        shown.world.add(shown.entity, Position{});
        publish(shown.inspector);
        QCOMPARE(shown.tree.table({"path"}), "Frozen; Health; Health.value; Position; Position.x; Position.y");
        QCOMPARE(kept.row(), 2);
    }

    void anUnmarkedWriteIsShownAndFlashes() {
        BagTree shown;
        shown.world.add(shown.entity, Position{});
        publish(shown.inspector);
        QCOMPARE(shown.value("Position.x"), "0");
        shown.inspector.transport()->stepLogical();
        QTRY_COMPARE(shown.value("Position.x"), "1");
        QVERIFY(shown.tree.get(shown.tree.rowOf("Position.x"), "changedAt").toDouble() > 0);
        QCOMPARE(shown.tree.get(shown.tree.rowOf("Position.y"), "changedAt").toDouble(), 0);
    }
};

OECS_TEST_CLASS(ComponentTreeModelTest);
#include "component_tree_model_test.moc"
