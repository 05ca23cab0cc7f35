#include <support/sample_world.hpp>
#include <support/tested_model.hpp>

#include <models/entities/entity_list_model.hpp>
#include <models/entities/reference_model.hpp>
#include <models/logs/change_log_model.hpp>
#include <models/logs/session_logs.hpp>
#include <models/scene/game_context.hpp>
#include <models/scene/scatter.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/presentation.hpp>
#include <models/shell/selection.hpp>

#include <QQuickWindow>
#include <QSignalSpy>
#include <QTest>

#include <random>

using namespace sample;
using oecs::Entity;

class ListsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theEntityListShowsTheSingletonsThenEveryEntityByLabel() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity first = spawn(world, oecs::Name{"<b>Ann</b>"});
        spawn(world, oecs::Name{"Bob"});
        const Tested<EntityListModel> list(&inspector);
        QCOMPARE(list.table({"entity", "label"}), "singleton Singletons; 2:v1 <b>Ann</b>; 3:v1 Bob");

        world.destroy(first);
        spawn(world, oecs::Name{"Cy"});
        publish(inspector);
        QCOMPARE(list.table({"entity", "label"}), "singleton Singletons; 2:v2 Cy; 3:v1 Bob");

        inspector.setSession(nullptr);
        QCOMPARE(list.count(), 0);
    }

    void theEntityListEqualsTheWorldUnderRandomChurn() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Tested<EntityListModel> list(&inspector);
        std::mt19937 random(7);
        std::vector<Entity> alive;
        for (int frame = 0; frame < 60; ++frame) {
            for (unsigned left = random() % (frame % 10 == 0 ? 900 : 12); left > 0; --left) {
                if (random() % 5 < 3 || alive.empty()) {
                    alive.push_back(world.create());
                } else {
                    std::swap(alive[random() % alive.size()], alive.back());
                    world.destroy(alive.back());
                    alive.pop_back();
                }
            }
            publish(inspector);
            std::ranges::sort(alive, std::less<>());
            QStringList expected{"singleton"};
            for (const Entity entity : alive) {
                expected << toQt(entity);
            }
            QTRY_COMPARE(list.table({"entity"}), expected.join("; "));
        }
    }

    void anEntityThatComesAndGoesWithinAFrameIsNeverAnnounced() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Tested<EntityListModel> list(&inspector);
        const QSignalSpy inserted(&list, &QAbstractItemModel::rowsInserted);
        const Entity brief = world.create();
        inspector.session()->drain();
        world.destroy(brief);
        publish(inspector);
        QCOMPARE(inserted.size(), 0);
    }

    void workFollowsTheRowsInSightAndAHiddenListDoesNone() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        for (int i = 0; i < 100'000; ++i) {
            spawn(world, Position{});
        }
        Tested<EntityListModel> list(&inspector);
        QTRY_COMPARE(list.entityCount(), 100'000);
        list.setRowsInSight(99'981, 100'000);
        for (int row = 99'981; row <= 100'000; ++row) {
            QCOMPARE(list.get(row, "changedAt").toDouble(), 0);
        }

        const qint64 before = list.rowsFormatted();
        inspector.session()->tick();
        inspector.deliverFrame();
        // The rows in sight, and the first, which the tester reads.
        QCOMPARE(list.rowsFormatted() - before, 21);
        QVERIFY(list.get(100'000, "changedAt").toDouble() > 0);

        list.setActive(false);
        spawn(world, Position{});
        publish(inspector);
        QCOMPARE(list.rowsFormatted() - before, 21);
        list.setActive(true);
        QCOMPARE(list.entityCount(), 100'001);
    }

    void referencesFollowTheSelectionAndItsSources() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity leader = spawn(world, oecs::Name{"Leader"});
        const Entity second = spawn(world, oecs::Name{"Second"}, Follows{.target = leader});
        world.add(leader, Follows{.target = leader});
        const Tested<ReferenceModel> references(&inspector);
        inspector.selection()->setEntity(leader);
        publish(inspector);
        QCOMPARE(references.table({"kind", "label"}), "Follows Leader; Follows Second");

        world.set(leader, Follows{.target = second});
        publish(inspector);
        QCOMPARE(references.table({"label"}), "Second");
        inspector.selection()->setEntity(second);
        inspector.deliverFrame();
        QCOMPARE(references.table({"label"}), "Leader");
        world.destroy(second);
        publish(inspector);
        QCOMPARE(references.count(), 0);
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

    void aCommandIsPendingAndThenDoneOrFailedEvenUnderAFilter() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity healthy = spawn(world, Health{});
        const Entity bare = world.create();
        const Tested<CommandLogModel> log(&inspector);
        Tested<CommandLogModel> failures(&inspector);
        failures.setFilter("hurt FAILED");
        inspector.session()->send(oecs::ValueView::of(Hurt{healthy, 3}));
        inspector.session()->send(oecs::ValueView::of(Hurt{bare, 1}));
        inspector.deliverFrame();
        QCOMPARE(log.table({"status", "command"}), "pending Hurt who=2:v1 amount=3; pending Hurt who=3:v1 amount=1");
        QCOMPARE(failures.count(), 0);

        publish(inspector);
        QCOMPARE(log.table({"status"}), "done; failed");
        QTRY_COMPARE(failures.table({"command"}), "Hurt who=3:v1 amount=1");
        QVERIFY(failures.get(0, "reason").toString().contains("Health"));
        QVERIFY(inspector.notices()->text().contains(failures.get(0, "reason").toString()));
    }

    void aFullLogDropsItsOldestLinesAndCountsThem() {
        Inspector inspector;
        const Entity victim = spawn(open(inspector), Health{});
        Tested<CommandLogModel> log(&inspector);
        Tested<CommandLogModel> filtered(&inspector);
        filtered.setFilter("amount=-");
        for (int i = 0; i < 100'005; ++i) {
            inspector.session()->send(oecs::ValueView::of(Hurt{victim, i % 50'000 == 0 ? -i - 1 : i % 2}));
            if (i % 30'000 == 0) {
                publish(inspector);
            }
        }
        publish(inspector);
        QCOMPARE(log.count(), 100'000);
        QCOMPARE(log.dropped(), 5);
        QTRY_COMPARE_WITH_TIMEOUT(filtered.table({"command"}),
                                  "Hurt who=2:v1 amount=-50001; Hurt who=2:v1 amount=-100001", 60'000);
        log.clear();
        QCOMPARE(log.count(), 0);
        QCOMPARE(log.dropped(), 0);
    }

    void aLiveQueryGivesAViewItsRowsAndTheirValues() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity weak = spawn(world, Health{1});
        spawn(world, Health{9},
              Bag{.big = (std::int64_t{1} << 53) + 1,
                  .mood = Mood::Angry,
                  .note = {},
                  .owner = weak,
                  .spare = {},
                  .items = {{"key", {4}}},
                  .prices = {}});
        GameContext game(&inspector);
        Tested<LiveQuery> strong;
        strong.setQuery("Health.value > 5");
        strong.setGame(&game);
        QCOMPARE(strong.table({"entity"}), "3:v1");
        const QVariantMap bag = strong.rows()[0].toMap()["components"].toMap()["Bag"].toMap();
        QCOMPARE(bag["big"], QVariant("9007199254740993"));
        QCOMPARE(bag["mood"], "Angry");
        QCOMPARE(bag["owner"], "2:v1");
        QCOMPARE(bag["items"].toList()[0].toMap()["counts"], QVariantList{4});

        const QSignalSpy changed(&strong, &LiveQuery::rowsChanged);
        inspector.deliverFrame();
        QCOMPARE(changed.size(), 0);
        QVERIFY(game.set("2:v1", "Health.value", 1e6));
        inspector.deliverFrame();
        QCOMPARE(strong.table({"entity"}), "2:v1; 3:v1");
        QCOMPARE(changed.size(), 1);

        strong.setQuery("Helth");
        QVERIFY(strong.error().contains("Health"));
        QCOMPARE(strong.count(), 0);
    }

    void aViewsCommandRunsAtOnceWhilePausedAndItsEditsCanBeUndone() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.set_singleton(Health{5});
        GameContext game(&inspector);
        LiveSingleton health;
        health.setType("Health");
        health.setGame(&game);

        QVERIFY(game.send("Hurt", {{"who", "singleton"}, {"amount", 2.0}}));
        QTRY_COMPARE(health.value().toMap()["value"], 3);
        QCOMPARE(world.tick(), 1U);
        QVERIFY(!game.send("Hurt", {{"amount", 2.5}}));
        QVERIFY(health.set("value", 8));
        QTRY_COMPARE(health.value().toMap()["value"], 8);
        inspector.session()->edit().undo();
        QCOMPARE(world.read_singleton<Health>().value, 3);
    }

    void aScatterDrawsEachMatchInItsColourAndPicksTheNearest() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        spawn(world, Position{10, 20}, Health{0});
        spawn(world, Position{70, 50}, Health{1});
        spawn(world, Position{40, 40}, Health{1}, Frozen{});
        spawn(world, Position{std::numeric_limits<float>::quiet_NaN(), 1e30F}, Health{1});
        GameContext game(&inspector);
        QQuickWindow window;
        window.setColor(Qt::black);
        window.resize(100, 100);
        Scatter scatter(window.contentItem());
        scatter.setSize({100, 100});
        scatter.setGame(&game);
        scatter.setProperty("xField", "Position.x");
        scatter.setProperty("yField", "Position.y");
        scatter.setProperty("query", "!Frozen");
        scatter.setProperty("colourField", "Health.value");
        scatter.setProperty("colours", QVariantList{"red", "blue"});
        scatter.setProperty("bounds", QRectF(0, 0, 100, 100));
        window.show();
        QVERIFY(QTest::qWaitForWindowExposed(&window));

        const QImage picture = window.grabWindow();
        QCOMPARE(scatter.count(), 2);
        QCOMPARE(picture.pixelColor(10, 20), QColor("red"));
        QCOMPARE(picture.pixelColor(70, 50), QColor("blue"));
        QCOMPARE(picture.pixelColor(40, 40), QColor("black"));
        QCOMPARE(scatter.entityAt(40, 40), "");
        QTest::mouseClick(&window, Qt::LeftButton, {}, {73, 52});
        QCOMPARE(game.selected(), "3:v1");

        scatter.setProperty("xField", "Position.z");
        window.grabWindow();
        QVERIFY(scatter.error().contains("\"z\""));
        QCOMPARE(scatter.count(), 0);
    }
};

QTEST_MAIN(ListsTest)
#include "lists_test.moc"
