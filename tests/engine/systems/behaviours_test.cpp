// Behaviours: their parameters, what they may change, and their order among a game's systems.

#include <support/links.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::names_of;
using support::Trace;

namespace sample {

struct Mover {
    float speed = 1;
    void tick(Position& p, const Velocity& v, Tick t, Without<Frozen> /*skip*/) const {
        p.x += v.x * speed * t.delta_time;
    }
};
OECS_BEHAVIOUR(Mover, speed);

struct Fuse {
    static constexpr auto phase = Phase::PreUpdate;
    int ticks = 1;
    void tick(Entity self, EditBuffer& edits) {
        if (--ticks == 0) {
            edits.add(edits.create(), Health{static_cast<int>(self.id())});
            edits.destroy(self);
        }
    }
};
OECS_BEHAVIOUR(Fuse, ticks);

struct Medic {
    void tick(Health* health, Position& position, const Frozen* frozen) const {
        position.x = health != nullptr ? static_cast<float>(++health->points) : -1;
        position.y = frozen != nullptr ? 1 : 0;
    }
};
OECS_BEHAVIOUR(Medic);

struct Arsonist {
    static void tick(Entity self, World& world) { world.destroy(self); }
};
OECS_BEHAVIOUR(Arsonist);

/// Its method names its own type, which is not described until after it.
struct Relay {
    Entity next{};
    int baton = 0;
    void tick(Entity self, Lookup<Relay> runners, ReadOnlyLookup<Relay> others, EditBuffer& edits) const {
        if (others.has(next)) {
            runners[next].baton = baton + 1;
            edits.remove<Relay>(self);
        }
    }
};
OECS_BEHAVIOUR(Relay, next, baton);

struct Born {
    Entity child{};
};
OECS_EVENT(Born, child);

struct Midwife {
    Entity newest{};
    void run(Lookup<Relay> relays, Commands commands, Emitter<Born> births, EditBuffer& edits) {
        const Entity child = edits.create();
        edits.add(child, Health{});
        relays[std::exchange(newest, child)].next = child;
        commands.enqueue(Hurt{child});
        births.emit({child});
    }
};
OECS_SYSTEM(Midwife, newest);

class Sandbox : public Game {
    void add_systems(SystemGroup& systems) override {
        systems.add("Spawner", [] {});
    }
    void populate(World& world, std::uint64_t seed) override { world.set_singleton(Random{seed}); }
};
OECS_GAME(Sandbox, "sandbox");

} // namespace sample

namespace social {

struct Mingler {
    std::size_t friends = 0;
    char key = '-';
    void tick(const Links<Likes>* likes, const ItemOf* item) {
        friends = likes != nullptr ? likes->size() : 0;
        key = item != nullptr ? item->key : '-';
    }
};
OECS_BEHAVIOUR(Mingler, friends, key);

} // namespace social

namespace {

std::string order_of(const SystemGroup& systems) {
    Trace names;
    for (const SystemInfo& system : systems.systems()) {
        names.add(system.name);
    }
    return names.take();
}

} // namespace

class BehavioursTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void phasesOrderSystemsAndRegistrationOrdersEachPhase() {
        World world;
        SystemGroup systems{world};
        systems.add("late", Phase::PostUpdate, [] {});
        systems.add("z", [] {});
        systems.add<Mover>();
        systems.add<Fuse>();
        systems.add("a", [] {});
        COMPARE_TEXT(order_of(systems), "Fuse; z; Mover; a; late");
        COMPARE_ERROR(systems.add<Mover>(), R"(add: the group already has a system "Mover")");
        QVERIFY(systems.remove<Mover>() && systems.remove("z") && !systems.remove("z") && systems.size() == 3);
        COMPARE_ERROR(systems.set_enabled("lale", false),
                      R"(set_enabled: there is no system "lale"; did you mean "late"?)");
    }

    void aGameGetsItsBehavioursByPhaseAndThenName() {
        GameInstance game{"sandbox", 7};
        COMPARE_TEXT(order_of(game.systems()), "Fuse; Spawner; Arsonist; Medic; Mingler; Mover; Relay");
        QVERIFY(game.world().game() == "sandbox" && game.world().read_singleton<Random>().state == 7);
        COMPARE_ERROR(game_named("sandbax"), R"(there is no game "sandbax"; did you mean "sandbox"?)");
    }

    void aPlaceholderIsReplacedWhereverItsSystemWroteIt() {
        World world;
        const Entity parent = spawn(world, Relay{});
        SystemGroup systems{world};
        const Midwife& midwife = systems.add("deliver", Midwife{parent});
        Entity announced;
        systems.add("listen", [&](Events<Born> births) { announced = births[0].child; });
        systems.run_logical();
        const Entity child = world.find(3);
        QVERIFY(world.read<Relay>(parent).next == child && midwife.newest == child && announced == child);
        QCOMPARE(world.read<Health>(child).points, 99);
    }

    void aBehaviourTicksEveryMatchAndMarksOnlyWhatItWrites() {
        World world;
        for (int i = 0; i < 2500; ++i) {
            const Entity entity = spawn(world, Mover{2}, Position{}, Velocity{static_cast<float>(i + 2)});
            i % 97 == 0 || (i > 2000 && i % 3 == 0) ? world.set<Frozen>(entity) : void();
        }
        spawn(world, Mover{}, Position{}, Velocity{1}, Prefab{});
        std::vector<Entity> marked;
        const Subscription watch = world.observe_entities().subscribe([&](const Change& change) {
            marked.push_back(change.type == world.type_id<Position>() ? change.entity : Entity::null);
        });
        SystemGroup systems{world};
        systems.add<Mover>();
        systems.run_timed(0.5F);
        QVERIFY(marked == world.entities(world.query().without<Frozen>().build()));
        for (auto [entity, position] : world.select<Position>(world.query().include_prefabs().build())) {
            const bool rests = world.has<Frozen>(entity) || world.has<Prefab>(entity);
            QCOMPARE(position.x, rests ? 0 : static_cast<float>(entity.id()));
        }
        const SystemInfo info = systems.systems().front();
        COMPARE_TEXT(names_of(world, info.reads) + " > " + names_of(world, info.writes), "Mover Velocity > Position");
    }

    void aBehaviourChangesStructureOnlyThroughABuffer() {
        World world;
        spawn(world, Fuse{1});
        spawn(world, Fuse{2});
        spawn(world, Arsonist{});
        SystemGroup systems{world};
        systems.add<Fuse>();
        systems.run_logical();
        COMPARE_TEXT(ids_of(world.entities()), "3 4 5");
        QCOMPARE(world.read<Health>(world.find(5)).points, 2);
        systems.add<Arsonist>();
        COMPARE_ERROR(systems.run_logical(), R"(destroy: the structure cannot change inside "Arsonist", a system that )"
                                             "declares its access; record the change in an EditBuffer");
    }

    void aBehaviourMayLookUpAndEditItsOwnType() {
        World world;
        const Entity last = spawn(world, Relay{});
        const Entity first = spawn(world, Relay{last, 4});
        SystemGroup systems{world};
        systems.add<Relay>();
        systems.run_logical();
        QVERIFY(world.read<Relay>(last).baton == 5 && !world.has<Relay>(first));
    }

    void aBehaviourTakesAnOptionalComponentAsAPointerAndMarksItWhereItIs() {
        World world;
        SystemGroup systems{world};
        systems.add<Medic>();
        for (int i = 0; i < 2500; ++i) {
            const Entity entity = world.create<Medic, Position>();
            i % 1000 == 1 ? world.set(entity, Health{i}) : void();
            i % 2 == 0 ? world.set<Frozen>(entity) : void();
        }
        world.create<Health>();
        Trace trace{world, world.observe_component<Health>()};
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "~Health 3; ~Health 1003; ~Health 2003");
        for (auto [entity, position] : world.select<const Position>()) {
            const auto i = static_cast<int>(entity.id()) - 2;
            QCOMPARE(position.x, i % 1000 == 1 ? static_cast<float>(i + 1) : -1);
            QCOMPARE(position.y, i % 2 == 0 ? 1.0F : 0.0F);
        }
        const SystemInfo info = systems.systems().front();
        COMPARE_TEXT(to_string(*info.query, world.schema()), "Medic, Position");
        COMPARE_TEXT(names_of(world, info.reads) + " / " + names_of(world, info.writes),
                     "Frozen Medic / Health Position");
    }

    void aRelationshipOfAnyKindCanBeOptional() {
        World world;
        SystemGroup systems{world};
        systems.add<social::Mingler>();
        const Entity host = world.create<social::Mingler>();
        const Entity guest = world.create<social::Mingler>();
        world.add(host, Likes{.target = host});
        world.add(host, Likes{.target = guest});
        world.add(guest, ItemOf{.target = host, .key = 'g'});
        systems.run_logical();
        std::string seen;
        world.for_each<const social::Mingler, Likes*, ItemOf*>(
            [&](const social::Mingler& mingler, const Links<Likes>* likes, const ItemOf* item) {
                seen += std::to_string(mingler.friends) + mingler.key + (likes != nullptr ? " likes" : "") +
                        (item != nullptr ? " item; " : "; ");
            });
        COMPARE_TEXT(seen, "2- likes; 0g item; ");
    }

    void anOptionalComponentMustBeDeclaredLikeAnyOther() {
        World world;
        SystemGroup systems{world};
        systems.add("peek", Access{}.reads<Position, Health>(), [](World& own) {
            own.for_each<const Position, const Health*>([](const Position&, const Health*) {});
            own.for_each<const Position, Health*>([](const Position&, Health*) {});
        });
        COMPARE_ERROR(systems.run_logical(),
                      "for_each<Health>: the system \"peek\" declares its access, but not that it writes Health");
    }
};

QTEST_APPLESS_MAIN(BehavioursTest)
#include "behaviours_test.moc"
