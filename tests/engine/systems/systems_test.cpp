// Groups, ticks and events, on one thread.

#include <support/links.hpp>

using namespace oecs;
using namespace sample;
using support::ids_of;
using support::Trace;

namespace sample {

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

} // namespace sample

namespace {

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
};

QTEST_APPLESS_MAIN(SystemsTest)
#include "systems_test.moc"
