// Managed components, copies of worlds and edit buffers: all that holds objects by shared ownership.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::Trace;

namespace sample {

struct Brain {
    int mood = 0;
    [[nodiscard]] std::shared_ptr<Brain> clone() const {
        if (mood < 0) {
            throw Error{"too grumpy"};
        }
        return mood == 0 ? nullptr : std::make_shared<Brain>(*this);
    }
};
OECS_MANAGED(Brain, mood, OECS_OPTIONS(.copy = CopyPolicy::Clone));

/// Runs any code when it is released.
struct Guard {
    Guard() = default;
    explicit Guard(std::function<void()> action) : last_words(std::move(action)) {}
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
        if (last_words) {
            last_words();
        }
    }
    std::function<void()> last_words;
};
OECS_MANAGED(Guard);

} // namespace sample

namespace {

// Gives `owner` an object that, when it is released, destroys a new entity and counts that in `destroyed`.
void guard(World& world, Entity owner, int& destroyed) {
    const Entity minion = spawn(world, Name{"a name that is too long to be held in place"}, std::make_shared<Guard>());
    world.set(owner, std::make_shared<Guard>([&world, minion, &destroyed] {
                  if (world.is_alive(minion)) {
                      world.destroy(minion);
                      ++destroyed;
                  }
              }));
}

} // namespace

class ObjectsTest : public QObject {
    Q_OBJECT

private slots:
    void presenceIsApartFromValue() {
        World world;
        const Entity entity = spawn(world, std::shared_ptr<Planner>{});
        world.create();
        QVERIFY(world.has<Planner>(entity) && world.get<Planner>(entity) == nullptr);
        COMPARE_TEXT(ids_of(world.entities(world.query().with<Planner>().build())), "2");
        COMPARE_TEXT(ids_of(world.entities(world.query().any<Planner, Health>().build())), "2");
        COMPARE_TEXT(ids_of(world.entities(world.query().without<Planner>().build())), "3");
    }

    void everyWayOutReleasesTheObject() {
        const std::function<void(World&, Entity)> ways[] = {
            [](World& world, Entity entity) { world.set(entity, std::shared_ptr<Planner>{}); },
            [](World& world, Entity entity) { world.remove<Planner>(entity); },
            [](World& world, Entity entity) { world.destroy(entity); },
            [](World& world, Entity) { world.clear(); },
            [](World& world, Entity) { world.copy_from(World{}); },
            [](World& world, Entity) { world.for_each<>([&](Entity entity) { world.destroy(entity); }); }};
        for (const auto& way : ways) {
            World world;
            const Entity entity = world.create();
            const std::weak_ptr<Planner> object = world.add<Planner>(entity);
            way(world, entity);
            QVERIFY(object.expired());
            const Entity next = world.create();
            QVERIFY(!world.has<Planner>(next) && world.add(next, std::shared_ptr<Planner>{}) == nullptr);
        }
    }

    void aSubscriberKeepsARemovedObjectOnlyUntilThePost() {
        World world;
        const Entity entity = spawn(world, std::make_shared<Planner>(Planner{4}));
        const std::weak_ptr<Planner> object = world.get<Planner>(entity);
        int goal = 0;
        const Subscription watch =
            world.observe_component<Planner>().subscribe([&](const Change& c) { goal = c.last<Planner>()->goal; });
        world.destroy(entity);
        world.post_changes();
        QVERIFY(goal == 4 && object.expired());
    }

    void anObjectsDestructorMayUseTheWorld() {
        int destroyed = 0;
        World world;
        const Entity owner = world.create();
        guard(world, owner, destroyed);
        guard(world, owner, destroyed);
        QCOMPARE(destroyed, 1);
        world.remove<Guard>(owner);
        QCOMPARE(destroyed, 2);
        guard(world, owner, destroyed);
        world.destroy(owner);
        QVERIFY(destroyed == 3 && world.size() == 0);
    }

    void anObjectsDestructorMayUseAWorldThatIsEnding() {
        int destroyed = 0;
        Subscription watch;
        {
            World world;
            watch = world.observe_component<Guard>().subscribe([](const Change&) {});
            const Entity removed = world.create();
            guard(world, world.create(), destroyed);
            guard(world, removed, destroyed);
            world.remove<Guard>(removed);
        }
        QCOMPARE(destroyed, 2);
    }

