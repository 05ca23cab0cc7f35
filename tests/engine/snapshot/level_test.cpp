#include <support/links.hpp>

#include <QTemporaryDir>

#include <fstream>
#include <map>

using namespace oecs;
using namespace sample;
using support::ids_of;

namespace {

struct Castle : Game {
    void add_systems(SystemGroup& /*systems*/) override {}
    void populate(World& /*world*/, std::uint64_t /*seed*/) override {}
    [[nodiscard]] std::uint32_t save_version() const override { return 2; }
    void upgrade(WorldSnapshot& snapshot) const override { snapshot.entities.at(0).set(Health{2}); }
};
OECS_GAME(Castle, "castle");

struct Grudges {
    std::map<Entity, int> against;
};
OECS_COMPONENT(Grudges, against);

struct Enter {
    std::string file;
    void execute(World& world) const { merge(world, file); }
};
OECS_COMMAND(Enter, file);

} // namespace

class LevelTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::string file_ = folder_.filePath("level.oecs").toStdString();

private slots:
    void cleanup() { std::filesystem::remove(file_); }

    void aMergeTurnsEveryHandleAndLeavesTheSingletonsAlone() {
        World room;
        const auto e = spawn_many(room, 3);
        room.add(e[2], ItemOf{.target = e[0]});
        room.add(e[1], ItemOf{.target = e[0]});
        room.add(e[1], Likes{.target = e[2], .warmth = 3});
        room.add(e[1], Likes{.target = Entity::singleton});
        room.add<Planner>(e[0])->subject = e[2];
        room.set_singleton(Health{1});
        room.set_singleton(Position{});
        room.commands().enqueue(Hurt{e[0]});
        save(room, file_);

        World world;
        const Entity hero = spawn(world, Health{});
        world.set_singleton(Health{50});
        world.post_changes();
        support::Trace trace{world, world.observe_component<ItemOf>()};
        std::vector<std::string> warnings;
        const std::vector<Entity> made = merge(world, file_, &warnings);
        COMPARE_TEXT(ids_of(made), "3 4 5");
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(made[0])), "5 4");
        COMPARE_TEXT(likes_of(world, made[1]), "4>1:1 4>5:3");
        QCOMPARE(world.read<Planner>(made[0])->subject, made[2]);
        QCOMPARE(world.read_singleton<Health>().points, 50);
        QVERIFY(!world.has_singleton<Position>() && world.commands().size() == 0 && warnings.empty());
        QCOMPARE(world.components(hero).size(), 1U);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+ItemOf 4; +ItemOf 5");

        world.commands().enqueue(Enter{file_});
        world.execute_commands();
        COMPARE_TEXT(ids_of(world.sources<ItemOf>(world.find(6))), "8 7");
    }

    void entriesWhoseKeysLeadOutOfALevelAreNotLostUnsaid() {
        World world;
        const auto e = spawn_many(world, 3);
        world.add(e[0], Grudges{{{e[0], 1}, {e[1], 2}, {e[2], 3}}});
        save_level(world, {e[0]}, file_);
        std::vector<std::string> warnings;
        const Entity made = merge(world, file_, &warnings).at(0);
        QVERIFY(world.read<Grudges>(made).against == (std::map<Entity, int>{{made, 1}, {Entity::null, 3}}));
        COMPARE_TEXT(warnings.at(1),
                     "Grudges: a map has room for one null key, so other entries whose keys led out are dropped");
    }

    void aHandleThatLeadsOutOfALevelNeverMeansAnotherEntity() {
        World world;
        const auto e = spawn_many(world, 3);
        world.add(e[1], Follows{.target = e[0]});
        world.add(e[1], Likes{.target = e[0]});
        world.add(e[1], Likes{.target = e[2]});
        world.add<Planner>(e[2])->subject = e[0];
        save_level(world, {e[2], e[1]}, file_);

        std::vector<std::string> warnings;
        const std::vector<Entity> made = merge(world, file_, &warnings);
        COMPARE_TEXT(likes_of(world, made[0]), "5>6:1");
        QVERIFY(!world.has<Follows>(made[0]) && !world.read<Planner>(made[1])->subject);
        QCOMPARE(warnings, std::vector<std::string>{"sample::Planner: a handle that led out of the level is now null"});

        load(world, file_);
        spawn_many(world, 5);
        QVERIFY(!world.is_alive(world.read<Planner>(e[2])->subject));
    }

    void aLevelsLinksToTheSingletonEntityGoAfterThoseThatAreThere() {
        World world;
        const auto e = spawn_many(world, 2);
        world.add(e[1], QueuesAt{.target = Entity::singleton});
        world.add(e[0], QueuesAt{.target = Entity::singleton});
        save_level(world, e, file_);
        merge(world, file_);
        COMPARE_TEXT(ids_of(world.sources<QueuesAt>(Entity::singleton)), "3 2 5 4");
    }

    void aMergeMigratesAsALoadDoesAndKeepsUnknownTypes() {
        World old;
        const Entity entity = old.create();
        old.add(entity, Value{*TypeBuilder::component("sample::Health")
                                   .field("points", Value::of(7.0))
                                   .field("armour", Value::of(1))
                                   .build()});
        old.add(entity, Value{*TypeBuilder::component("mod::Aura").field("reach", Value::of(4)).build()});
        save(old, file_);

        World world;
        for (int time = 0; time < 2; ++time) {
            std::vector<std::string> warnings;
            const Entity made = merge(world, file_, &warnings).at(0);
            QCOMPARE(world.read<Health>(made).points, 7);
            QCOMPARE(world.read(made, world.type_id("Aura")).field("reach").as_int(), 4);
            QCOMPARE(warnings, std::vector<std::string>{
                                   "sample::Health.armour: the field no longer exists, so its value is dropped"});
        }
    }

    void anOldLevelIsUpgradedByItsGameAndAnotherGamesIsRefused() {
        World old;
        spawn(old, Health{1});
        old.set_game("castle", 1);
        save(old, file_);
        GameInstance game{"castle", 1};
        COMPARE_ERROR(merge(game.world(), file_),
                      "merge " + file_ +
                          ": the snapshot has save version 1, and only the game can upgrade it to 2; merge it into the "
                          "GameInstance, or open and save it first");
        QCOMPARE(game.world().read<Health>(merge(game, file_).at(0)).points, 2);
        old.set_game("pond");
        save(old, file_);
        COMPARE_ERROR(merge(game, file_),
                      "merge " + file_ + ": the snapshot is of the game \"pond\", not of \"castle\"");
    }

    void aLevelThatIsCutOrDamagedChangesNothing() {
        World world;
        const auto e = spawn_many(world, 2);
        world.add(e[0], Likes{.target = e[1]});
        const std::string before = save_to_bytes(world);
        for (std::size_t size = 0; size < before.size(); size += 37) {
            std::string damaged = before;
            damaged[size] = static_cast<char>(~damaged[size]);
            for (const std::string& bytes : {before.substr(0, size), damaged}) {
                std::ofstream{file_, std::ios::binary} << bytes;
                QVERIFY(support::error_of([&] { merge(world, file_); }).starts_with("merge " + file_ + ": "));
            }
        }
        QCOMPARE(save_to_bytes(world), before);
    }

    void savingALevelKeepsToTheRuleForOutputs() {
        World world;
        const Entity entity = world.create();
        COMPARE_ERROR(save_level(world, {Entity::singleton}, file_), "save " + file_ + ": a level holds no singletons");
        std::ofstream{file_} << "notes";
        QVERIFY(support::error_of([&] { save_level(world, {entity}, file_); }).ends_with("or delete it first"));
        QCOMPARE(std::filesystem::file_size(file_), 5U);
    }
};

QTEST_APPLESS_MAIN(LevelTest)
#include "level_test.moc"
