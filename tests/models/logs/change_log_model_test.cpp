#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/logs/change_log_model.hpp>

using namespace sample;
using oecs::Entity;

class ChangeLogModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fewerWritesToALargeValueAreReadAtATime() {
        Inspector inspector;
        Bag bag;
        bag.items.resize(20'000);
        const oecs::Entity entity = spawn(open(inspector), bag);
        inspector.session()->systems().add(
            "count", [entity](oecs::World& world) { world.patch<Bag>(entity, [](Bag& held) { ++held.big; }); });
        tick(inspector, 120);
        Tested<ChangeLogModel> changes(&inspector);
        const auto lines = [&] {
            do {
                inspector.deliverFrame();
            } while (changes.property("searching").toBool());
            return changes.count();
        };
        QCOMPARE(lines(), 51);
        changes.reachEnd(true);
        QCOMPARE(lines(), 102);
    }

    void theChangeLogGivesWriterAndOldAndNewValues() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity ann = spawn(world, oecs::Name{"Ann"}, Health{10});
        publish(inspector);
        Tested<ChangeLogModel> log(&inspector);
        log.clear();
        inspector.session()->send(oecs::ValueView::of(Hurt{ann, 3}));
        publish(inspector);
        QCOMPARE(log.text(), "0\tHurt\t~\tHealth.value\tAnn\t10 → 7\t\n");
        QCOMPARE(log.get(0, "entity"), "2:v1");
    }

    void eachChangedFieldIsALineAndEachFilterKeepsItsOwn() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        spawn(world, oecs::Name{"Ann"}, Position{});
        const Entity bob = spawn(world, oecs::Name{"Bob"}, Position{5, 0}, Frozen{});
        publish(inspector);
        Tested<ChangeLogModel> log(&inspector);
        log.clear();
        tick(inspector);
        edit(inspector, bob, "Position", "", "{x: 1, y: 2}");
        const QStringList columns{"subject", "label", "detail", "flag"};
        const QString ann = "Position.x Ann 0 → 1 unmarked";
        const QString drifted = "Position.x Bob 5 → 6 unmarked";
        const QString edited = "Position.x Bob 6 → 1; Position.y Bob 0 → 2";
        QTRY_COMPARE(log.table(columns), ann + "; " + drifted + "; " + edited);

        const std::vector<std::tuple<const char*, QVariant, QString>> filters{
            {"kind", log.kinds().indexOf("Unmarked"), ann + "; " + drifted},
            {"writer", "inspector", edited},
            {"entity", "3:v1", drifted + "; " + edited},
            {"query", "!Frozen", ann},
            {"type", "Health", ""}};
        for (const auto& [name, value, expected] : filters) {
            const QVariant before = log.property(name);
            log.setProperty(name, value);
            QTRY_COMPARE(log.table(columns), expected);
            log.setProperty(name, before);
        }
    }

    void aBulkChangeIsOneLineThatOpensAndFormatsOnlyWhatIsRead() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.clone(spawn(world, Position{}), 99'999);
        world.get<Position>(world.find(100'001)).x = 50;
        publish(inspector);
        ChangeLogModel log;
        log.setInspector(&inspector);
        log.clear();
        tick(inspector, 10);
        QTRY_COMPARE(log.count(), 10);
        QCOMPARE(log.get(1, "label"), "100,000 entities");
        log.toggle(1);
        QCOMPARE(log.count(), 100'010);
        QCOMPARE(log.get(100'001, "detail"), "x: 51 → 52");
        QCOMPARE(log.get(100'002, "tick"), "3");
        QVERIFY(log.rowsFormatted() < 20);
        log.toggle(500);
        QCOMPARE(log.count(), 10);

        log.setProperty("query", "Position.x > 50");
        QTRY_COMPARE(log.count(), 10);
        QCOMPARE(log.get(0, "detail"), "50 → 51");
    }

    void theLogIsBoundedAndAHiddenOneFormatsNothing() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.clone(spawn(world, Position{}), 9);
        const Entity bag = spawn(world, Bag{});
        publish(inspector);
        ChangeLogModel log;
        log.setInspector(&inspector);
        log.clear();
        log.setActive(false);
        tick(inspector, 10'100);
        edit(inspector, bag, "Bag", "note", QByteArray(10'000'000, 'x').toStdString());
        QCOMPARE(log.rowsFormatted(), 0);
        log.setActive(true);
        QTRY_COMPARE_WITH_TIMEOUT(log.get(log.count() - 1, "subject"), "Bag.note", 60'000);
        QTRY_COMPARE(log.property("listed"), "ticks 9901 to 10100");
        QCOMPARE(log.count(), 2001);
        QVERIFY(log.get(log.count() - 1, "detail").toString().size() < 200);
    }

    void theLogListsEveryLineAroundTheMomentShownAndMoreOnRequest() {
        RecordedWorld past;
        past.run({"tick 12000"});
        ChangeLogModel log;
        log.setInspector(&past.inspector);
        // Each tick has one line, so the rows must be those of the ticks in turn.
        const auto listedTicks = [&] {
            const int first = log.get(0, "tick").toInt();
            for (int row = 0; row < log.count(); ++row) {
                if (log.get(row, "detail") != QString("%1 → %2").arg(first + row - 1).arg(first + row)) {
                    return QString("row %1 is wrong").arg(row);
                }
            }
            return QString("%1 to %2").arg(first).arg(first + log.count() - 1);
        };
        const auto isRead = [&] { return !log.property("searching").toBool(); };
        past.run({"goto 5000"});
        QTRY_VERIFY(isRead());
        QCOMPARE(listedTicks(), "3001 to 7000");
        QCOMPARE(log.get(log.firstFutureRow(), "tick"), "5001");
        past.run({"goto 4500"});
        QTRY_VERIFY(isRead());
        QCOMPARE(listedTicks(), "2501 to 7000");
        log.reachEnd(false);
        past.inspector.deliverFrame();
        QTRY_VERIFY(isRead());
        QCOMPARE(listedTicks(), "2501 to 9000");

        log.setFilter("11999 12000");
        QTRY_COMPARE_WITH_TIMEOUT(log.count(), 1, 60'000);
        QCOMPARE(log.get(0, "tick"), "12000");
    }

    void theFutureIsDimmedAndABranchReplacesIt() {
        Inspector inspector;
        const Entity mover = spawn(open(inspector), Position{});
        publish(inspector);
        Tested<ChangeLogModel> log(&inspector);
        log.clear();
        tick(inspector, 3);
        QTRY_COMPARE(log.count(), 3);
        log.visit(0);
        inspector.deliverFrame();
        QCOMPARE(log.table({"tick", "future"}), "1 false; 2 true; 3 true");
        edit(inspector, mover, "Position", "x", "9");
        QTRY_COMPARE(log.table({"detail", "future"}), "0 → 1 false; 1 → 9 false");
        QCOMPARE(log.dropped(), 0.0);
    }
};

OECS_TEST_CLASS(ChangeLogModelTest);
#include "change_log_model_test.moc"
