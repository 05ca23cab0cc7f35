// Groups, ticks, behaviours, events and games, on one thread.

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

struct Spawner {
    int made = 0;
    int unsaved = 0;
    void run(World& world) { world.commands().enqueue(Hurt{spawn(world, Health{}), ++made}); }
};
OECS_SYSTEM(Spawner, made);

struct Bell {
    Entity ringer{};
};
OECS_EVENT(Bell, ringer);

struct Midwife {
    Entity newest{};
    void run(Lookup<Relay> relays, Commands commands, Emitter<Bell> bells, EditBuffer& edits) {
        const Entity child = edits.create();
        edits.add(child, Health{});
        relays[std::exchange(newest, child)].next = child;
        commands.enqueue(Hurt{child});
        bells.emit({child});
    }
};
OECS_SYSTEM(Midwife, newest);

class Sandbox : public Game {
    void add_systems(SystemGroup& systems) override { systems.add<Spawner>(); }
    void populate(World& world, std::uint64_t seed) override { world.set_singleton(Random{seed}); }
};
OECS_GAME(Sandbox, "sandbox");

} // namespace sample

namespace {

std::string order_of(const SystemGroup& systems) {
    Trace names;
    for (const SystemInfo& system : systems.systems()) {
        names.add(system.name);
    }
    return names.take();
}

// Three systems that each depend on what the drain and the post before them did.
struct Busy {
    Busy() {
        systems.add<Spawner>();
        systems.add("drift", [](World& w, Tick tick) {
            w.for_each<const Health, Position>(
                [&](const Health& h, Position& p) { p.x += static_cast<float>(h.points) * tick.delta_time; });
            w.emit(Noise{static_cast<int>(tick.number)});
        });
        systems.add("listen", [](World& w, Events<Noise> noises) {
            for (const Noise noise : noises) {
                spawn(w, Velocity{static_cast<float>(noise.level)});
            }
        });
    }

    World world;
    SystemGroup systems{world};
    Subscription placer = world.observe_component<Health>().subscribe([this](const Change& change) {
        if (!change.restored) {
            world.set<Position>(change.entity);
        }
    });
};

} // namespace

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

