#include <engine/snapshot/fixtures.hpp>

#include <QTemporaryDir>

#include <fstream>
#include <sstream>

using namespace oecs;
using namespace saved;

namespace arena {

struct Purse {
    int coins = 0;
};
OECS_COMPONENT(Purse, coins);

struct Mint {
    int minted = 0;
    void run(World& world) {
        world.get_singleton<Purse>().coins += ++minted;
        world.emit(Bumped{minted});
    }
};
OECS_SYSTEM(Mint, minted);

/// Version 1 kept gold and silver.
struct Arena : Game {
    void add_systems(SystemGroup& systems) override {
        systems.set_reads_previous_tick(true);
        systems.add<Mint>();
        systems.add("listen", [](World& world, Tick tick) {
            for (const Bumped& bump : world.events<Bumped>()) {
                world.get_singleton<Position>().x += static_cast<float>(bump.force) * tick.delta_time;
            }
        });
        systems.add("remember", [](ReadOnlyLookup<Purse> purses, Lookup<Position> positions) {
            positions[Entity::singleton].y = static_cast<float>(purses[Entity::singleton].coins);
        });
    }
    void populate(World& world, std::uint64_t /*seed*/) override {
        world.set_singleton(Purse{100});
        world.set_singleton(Position{});
    }
    [[nodiscard]] std::uint32_t save_version() const override { return 2; }
    void upgrade(WorldSnapshot& snapshot) const override {
        const Value& old = snapshot.singletons.find("Purse")->value;
        snapshot.singletons.set(
            Purse{static_cast<int>(old.field("gold").as_int() * 10 + old.field("silver").as_int())});
    }
};
OECS_GAME(Arena, "arena");

} // namespace arena

namespace {

std::string oldSave(const char* game, std::uint32_t version, const char* field = "gold") {
    World world;
    world.set_game(game, version);
    const TypeRef purse =
        TypeBuilder::component("arena::Purse").field(field, Value::of(3)).field("silver", Value::of(4)).build();
    world.add(Entity::singleton, Value{*purse});
    return save_to_bytes(world);
}

} // namespace

class GameSnapshotTest : public QObject {
    Q_OBJECT

private slots:
    void aGameSavedAfterAnyStepGoesOnAsIfItHadNotBeen() {
        for (int steps = 0; steps < 7; ++steps) {
            GameInstance first{"arena", 1};
            for (int step = 0; step < steps; ++step) {
                first.systems().step_timed(0.5F);
            }
            const std::string bytes = save_to_bytes(first.world());
            GameInstance second{game_named("arena")};
            QCOMPARE(lines(load_from_bytes(second, bytes)), QStringList{});
            QCOMPARE(second.systems().next_system(), first.systems().next_system());
            for (int tick = 0; tick < 2; ++tick) {
                first.systems().run_timed(2);
                second.systems().run_timed(2);
                QCOMPARE(save_to_bytes(second.world()), save_to_bytes(first.world()));
            }
        }
    }

    void aTickSavedPartWayKeepsItsTimeItsEventsAndThePreviousTick() {
        GameInstance first{"arena", 1};
        first.systems().step_timed(0.5F);
        World withoutSystems;
        load_from_bytes(withoutSystems, save_to_bytes(first.world()));
        GameInstance second{game_named("arena")};
        load_from_bytes(second, save_to_bytes(withoutSystems));
        second.systems().run_logical();
        QCOMPARE(second.world().tick(), 1U);
        QCOMPARE(second.world().read_singleton<Position>().x, 0.5F);
        QCOMPARE(second.world().read_singleton<Position>().y, 100.0F);
        QCOMPARE(second.systems().state("Mint").field("minted").as_int(), 1);
    }

    void aDisabledSystemStaysDisabled() {
        GameInstance game{"arena", 1};
        game.systems().set_enabled("listen", false);
        const std::string bytes = save_to_bytes(game.world());
        game.systems().set_enabled("listen", true);
        game.systems().set_enabled("Mint", false);
        load_from_bytes(game, bytes);
        QVERIFY(!game.systems().is_enabled("listen") && game.systems().is_enabled("Mint"));
    }