    void anObjectsDestructorMayUseAWorldThatIsBeingOverwritten() {
        int destroyed = 0;
        World source;
        spawn(source, Name{"copied"});
        World copy;
        copy.copy_from(source);
        guard(copy, copy.create(), destroyed);
        copy.copy_from(source);
        QCOMPARE(destroyed, 1);
        QVERIFY(save_to_bytes(copy) == save_to_bytes(source));
    }

    void anObjectsDestructorMayUseTheWorldWhenALoadDeliversItsLastValue() {
        int destroyed = 0;
        World world;
        const Subscription watch = world.observe_component<Guard>().subscribe([](const Change&) {});
        Trace trace{world, world.observe(Query{})};
        const Entity owner = world.create();
        guard(world, owner, destroyed);
        world.remove<Guard>(owner);
        world.copy_from(World{});
        COMPARE_TEXT(trace.take(), "+entity 2; +entity 3; -entity 2; -entity 3");
        QVERIFY(destroyed == 1 && world.size() == 0);
    }

    void anOldObjectsDestructorLeavesTheLoadedWorldAlone() {
        int destroyed = 0;
        World world;
        guard(world, world.create(), destroyed);
        const std::string bytes = save_to_bytes(world);
        load_from_bytes(world, bytes);
        QVERIFY(destroyed == 1 && save_to_bytes(world) == bytes);
    }

    void aCopyFollowsEachTypesPolicyUnlessOverruled() {
        World world;
        const Entity entity = spawn(world, std::make_shared<Planner>(Planner{1}), std::make_shared<Brain>(Brain{2}));
        World copy;
        copy.copy_from(world);
        QVERIFY(copy.get<Planner>(entity) == world.get<Planner>(entity));
        QVERIFY(copy.get<Brain>(entity) != world.get<Brain>(entity) && copy.get<Brain>(entity)->mood == 2);
        copy.copy_from(world, CopyPolicies{}.set<Planner>(CopyPolicy::Clone).set<Brain>(CopyPolicy::Skip));
        QVERIFY(copy.get<Planner>(entity) != world.get<Planner>(entity) && copy.get<Planner>(entity)->goal == 1);
        QVERIFY(copy.has<Brain>(entity) && copy.get<Brain>(entity) == nullptr);

        const Entity twin = world.clone(entity).front();
        QVERIFY(world.get<Planner>(twin) == world.get<Planner>(entity));
        QVERIFY(world.get<Brain>(twin) != world.get<Brain>(entity));
    }

    void aCopyGoesOnAsItsSourceWould() {
        World world;
        const Entity leader = spawn(world, Health{});
        const Entity gone = world.create();
        spawn(world, Follows{.target = leader});
        world.destroy(gone);
        world.commands().enqueue(Hurt{leader});
        World copy;
        spawn(copy, Velocity{});
        copy.copy_from(world);
        for (World* each : {&world, &copy}) {
            COMPARE_TEXT(to_string(each->create()), "Entity(3:v2)");
            each->execute_commands();
            COMPARE_TEXT(ids_of(each->sources<Follows>(leader)), "4");
        }
        QVERIFY(save_to_bytes(copy) == save_to_bytes(world));
        COMPARE_ERROR(world.copy_from(world), "copy_from: a world cannot be copied onto itself");
    }

    void aCloneThatFailsLeavesBothWorldsAsTheyWere() {
        World world;
        const Entity entity = spawn(world, Health{}, std::make_shared<Brain>(Brain{1}));
        for (const bool copied_before : {false, true}) {
            for (const int mood : {-1, 0}) {
                World copy;
                world.get<Brain>(entity)->mood = 1;
                copied_before ? copy.copy_from(world) : void(copy.create());
                world.get<Brain>(entity)->mood = mood;
                const std::string before = save_to_bytes(world);
                const std::string copy_before = save_to_bytes(copy);
                COMPARE_ERROR(copy.copy_from(world),
                              mood < 0 ? "too grumpy" : "copy_from: sample::Brain::clone returned null");
                QVERIFY(copy.size() == 1 && save_to_bytes(copy) == copy_before);
                QVERIFY(save_to_bytes(world) == before && world.get<Brain>(entity).use_count() == 1);
            }
        }
        COMPARE_ERROR(world.clone(entity, 3), "clone: sample::Brain::clone returned null");
        QCOMPARE(world.size(), 1U);
    }

