// Handles, components, singletons, relationships, prefabs and archetypes.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::names_of;
using support::Trace;

namespace sample {
struct Squad {
    std::vector<Entity> members;
    std::map<Entity, int> scores;
};
OECS_COMPONENT(Squad, members, scores);
} // namespace sample

class EntitiesTest : public QObject {
    Q_OBJECT

private slots:
    void createTakesTheLowestFreeIdWithItsVersionRaised() {
        World world;
        const Entity a = world.create();
        const Entity b = world.create();
        world.create();
        world.destroy(b);
        world.destroy(a);
        COMPARE_TEXT(to_string(world.create()), "Entity(2:v2)");
        COMPARE_TEXT(to_string(world.create()), "Entity(3:v2)");
        COMPARE_TEXT(to_string(world.create()), "Entity(5:v1)");
        QVERIFY(!world.is_alive(a) && !world.is_alive(Entity::null));
        QCOMPARE(world.size(), 4U);
        QCOMPARE(sizeof(Entity), 4U);
    }

    void aKeptHandleNeverRevives() {
        World world;
        const Entity kept = world.create();
        world.destroy(kept);
        for (int i = 0; i < 70'000; ++i) {
            const Entity recycled = world.create();
            QVERIFY(!world.is_alive(kept) && recycled != kept && recycled != Entity::null && recycled.version() != 0);
            world.destroy(recycled);
        }
        QCOMPARE(world.create().id(), 2U + 70'001 / 255);
    }

    void retiredIdsComeBackOnlyWhenNoOtherIsLeftAndThenComesTheLimit() {
        World world;
        for (int version = 1; version <= 255; ++version) {
            world.destroy(world.create());
        }
        Entity last;
        for (int i = 0; i < 16'777'213; ++i) {
            last = world.create();
        }
        QCOMPARE(last.id(), Entity::max_id);
        world.destroy(world.find(9000));
        COMPARE_TEXT(to_string(world.create()), "Entity(9000:v2)");
        COMPARE_TEXT(to_string(world.create()), "Entity(2:v1)");
        COMPARE_ERROR(world.create(), "create: the world is at its limit of 16,777,214 live entities");
        COMPARE_ERROR(world.clone(last),
                      "clone: 1 copies of Entity(16777215:v1) would pass the limit of 16,777,214 live entities");
        QCOMPARE(world.size(), 16'777'214U);
        world.add(last, Health{7});
        QCOMPARE(ids_of(world.entities(world.query().with<Health>().build())), "16777215");
    }

    void misuseNamesOperationSubjectAndCauseAndChangesNothing() {
        World world;
        const Entity gone = world.create();
        world.destroy(gone);
        COMPARE_ERROR(world.destroy(gone), "destroy: Entity(2:v1) is gone");
        const Entity live = spawn(world, Health{5}, Follows{.target = Entity::singleton});
        Trace trace{world, world.observe_entities()};
        const std::string before = save_to_bytes(world);

        const std::string cause = ": Entity(2:v1) is gone; id 2 is now at v2";
        COMPARE_ERROR(world.add<Health>(gone), "add<Health>" + cause);
        COMPARE_ERROR(world.set<Health>(gone), "set<Health>" + cause);
        COMPARE_ERROR(world.remove<Health>(gone), "remove<Health>" + cause);
        COMPARE_ERROR(world.get<Health>(gone), "get<Health>" + cause);
        COMPARE_ERROR(world.read<Health>(gone), "read<Health>" + cause);
        COMPARE_ERROR(world.patch<Health>(gone, [](Health&) {}), "patch<Health>" + cause);
        COMPARE_ERROR(world.mark_modified<Health>(gone), "mark_modified<Health>" + cause);
        COMPARE_ERROR(world.sources<Follows>(gone), "sources<Follows>" + cause);
        COMPARE_ERROR(world.descendants<Follows>(gone), "descendants<Follows>" + cause);
        COMPARE_ERROR(world.components(gone), "components" + cause);
        COMPARE_ERROR(world.matches({}, gone), "matches" + cause);
        COMPARE_ERROR(world.clone(gone), "clone" + cause);
        QVERIFY(!world.has<Health>(gone) && world.try_get<Health>(gone) == nullptr);

        COMPARE_ERROR(world.add<Health>(Entity::null), "add<Health>: the entity is null");
        COMPARE_ERROR(world.add<Health>(live), "add<Health>: Entity(2:v2) already has Health; use set to replace it");
        COMPARE_ERROR(world.get<Position>(live), "get<Position>: Entity(2:v2) has no Position");
        COMPARE_ERROR(world.get_singleton<Health>(), "get_singleton<Health>: the world has no singleton Health");
        COMPARE_ERROR(world.destroy(Entity::singleton),
                      "destroy: Entity(1:v1) carries the singletons; use remove_singleton");
        COMPARE_ERROR(world.add<ChildOf>(live), "add<ChildOf>: the target for Entity(2:v2) is null");
        COMPARE_ERROR(world.set(live, Follows{.target = gone}),
                      "set<Follows>: the target for Entity(2:v2) is not alive" + cause);
        COMPARE_ERROR(world.patch<Follows>(live, [](Follows& link) { link = {.gap = 1}; }),
                      "patch<Follows>: the target for Entity(2:v2) is null");
        COMPARE_ERROR((world.create<Health, Follows>()),
                      "create<Follows>: a relationship has no default; add it with its target");
        QVERIFY(!world.remove<Position>(live));

        world.post_changes();
        COMPARE_TEXT(trace.take(), "");
        QVERIFY(save_to_bytes(world) == before);
    }

    void handlesAndQueriesOfAnotherWorldAreRefused() {
        World world;
        World other;
        const Query foreign = other.query().with<Health>().build();
        COMPARE_ERROR(world.destroy(other.create()),
                      "destroy: Entity(2:v1) is not of this world, which has never used id 2");
        COMPARE_ERROR(world.count(foreign), "count: the query was built for another world");
        COMPARE_ERROR(world.for_each<>(foreign, [] {}), "for_each: the query was built for another world");
        COMPARE_ERROR(world.has(Entity::singleton, other.type_id<Health>()), "has: that TypeId is not of this world");
    }

    void singletonsLiveOnAnEntityThatMatchesNoQuery() {
        World world;
        QVERIFY(!world.has_singleton<Health>());
        world.set_singleton(Health{3});
        world.get_singleton<Health>().points += 1;
        QCOMPARE(world.read_singleton<Health>().points, 4);
        QCOMPARE(world.read<Health>(Entity::singleton).points, 4);
        QCOMPARE(world.count(world.query().with<Health>().build()) + world.count({}) + world.size(), 0U);
        QVERIFY(world.remove_singleton<Health>());
        QVERIFY(!world.remove_singleton<Health>());
    }

    void aReferenceOutlastsOtherEntitiesComingAndGoing() {
        World world;
        const Entity first = spawn(world, Name{"first"});
        const Entity kept = spawn(world, Name{"kept"});
        const Name& name = world.get<Name>(kept);
        world.destroy(first);
        for (int i = 0; i < 5000; ++i) {
            spawn(world, Name{"other"});
        }
        QCOMPARE(&name, &world.read<Name>(kept));
        COMPARE_TEXT(name.text, "kept");
    }

    void theWorldFillsInTheSourceAndKeepsTheReverseIndexTrue() {
        World world;
        const Entity a = world.create();
        const Entity b = world.create();
        const Entity c = world.create();
        QVERIFY(world.add(c, Follows{.source = a, .target = a}).source == c);
        world.add(b, Follows{.target = a});
        world.add(a, Follows{.target = a});
        COMPARE_TEXT(ids_of(world.sources<Follows>(a)), "2 3 4");
        world.set(b, Follows{.target = c});
        world.patch<Follows>(a, [&](Follows& link) { link = {b, c, 2}; });
        COMPARE_TEXT(ids_of(world.sources<Follows>(a)), "4");
        COMPARE_TEXT(ids_of(world.sources<Follows>(c)), "2 3");
        QVERIFY(world.read<Follows>(a).source == a);
        world.destroy(c);
        COMPARE_TEXT(ids_of(world.entities()), "2 3");
        QVERIFY(!world.has<Follows>(a) && !world.has<Follows>(b) && world.sources<Follows>(a).empty());
    }

    void sourcesSkipThoseThatLeaveDuringTheWalkAndIgnoreNewcomers() {
        World world;
        const Entity leader = world.create();
        for (int i = 0; i < 5; ++i) {
            spawn(world, Follows{.target = leader});
        }
        std::vector<Entity> visited;
        for (const Entity follower : world.sources<Follows>(leader)) {
            visited.push_back(follower);
            if (follower.id() == 3) {
                world.destroy(world.find(4));
                spawn(world, Follows{.target = leader});
                world.set(world.find(5), Follows{.target = follower});
            }
            world.destroy(follower);
        }
        COMPARE_TEXT(ids_of(visited), "3 6 7");
    }

    void descendantsGoParentsFirstAndEndOnCycles() {
        World world;
        const Entity root = world.create();
        const Entity left = spawn(world, ChildOf{.target = root});
        spawn(world, ChildOf{.target = root});
        const Entity leaf = spawn(world, ChildOf{.target = left});
        COMPARE_TEXT(ids_of(world.descendants<ChildOf>(root)), "3 5 4");
        world.add(root, ChildOf{.target = leaf});
        COMPARE_TEXT(ids_of(world.descendants<ChildOf>(left)), "5 2 4");
        world.destroy(leaf);
        QCOMPARE(world.size(), 0U);
    }

    void aLongChainIsWalkedClonedAndDestroyedWithoutRecursion() {
        World world;
        const Entity root = world.create();
        Entity parent = root;
        for (int i = 0; i < 100'000; ++i) {
            parent = spawn(world, ChildOf{.target = parent});
        }
        QCOMPARE(world.descendants<ChildOf>(world.clone(root).front()).size(), 100'000U);
        world.destroy(root);
        QCOMPARE(world.size(), 100'001U);
    }

    void prefabsMatchOnlyQueriesThatAskForThem() {
        World world;
        spawn(world, Prefab{}, Health{});
        spawn(world, Health{});
        COMPARE_TEXT(ids_of(world.entities()), "3");
        COMPARE_TEXT(ids_of(world.entities(world.query().with<Health>().build())), "3");
        COMPARE_TEXT(ids_of(world.entities(world.query().with<Prefab>().build())), "2");
        COMPARE_TEXT(ids_of(world.entities(world.query().with<Health>().include_prefabs().build())), "2 3");
    }

    void cloneCopiesChildrenAndRemapsOnlyTheLinksAmongThem() {
        World world;
        const Entity outsider = world.create();
        const Entity ship = spawn(world, Prefab{}, Follows{.target = outsider});
        const Entity gun = spawn(world, Prefab{}, ChildOf{.target = ship}, Health{9});
        world.add(ship, Squad{{gun, outsider}, {{gun, 4}}});
        const std::vector<Entity> copies = world.clone(ship, 2);
        COMPARE_TEXT(ids_of(copies), "5 7");
        COMPARE_TEXT(ids_of(world.entities()), "2 5 6 7 8");
        COMPARE_TEXT(ids_of(world.sources<Follows>(outsider)), "3 5 7");
        COMPARE_TEXT(ids_of(world.sources<ChildOf>(copies[1])), "8");
        COMPARE_TEXT(ids_of(world.read<Squad>(copies[1]).members), "8 2");
        QCOMPARE(world.read<Squad>(copies[1]).scores.at(world.find(8)), 4);
        QCOMPARE(world.read<Health>(world.find(8)).points, 9);
        QVERIFY(world.clone(ship, 0).empty());
    }

    void anArchetypeGivesItsWholeChainWithDefaults() {
        World world;
        world.register_component<Velocity, Position>();
        world.register_component<Health, Velocity>();
        COMPARE_TEXT(names_of(world, world.archetype(world.type_id<Health>())), "Position Velocity Health");
        const Entity entity = world.create<Health, Frozen, Position, Planner>();
        COMPARE_TEXT(names_of(world, world.components(entity)), "Frozen Health Planner Position Velocity");
        QCOMPARE(world.read<Health>(entity).points, 100);
        QVERIFY(world.get<Planner>(entity) != nullptr);
        COMPARE_ERROR((world.register_component<Position, Health>()),
                      "sample::Position cannot be based on sample::Health: that would be a circle");
    }

    void clearLeavesOldHandlesDead() {
        World world;
        const Entity old = spawn(world, Health{});
        world.set_singleton(Follows{.target = old});
        world.commands().enqueue(Hurt{old});
        world.emit(Noise{});
        world.clear();
        QVERIFY(world.size() == 0 && !world.has_singleton<Follows>());
        QVERIFY(world.commands().empty() && world.events<Noise>().empty());
        COMPARE_TEXT(to_string(world.create()), "Entity(2:v2)");
    }

    void aWorldEntityHasTheWorldsVerbsForEveryKind() {
        World world;
        const WorldEntity entity{world, world.create()};
        entity.add(Health{1});
        entity.add<Frozen>();
        entity.add<Planner>()->goal = 2;
        entity.set(Health{3});
        entity.get<Health>().points += 1;
        QCOMPARE(entity.read<Health>().points, 4);
        QCOMPARE(entity.read<Planner>()->goal, 2);
        entity.set(std::shared_ptr<Planner>{});
        QVERIFY(entity.has<Planner>() && *entity.try_get<Planner>() == nullptr);
        COMPARE_TEXT(names_of(world, entity.tags()), "Frozen");
        QVERIFY(entity.remove<Frozen>() && entity.remove<Planner>() && !entity.remove<Planner>());
        entity.destroy();
        QVERIFY(!entity.is_alive() && !entity.has<Health>() && entity.try_get<Health>() == nullptr);
        QVERIFY(!WorldEntity{}.is_alive());
        COMPARE_ERROR(WorldEntity{}.get<Health>(), "WorldEntity: it is not bound to a world");
    }
};

QTEST_APPLESS_MAIN(EntitiesTest)
#include "entities_test.moc"
