// The query terms `changed` and `added`, on one thread and on several.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::names_of;

namespace sample {

/// Counts how often it was told of a change, and writes what it watches.
struct Clamp {
    int visits = 0;
    void tick(Health& health) {
        ++visits;
        health.points = std::min(health.points, 100);
    }
};
OECS_BEHAVIOUR(Clamp, visits);

struct Tally {
    std::size_t seen = 0;
    void run(World& world) { seen += world.count(world.query().changed<Health>().build()); }
};
OECS_SYSTEM(Tally, seen);

struct Census {
    std::size_t seen = 0;
    void run(World& world) { seen += world.count(world.query().changed<Health>().build()); }
};
OECS_SYSTEM(Census, seen, OECS_OPTIONS(.former_name = "Tally"));

} // namespace sample

namespace {

/// A world with the entities 2, 3 and 4, and a system that lists what has changed and what was added.
struct Watched {
    Watched() {
        for (int i = 0; i < 3; ++i) {
            world.create<Health>();
        }
        add_watch();
    }
    void add_watch() {
        systems.add("watch", changed, [this](World& own, const Query& query) {
            seen = ids_of(own.entities(query)) + " / " + ids_of(own.entities(own.query().added<Health>().build()));
            act();
        });
    }
    std::string tick() {
        seen = "nothing";
        systems.run_logical();
        return seen;
    }
    void hurt(std::uint32_t id) { Hurt{world.find(id)}.execute(world); }

    World world;
    SystemGroup systems{world};
    Query changed = world.query().changed<Health>().build();
    std::string seen;
    std::function<void()> act = [] {};
};

} // namespace

class SchedulerChangedTest : public QObject {
    Q_OBJECT

private slots:
    void aSystemSeesEverythingAtFirstAndThenEachMarkAndAdditionOnce() {
        Watched game;
        COMPARE_TEXT(game.tick(), "2 3 4 / 2 3 4");
        COMPARE_TEXT(game.tick(), " / ");
        game.hurt(4);
        game.hurt(4);
        game.world.get<Health>(game.world.find(3)).points = 1;
        game.world.create<Health>();
        COMPARE_TEXT(game.tick(), "4 5 / 5");
        game.world.mark_modified<Health>(Query{});
        COMPARE_TEXT(game.tick(), "2 3 4 5 / ");
        COMPARE_TEXT(game.tick(), " / ");
    }

    void aComponentThatWentIsNotSeenAndOneThatCameBackIsAdded() {
        Watched game;
        game.tick();
        const std::string before = save_to_bytes(game.world);
        game.world.add<Health>(Entity::singleton);
        game.world.remove_singleton<Health>();
        QVERIFY(save_to_bytes(game.world) == before);
        game.hurt(2);
        game.world.destroy(game.world.find(2));
        game.world.create<Position>();
        game.world.remove<Health>(game.world.find(3));
        game.world.add<Health>(game.world.find(3));
        COMPARE_TEXT(game.tick(), "3 / 3");
    }

    void eachSystemHasItsOwnViewOfOneQuery() {
        Watched game;
        std::string later;
        game.systems.add("hurt", [&] { game.world.tick() == 1 ? game.hurt(3) : void(); });
        game.systems.add("later", [&](World& world) { later = ids_of(world.entities(game.changed)); });
        game.tick();
        COMPARE_TEXT(game.tick() + " and " + later, " /  and 3");
        COMPARE_TEXT(game.tick() + " and " + later, "3 /  and ");
    }

    void aSystemIsToldOfItsOwnAdditionsAndCommandsButNotOfItsOwnMarks() {
        Watched game;
        game.tick();
        game.act = [&] {
            game.hurt(2);
            game.world.create<Health>();
            game.world.commands().enqueue(Hurt{game.world.find(3)});
            game.world.execute_commands();
            game.seen += " then " + ids_of(game.world.entities(game.changed));
        };
        COMPARE_TEXT(game.tick(), " /  then ");
        game.act = [] {};
        COMPARE_TEXT(game.tick(), "3 5 / 5");
    }

    void aSystemThatIsOffOrThrowsMissesNothing() {
        Watched game;
        game.tick();
        game.systems.set_enabled("watch", false);
        game.hurt(2);
        COMPARE_TEXT(game.tick(), "nothing");
        game.systems.set_enabled("watch", true);
        game.act = [] { throw Error{"no"}; };
        COMPARE_ERROR(game.tick(), "no");
        game.act = [] {};
        game.hurt(3);
        COMPARE_TEXT(game.tick(), "2 3 / ");
    }

    void aSystemThatIsRemovedAndAddedAgainIsNew() {
        Watched game;
        game.tick();
        game.systems.remove("watch");
        game.add_watch();
        COMPARE_TEXT(game.tick(), "2 3 4 / 2 3 4");
    }