    void aBufferPlaysBackInOrderAndRemapsPlaceholdersEverywhere() {
        World world;
        const Entity old = spawn(world, Health{}, Frozen{});
        Trace trace{world, world.observe_entities()};
        EditBuffer edits;
        const Entity leader = edits.create();
        const Entity follower = edits.create();
        edits.add(follower, Follows{.target = leader});
        edits.add(follower, std::make_shared<Planner>(Planner{1, leader}));
        edits.add<Frozen>(leader);
        edits.set(old, Health{5});
        edits.remove<Frozen>(old);
        edits.defer([leader](World& w, const EditBuffer::Entities& real) { w.add<Position>(real(leader)); });
        edits.destroy(old);
        COMPARE_ERROR(world.add<Health>(leader),
                      "add<Health>: Entity(1:v0) is a placeholder, which only its EditBuffer understands");
        QCOMPARE(world.size(), 1U);

        const EditBuffer::Entities& real = edits.play_back(world);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 3; +entity 4; +Follows 4; +Planner 4; +Frozen 3; ~Health 2; -Frozen 2; "
                                   "+Position 3; -Health 2; -entity 2");
        QVERIFY(world.read<Follows>(real(follower)).target == real(leader));
        QVERIFY(world.read<Planner>(real(follower))->subject == real(leader));
        QVERIFY(edits.empty());
    }

    void bufferedEditsOfADestroyedEntityFailAndLeaveTheNewcomerAlone() {
        World world;
        const Entity other = world.create();
        const Entity old = spawn(world, Health{});
        EditBuffer edit;
        EditBuffer link;
        edit.set(old, Health{1});
        link.add(other, Follows{.target = old});
        world.destroy(old);
        const Entity newcomer = spawn(world, Health{});
        const std::string cause = "Entity(3:v1) is gone; id 3 is now at v2";
        COMPARE_ERROR(edit.play_back(world), "play_back: edit 1 of 1: set<Health>: " + cause);
        COMPARE_ERROR(link.play_back(world),
                      "play_back: edit 1 of 1: add<Follows>: the target for Entity(2:v1) is not alive: " + cause);
        QVERIFY(world.read<Health>(newcomer).points == 100 && !world.has<Follows>(other));
    }

    void stagedObjectsAreReleasedOnClearOnDestructionAndAfterAFailure() {
        World world;
        const auto object = std::make_shared<Planner>();
        {
            EditBuffer edits;
            edits.add(edits.create(), object);
            QCOMPARE(object.use_count(), 2);
            edits.clear();
            QCOMPARE(object.use_count(), 1);

            const Entity made = edits.create();
            edits.destroy(Entity::null);
            edits.add(made, object);
            COMPARE_ERROR(edits.play_back(world), "play_back: edit 2 of 3: destroy: the entity is null");
            QVERIFY(object.use_count() == 1 && edits.empty() && world.size() == 1);
            edits.set(edits.create(), object);
        }
        QCOMPARE(object.use_count(), 1);
    }

    void whatCannotBeCopiedOrInheritedIsRefusedAndChangesNothing() {
        World world;
        const Entity keeper = spawn(world, std::make_shared<Guard>());
        COMPARE_ERROR(CopyPolicies{}.set(type_of<Position>(), CopyPolicy::Skip),
                      "CopyPolicies::set: sample::Position is not a managed component");
        COMPARE_ERROR(world.clone(Entity::singleton), "clone: Entity(1:v1) carries the singletons");
        COMPARE_ERROR((world.register_component<Position, Follows>()),
                      "register_component<Position>: sample::Follows cannot be part of an archetype: it is not a "
                      "component with a default");
        COMPARE_ERROR(world.register_type(type_of<float3>()), "oecs::float3 is not a component, command or event");
        QVERIFY(world.size() == 1 && world.get<Guard>(keeper) != nullptr);
    }
};

QTEST_APPLESS_MAIN(ObjectsTest)
#include "objects_test.moc"