    void anOlderSaveGoesThroughTheGamesUpgrade() {
        GameInstance game{"arena", 1};
        QCOMPARE(lines(load_from_bytes(game, oldSave("arena", 1))), QStringList{});
        QCOMPARE(game.world().read_singleton<arena::Purse>().coins, 34);
        QCOMPARE(game.world().save_version(), 2U);
    }

    void aSnapshotOfNoGameBecomesTheGames() {
        World tables;
        tables.add(tables.create(), Value{*TypeBuilder::component("items").build()});
        GameInstance game{"arena", 1};
        QCOMPARE(lines(load_from_bytes(game, save_to_bytes(tables))),
                 QStringList{"items: the game has no such type, so it is kept as it was saved"});
        QCOMPARE(game.world().game(), "arena");
        QCOMPARE(game.world().size(), 1U);
    }

    void anotherGamesSaveANewerOneAndAFailedUpgradeChangeNothing() {
        GameInstance game{"arena", 1};
        const std::string before = save_to_bytes(game.world());
        VERIFY_ERROR(load_from_bytes(game, oldSave("chess", 2)), "of the game \"chess\", not of \"arena\"");
        VERIFY_ERROR(load_from_bytes(game, oldSave("arena", 3)), "save version 3");
        VERIFY_ERROR(load_from_bytes(game, oldSave("arena", 1, "copper")),
                     "load: upgrade from save version 1: Purse has no field \"gold\"");
        QCOMPARE(save_to_bytes(game.world()), before);
    }

    void aSystemCannotSave() {
        World world;
        SystemGroup systems{world};
        systems.add("saver", [](World& running) { (void)save_to_bytes(running); });
        VERIFY_ERROR(systems.run_logical(), "save: this cannot be done inside a system");
    }

    void aFileAndAStreamAreUpgradedAsBytesAre() {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("old.oecs").toStdString();
        std::ofstream{file, std::ios::binary} << oldSave("arena", 1);
        std::istringstream stream{oldSave("arena", 1)};
        GameInstance from_file{"arena", 1};
        GameInstance from_stream{"arena", 1};
        QCOMPARE(lines(load(from_file, file)) + lines(load(from_stream, stream)), QStringList{});
        QCOMPARE(from_file.world().read_singleton<arena::Purse>().coins, 34);
        QCOMPARE(save_to_bytes(from_stream.world()), save_to_bytes(from_file.world()));

        std::istringstream again{oldSave("arena", 1)};
        for (WorldSnapshot snapshot : {WorldSnapshot{file}, WorldSnapshot{again}}) {
            QCOMPARE(snapshot.header.save_version, 1U);
            QCOMPARE(snapshot.find(Entity::singleton)->find("Purse")->value.field("gold").as_int(), 3);
        }
    }

    void copiesOfAWorldSnapshotCreateTheirEntitiesApart() {
        const World empty;
        WorldSnapshot first{empty};
        WorldSnapshot second = first;
        first.create();
        first.create();
        QCOMPARE(to_string(second.create().entity), "Entity(2:v1)");
        QCOMPARE(first.entities.size(), 2U);
    }

    void aCopyMadePartWayThroughATickGoesOnAsItsSourceDoes() {
        GameInstance first{"arena", 1};
        first.systems().step_timed(0.5F);
        GameInstance second{game_named("arena")};
        second.world().copy_from(first.world());
        first.systems().run_timed(0.5F);
        second.systems().run_timed(0.5F);
        const Position heard = second.world().read_singleton<Position>();
        QVERIFY(heard.x == 0.5F && heard.y == 100);
        QCOMPARE(save_to_bytes(second.world()), save_to_bytes(first.world()));
    }
};

QTEST_APPLESS_MAIN(GameSnapshotTest)
#include "game_snapshot_test.moc"