class SystemsTest : public QObject {
    Q_OBJECT

private slots:
    void aTickDrainsAndPostsAroundEverySystem() {
        World world;
        const Entity entity = spawn(world, Health{});
        Trace trace{world, world.observe_component<Health>()};
        const Subscription log = world.observe_commands().subscribe(
            [&](const CommandReport& report) { report.status == CommandStatus::Done ? trace.add("drain") : void(); });
        SystemGroup systems{world};
        for (const char* name : {"a", "b"}) {
            systems.add(name, [&, name](World& w, Tick) {
                trace.add(name);
                w.commands().enqueue(Hurt{entity});
            });
        }
        world.commands().enqueue(Hurt{entity});
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "drain; a; drain; ~Health 2; b; drain; ~Health 2");
    }

    void aTickTellsItsTypeTimeAndNumber() {
        World world;
        SystemGroup systems{world};
        Tick seen;
        systems.add("look", [&](Tick tick) { seen = tick; });
        systems.run_timed(0.5F);
        QVERIFY((seen == Tick{TickType::Timed, 0.5F, 1}));
        systems.run_logical();
        QVERIFY((seen == Tick{TickType::Logical, 0, 2}));
        for (const float bad :
             {-1.0F, std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
            COMPARE_ERROR(systems.run_timed(bad), "run_timed: delta_time must be a finite number that is not negative");
        }
        QCOMPARE(world.tick(), 2U);
    }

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

    void aSystemMayBeRegisteredOnAQuery() {
        World world;
        spawn(world, Health{});
        spawn(world, Frozen{});
        SystemGroup systems{world};
        std::string seen;
        const auto look = [&](World& w, const Query& query) { seen = ids_of(w.entities(query)); };
        systems.add("look", world.query().with<Frozen>().build(), look);
        systems.run_logical();
        COMPARE_TEXT(seen, "3");
        COMPARE_ERROR(systems.add("blind", look), R"(add: "blind" takes a Query, but was not added with one)");
    }

    void steppingGivesWhatRunningGivesEvenAcrossASaveAtEachStep() {
        Busy run;
        auto stepped = std::make_unique<Busy>();
        Trace places;
        for (int tick = 0; tick < 3; ++tick) {
            run.systems.run_timed(0.25F);
            for (float time = 0.25F; !stepped->systems.step_timed(time); time = 99) {
                places.add(stepped->world.next_system());
                const std::string bytes = save_to_bytes(stepped->world);
                stepped = std::make_unique<Busy>();
                load_from_bytes(stepped->world, bytes);
            }
            COMPARE_TEXT(places.take(), "drift; listen");
            QVERIFY(save_to_bytes(run.world) == save_to_bytes(stepped->world));
        }
        QCOMPARE(run.world.size(), 6U);
    }

    void aSystemsDescribedStateAndEnabledFlagAreSaved() {
        World world;
        SystemGroup systems{world};
        Spawner& spawner = systems.add<Spawner>();
        systems.run_logical();
        systems.set_enabled("Spawner", false);
        const std::string bytes = save_to_bytes(world);
        systems.set_enabled("Spawner", true);
        systems.patch_state("Spawner", [](ValueRef state) { state.field("made").set_int(50); });
        QCOMPARE(spawner.made, 50);
        spawner.unsaved = 9;
        load_from_bytes(world, bytes);
        QVERIFY(spawner.made == 1 && spawner.unsaved == 9 && !systems.is_enabled("Spawner"));

        World later;
        later.copy_from(world);
        SystemGroup latecomers{later};
        QCOMPARE(latecomers.add<Spawner>().made, 1);
    }

    void oneOfSeveralGroupsCountsTheTicks() {
        World world;
        SystemGroup rules{world};
        SystemGroup physics{world, "physics"};
        rules.add("substeps", [&] {
            physics.run_timed(1);
            physics.run_timed(1);
        });
        physics.add<Spawner>();
        rules.run_logical();
        QVERIFY(world.tick() == 1 && world.size() == 2);
        physics.count_ticks();
        rules.run_logical();
        QVERIFY(world.tick() == 3 && !rules.counts_ticks());
        COMPARE_ERROR((SystemGroup{world, "physics"}),
                      R"(SystemGroup: this world already has a group called "physics")");
    }

    void anExceptionReachesTheCallerUnlessErrorsAreKept() {
        World world;
        SystemGroup systems{world};
        systems.add("faulty", [] { throw Error{"oops"}; });
        systems.add<Spawner>();
        COMPARE_ERROR(systems.run_logical(), "oops");
        QVERIFY(world.tick() == 0 && world.size() == 0 && systems.next_system().empty());

        systems.keep_errors([] { return "the stack"; });
        systems.run_logical();
        systems.run_logical();
        QVERIFY(world.size() == 2 && !systems.is_enabled("faulty") && systems.errors().size() == 1);
        const SystemError& error = systems.errors()[0];
        COMPARE_TEXT(error.system + ", " + error.message + ", " + error.stack, "faulty, oops, the stack");
        QCOMPARE(error.tick, 1U);
    }

    void onlyASystemThatWasSwitchedOffIsSavedAsOff() {
        World world;
        SystemGroup systems{world};
        systems.keep_errors();
        systems.add("shout", [](Emitter<Noise> out) { out.emit({}); });
        for (const char* name : {"failed", "failed, then switched", "switched"}) {
            systems.add(name, [] { throw Error{"oops"}; });
        }
        systems.set_enabled("switched", false);
        systems.run_logical();
        systems.run_logical();
        systems.set_enabled("failed, then switched", false);
        const std::string bytes = save_to_bytes(world);
        QVERIFY(!systems.is_enabled("failed"));

        World later;
        SystemGroup mended{later};
        Trace ran;
        for (const char* name : {"failed", "failed, then switched", "switched"}) {
            mended.add(name, [&, name](Events<Noise> missed) { ran.add(name + std::to_string(missed.size())); });
        }
        QVERIFY(load_from_bytes(later, bytes).empty() && save_to_bytes(later) == bytes);
        mended.run_logical();
        COMPARE_TEXT(ran.take(), "failed0");
    }

    void aGroupThatIsNotRunHoldsFewOfTheEventsThatItDoesNotTake() {
        World world;
        SystemGroup frame{world};
        SystemGroup paused{world, "paused"};
        std::size_t heard = 0;
        std::size_t bells = 0;
        frame.add("listen", [&](Events<Noise> noises) { heard += noises.size(); });
        frame.add("shout", [](Emitter<Noise> noises, Emitter<Bell> out) {
            for (int i = 0; i < 100; ++i) {
                noises.emit({i});
                out.emit({});
            }
        });
        paused.add("count", [&](Events<Bell> rung) { bells += rung.size(); });
        for (int tick = 0; tick < 100; ++tick) {
            frame.run_logical();
            QVERIFY(world.events<Noise>().size() <= 1100);
        }
        paused.run_logical();
        QVERIFY(heard == 9900 && bells == 10'000);
    }

    void aGroupThatIsNotRunHoldsManyEventsForASystemThatTakesTheWorld() {
        World world;
        SystemGroup frame{world};
        SystemGroup paused{world, "paused"};
        std::size_t heard = 0;
        int newest = 0;
        paused.add("listen", [&](World& w) {
            heard = w.events<Noise>().size();
            newest = w.events<Noise>()[heard - 1].level;
        });
        for (const int count : {100'000, 100'001}) {
            for (int i = 1; i <= count; ++i) {
                world.emit(Noise{i});
            }
            frame.run_logical();
            paused.run_logical();
            QCOMPARE(heard, count == 100'000 ? 100'000U : 50'000U);
            QCOMPARE(newest, count);
        }
    }

    void aPlaceholderIsReplacedWhereverItsSystemWroteIt() {
        World world;
        const Entity parent = spawn(world, Relay{});
        SystemGroup systems{world};
        const Midwife& midwife = systems.add("deliver", Midwife{parent});
        Entity announced;
        systems.add("listen", [&](Events<Bell> bells) { announced = bells[0].ringer; });
        systems.run_logical();
        const Entity child = world.find(3);
        QVERIFY(world.read<Relay>(parent).next == child && midwife.newest == child && announced == child);
        QCOMPARE(world.read<Health>(child).points, 99);
    }

    void aGroupCannotBeChangedOrRunFromInsideOrAfterItsWorld() {
        auto world = std::make_unique<World>();
        SystemGroup systems{*world};
        const std::string cause = ": the group is in the middle of running a system, a command or a subscriber";
        systems.add("meddler", [&](World& w) {
            COMPARE_ERROR(systems.remove("meddler"), "remove" + cause);
            COMPARE_ERROR(systems.run_logical(), "run_logical" + cause);
            QVERIFY(support::error_of([&] { (void)save_to_bytes(w); }).ends_with("inside a system"));
        });
        systems.run_logical();
        world.reset();
        COMPARE_ERROR(systems.run_logical(), "SystemGroup: its world is gone");
    }

    void aSystemCanBeRunDirectlyWithArgumentsOfItsOwn() {
        World world;
        const Entity entity = spawn(world, Health{});
        SystemGroup systems{world};
        systems.run([](World& w, Entity who, int points) { w.commands().enqueue(Hurt{who, points}); }, entity, 30);
        QVERIFY(world.read<Health>(entity).points == 70 && world.tick() == 0);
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

    void eachSystemSeesEachEventOnce() {
        World world;
        SystemGroup systems{world};
        Trace trace;
        const auto listener = [&](const std::string& name) {
            return [&trace, name](World& w) {
                for (const Noise noise : w.events<Noise>()) {
                    trace.add(name + std::to_string(noise.level));
                }
            };
        };
        systems.add("before", listener("before "));
        systems.add("shout", [](Emitter<Noise> out, Tick tick) { out.emit({static_cast<int>(tick.number)}); });
        systems.add("after", listener("after "));
        world.emit(Noise{0});
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "before 0; after 0; after 1");
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "before 1; after 2");
        systems.set_enabled("shout", false);
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "before 2");
        QVERIFY(world.events<Noise>().empty());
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

QTEST_APPLESS_MAIN(SystemsTest)
#include "systems_test.moc"