    void outsideASystemTheTermsAreRefusedButInTheQueryThatDescribesOne() {
        Watched game;
        const std::string cause = "changed<Health> means since this system last ran, so only a system can ask it, in a "
                                  "tick of its group; elsewhere use observe_component";
        COMPARE_ERROR(game.world.count(game.changed), "count: " + cause);
        COMPARE_ERROR(game.world.for_each<Health>(game.changed, [](Health&) {}), "for_each: " + cause);
        COMPARE_ERROR(game.world.mark_modified<Position>(game.changed), "mark_modified: " + cause);
        COMPARE_ERROR(game.systems.run([&](World& world) { (void)world.count(game.changed); }), "count: " + cause);
        COMPARE_ERROR(game.world.observe(game.changed),
                      "observe: the query changed(Health) asks what has happened since a system last ran; a subscriber "
                      "hears every change, so use with");

        const Query described = *game.systems.systems().front().query;
        const std::string before = save_to_bytes(game.world);
        QCOMPARE(game.world.count(described), 3U);
        QVERIFY(save_to_bytes(game.world) == before);
        game.tick();
        game.hurt(3);
        COMPARE_TEXT(ids_of(game.world.entities(described)), "3");
        const Query mixed =
            game.world.query().with<Position>().changed<Health>().added<Name>().without<Frozen>().build();
        COMPARE_TEXT(to_string(mixed, game.world.schema()), "Position, changed(Health), added(Name), !Frozen");
    }

    void toAskIsToReadSoASystemThatDeclaresItsAccessMustDeclareIt() {
        World world;
        SystemGroup systems{world};
        const Query changed = world.query().changed<Health>().build();
        systems.add("declared", changed, [](World& own, const Query& query, Commands) { (void)own.count(query); });
        COMPARE_TEXT(names_of(world, systems.systems().front().reads), "Health");
        systems.add("sly", Access{}.reads<Position>(), [&](World& own) { (void)own.count(changed); });
        COMPARE_ERROR(systems.run_logical(),
                      "count<Health>: the system \"sly\" declares its access, but not that it reads Health");
    }

    void aSaveAndACopyHoldWhatIsUnseen() {
        Watched game;
        game.tick();
        game.hurt(3);
        game.world.create<Health>();
        const std::string bytes = save_to_bytes(game.world);

        World without_systems;
        QVERIFY(load_from_bytes(without_systems, bytes).empty());
        QVERIFY(save_to_bytes(without_systems) == bytes);
        Watched copy;
        copy.world.copy_from(without_systems);
        QVERIFY(save_to_bytes(copy.world) == bytes);
        COMPARE_TEXT(copy.tick(), "3 5 / 5");

        game.tick();
        game.hurt(2);
        load_from_bytes(game.world, bytes);
        COMPARE_TEXT(game.tick(), "3 5 / 5");
    }

    void aRenamedSystemKeepsWhatItHasSeen() {
        World old;
        SystemGroup old_systems{old};
        old_systems.add<Tally>();
        old.create<Health>();
        old_systems.run_logical();
        old.create<Health>();
        for (const bool loads_first : {false, true}) {
            World world;
            SystemGroup systems{world};
            loads_first ? void(load_from_bytes(world, save_to_bytes(old))) : void();
            const Census& census = systems.add<Census>();
            loads_first ? void() : void(load_from_bytes(world, save_to_bytes(old)));
            systems.run_logical();
            QCOMPARE(census.seen, 2U);
        }
    }

    void threadsChangeNothing() {
        const auto play = [](unsigned threads) {
            World world;
            SystemGroup systems{world};
            systems.set_threads(threads);
            for (int i = 0; i < 5000; ++i) {
                world.create<Clamp, Health, Position>();
            }
            systems.add("heal", [&](Lookup<Health> health, Tick tick) {
                health[world.find(static_cast<std::uint32_t>(tick.number) * 1100)].points += 5;
            });
            systems.add<Clamp>({.query = world.query().changed<Health>().build()});
            systems.add("move", Access{}.reads<Clamp>().writes<Position>(), [](World& own) {
                own.for_each<Position>(own.query().changed<Clamp>().build(), [](Position& p) { ++p.x; });
            });
            for (int tick = 0; tick < 4; ++tick) {
                systems.run_logical();
            }
            int visits = 0;
            float moves = 0;
            world.for_each<const Clamp, const Position>([&](const Clamp& clamp, const Position& position) {
                visits += clamp.visits;
                moves += position.x;
            });
            return std::tuple{visits, moves, save_to_bytes(world)};
        };
        const auto serial = play(1);
        QCOMPARE(std::get<0>(serial), 5003);
        QCOMPARE(std::get<1>(serial), 5003.0F);
        QVERIFY(play(3) == serial);
    }
};

QTEST_APPLESS_MAIN(SchedulerChangedTest)
#include "scheduler_changed_test.moc"
