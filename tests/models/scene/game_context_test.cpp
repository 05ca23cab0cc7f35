#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/scene/game_context.hpp>

#include <QSignalSpy>

using namespace sample;
using oecs::Entity;

class GameContextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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

    void aLiveSingletonFollowsEveryWriteAndIsQuietOtherwise() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.set_singleton(Health{5});
        GameContext game(&inspector);
        LiveSingleton health;
        health.setType("Health");
        health.setGame(&game);
        const QSignalSpy changed(&health, &LiveSingleton::valueChanged);
        inspector.deliverFrame();
        QCOMPARE(changed.size(), 0);

        world.get<Health>(Entity::singleton).value = 6;
        inspector.deliverFrame();
        QCOMPARE(health.value().toMap()["value"], 6);
        world.remove<Health>(Entity::singleton);
        inspector.deliverFrame();
        QVERIFY(!health.isPresent());
        world.set_singleton(Health{6});
        inspector.deliverFrame();
        QCOMPARE(health.value().toMap()["value"], 6);
        QCOMPARE(changed.size(), 3);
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
};

OECS_TEST_CLASS(GameContextTest);
#include "game_context_test.moc"
