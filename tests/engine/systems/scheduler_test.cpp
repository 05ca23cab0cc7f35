// Declared access, and systems on several threads.

#include <support/components.hpp>

#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <mutex>

using namespace oecs;
using namespace sample;
using support::Trace;

namespace {

/// Lets two threads prove that they are running at once. The timeout only ends a test that has failed.
class Meeting {
public:
    void attend() {
        std::unique_lock lock{mutex_};
        if (++arrived_ <= 2) {
            changed_.notify_all();
            met_ += changed_.wait_for(lock, std::chrono::seconds{30}, [&] { return arrived_ >= 2; }) ? 1 : 0;
        }
    }
    [[nodiscard]] bool took_place() const { return met_ == 2; }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int arrived_ = 0;
    int met_ = 0;
};

} // namespace

namespace sample {

struct Score {
    int points = 0;
};
OECS_COMPONENT(Score, points, OECS_OPTIONS(.single_writer = true));

struct Guest {
    Meeting* meeting = nullptr;
    void tick() const { meeting->attend(); }
};
OECS_BEHAVIOUR(Guest, OECS_TRANSIENT(meeting));

struct Nest {
    Entity egg{};
    void tick(Entity self, EditBuffer& edits) {
        egg = edits.create();
        edits.add(egg, ChildOf{.target = self});
    }
};
OECS_BEHAVIOUR(Nest, egg);

struct Drift {
    static void tick(Position& p, const Velocity& v, Tick t) { p.x += v.x * t.delta_time; }
};
OECS_BEHAVIOUR(Drift);

struct Chase {
    static void tick(Velocity& v, const Follows& link, ReadOnlyLookup<Position> positions) {
        const Position* there = positions.try_get(link.target);
        v.x = there != nullptr ? there->x / 4 : 1;
    }
};
OECS_BEHAVIOUR(Chase);

/// Reads the rows of others that it also writes.
struct Blur {
    static void tick(Position& p, const Follows& link, ReadOnlyLookup<Position> positions) {
        p.y = positions.has(link.target) ? positions[link.target].y / 2 + p.x : 0;
    }
};
OECS_BEHAVIOUR(Blur);

struct Life {
    Random dice;
    void tick(Entity self, const Health& health, Commands commands, Emitter<Noise> noises, EditBuffer& edits) {
        const std::uint64_t roll = dice.below(60);
        if (roll == 0) {
            commands.enqueue(Hurt{self, 3});
            noises.emit({health.points});
        } else if (roll == 1) {
            const Entity child = edits.create();
            edits.add(child, Health{health.points + 1});
            edits.add(child, Life{{dice.next()}});
        } else if (roll == 2) {
            edits.remove<Health>(self);
        }
    }
};
OECS_BEHAVIOUR(Life, dice);

struct Bite {
    static void tick(const Follows& link, Lookup<Health> healths) {
        if (Health* health = healths.try_get(link.target)) {
            health->points = health->points * 3 % 101;
        }
    }
};
OECS_BEHAVIOUR(Bite);

} // namespace sample

namespace {

void add_system(SystemGroup& systems, const std::string& name, std::uint64_t kind, Phase phase) {
    const Type* const behaviours[] = {&type_of<Drift>(), &type_of<Chase>(), &type_of<Blur>(), &type_of<Life>(),
                                      &type_of<Bite>()};
    if (kind < 5) {
        systems.contains(behaviours[kind]->short_name()) ? void() : systems.add(*behaviours[kind], {.phase = phase});
    } else if (kind == 5) {
        const auto heal = [](World& w) {
            w.for_each<Health, const Velocity>([](Health& h, const Velocity& v) { h.points += v.x > 1 ? 2 : 1; });
            w.mark_modified<Health>(Query{});
        };
        systems.add(name, heal, {.phase = phase, .access = Access{}.writes<Health>().reads<Velocity>()});
    } else if (kind == 6) {
        systems.add(name, phase, [](Singleton<Name> diary, Events<Noise> noises) {
            for (const Noise noise : noises) {
                diary->text += std::to_string(noise.level);
            }
        });
    } else if (kind == 7) {
        systems.add(name, phase, [](World& w, Lookup<Follows> links, Tick tick) {
            links.try_set(w.find(static_cast<std::uint32_t>(2 + tick.number)), {.target = Entity::singleton});
        });
    } else if (kind == 8) {
        systems.add(name, phase, [](World& w, Singleton<Random> dice, ReadOnlyLookup<Health, Reads::CurrentTick> h) {
            const Health* health = h.try_get(w.find(static_cast<std::uint32_t>(dice->below(3000))));
            dice->state += health != nullptr ? static_cast<std::uint64_t>(health->points) : 0;
        });
    } else {
        systems.add(name, phase, [](World& w) { spawn(w, Position{}, Velocity{1}, Drift{}); });
    }
}

// The final snapshot of a seeded game, and a digest of all that its subscribers heard, in order.
std::pair<std::string, std::uint64_t> play(std::uint64_t seed, unsigned threads) {
    Random random{seed};
    World world;
    world.set_singleton<Name>();
    world.set_singleton(Random{seed});
    for (std::uint32_t i = 0; i < 3000; ++i) {
        const Entity entity = spawn(world, Position{random.unit()}, Velocity{random.between(0, 2)}, Drift{}, Chase{});
        world.add(entity, Follows{.target = world.find(2 + static_cast<std::uint32_t>(random.below(i + 1)))});
        i % 3 == 0 ? world.set<Blur>(entity) : world.set<Bite>(entity);
        i % 5 != 0 ? world.set<Health>(entity) : void();
        world.add(entity, Life{{random.next()}});
    }
    Random digest;
    const auto hear = [&](std::uint64_t number) { digest.state = digest.next() + number; };
    std::vector<Subscription> subscriptions;
    subscriptions.push_back(world.observe_entities().read_only().subscribe([&](const Change& change) {
        hear(change.entity.bits() * 1000ULL + change.type.index() * 5ULL + static_cast<unsigned>(change.kind));
        hear(std::hash<std::string_view>{}(change.writer.name()));
    }));
    subscriptions.push_back(world.observe_commands().subscribe(
        [&](const CommandReport& report) { hear(report.command.value.as<Hurt>().who.bits()); }));
    if (seed % 3 == 0) {
        subscriptions.push_back(world.observe_component<Velocity>().subscribe_batch(
            [&](const ChangeBatch&) { world.patch<Position>(world.find(2), [](Position& p) { p.x += 1; }); }));
    }
    SystemGroup systems{world};
    systems.set_threads(threads);
    systems.set_reads_previous_tick(seed % 2 == 0);
    for (int i = 0; i < 10; ++i) {
        const std::uint64_t kind = random.below(10);
        add_system(systems, std::to_string(i), kind, random.below(4) == 0 ? Phase::PostUpdate : Phase::Update);
    }
    for (int tick = 0; tick < 4; ++tick) {
        systems.run_timed(0.25F);
    }
    return {save_to_bytes(world), digest.state};
}

bool has_two_threads() {
    World world;
    SystemGroup systems{world};
    systems.set_threads(2);
    return systems.threads() == 2;
}

} // namespace

#define REQUIRE_THREADS()                              \
    if (!has_two_threads()) {                          \
        QSKIP("this needs oneTBB and two processors"); \
    }

class SchedulerTest : public QObject {
    Q_OBJECT

private slots:
    void everyThreadWorksInTheCallersFloatingPointMode() {
        World world;
        SystemGroup systems{world};
        systems.set_threads(2);
        if (systems.threads() < 2) {
            QSKIP("there is only one thread");
        }
        std::optional<Meeting> meeting;
        int modes[2] = {};
        for (int& mode : modes) {
            systems.add("look" + std::to_string(systems.size()), Access{}, [&meeting, &mode] {
                meeting->attend();
                mode = std::fegetround();
            });
        }
        for (const int mode : {FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST}) {
            meeting.emplace();
            std::fesetround(mode);
            systems.run_logical();
            const int after = std::fegetround();
            std::fesetround(FE_TONEAREST);
            QVERIFY(meeting->took_place() && modes[0] == mode && modes[1] == mode && after == mode);
        }
    }

    void aPlaceholderInARowBecomesThatRowsOwnEntityOnAnyThread() {
        World world;
        for (int i = 0; i < 5000; ++i) {
            world.create<Nest>();
        }
        SystemGroup systems{world};
        systems.set_threads(2);
        systems.add<Nest>();
        systems.run_logical();
        for (auto [entity, nest] : world.select<const Nest>()) {
            QCOMPARE(world.read<ChildOf>(nest.egg).target, entity);
        }
    }

    void resultsAndTheOrderOfChangesAreThoseOfASerialRun() {
        REQUIRE_THREADS()
        for (int seed = 1; seed <= std::max(12, qEnvironmentVariableIntValue("OECS_TEST_SEEDS")); ++seed) {
            const auto serial = play(static_cast<std::uint64_t>(seed), 1);
            const auto parallel = play(static_cast<std::uint64_t>(seed), 0);
            QVERIFY2(serial.first == parallel.first, qPrintable(QString{"the snapshots of seed %1"}.arg(seed)));
            QVERIFY2(serial.second == parallel.second, qPrintable(QString{"the changes of seed %1"}.arg(seed)));
        }
    }

    void systemsThatDoNotConflictRunAtOnce() {
        REQUIRE_THREADS()
        World world;
        SystemGroup systems{world};
        systems.set_threads(2);
        Meeting meeting;
        systems.add("a", [&](Lookup<Position>, ReadOnlyLookup<Health>) { meeting.attend(); });
        systems.add("b", [&](Lookup<Velocity>, ReadOnlyLookup<Health>) { meeting.attend(); });
        systems.run_logical();
        QVERIFY(meeting.took_place());
    }

    void aBehavioursRowsAreSplitAcrossThreads() {
        REQUIRE_THREADS()
        World world;
        Meeting meeting;
        for (int i = 0; i < 4000; ++i) {
            spawn(world, Guest{&meeting});
        }
        SystemGroup systems{world};
        systems.set_threads(2);
        systems.add<Guest>();
        systems.run_logical();
        QVERIFY(meeting.took_place());
    }

    void aReaderOfThePreviousTickDoesNotWaitForTheWriter() {
        REQUIRE_THREADS()
        World world;
        const Entity entity = spawn(world, Health{1});
        SystemGroup systems{world};
        systems.set_threads(2);
        systems.set_reads_previous_tick(true);
        Meeting meeting;
        int seen = 0;
        systems.add("write", [&](Lookup<Health> healths) {
            ++healths[entity].points;
            meeting.attend();
        });
        systems.add("read", [&](ReadOnlyLookup<Health> healths) {
            meeting.attend();
            seen = healths[entity].points;
        });
        systems.run_logical();
        QVERIFY(meeting.took_place() && seen == 1);
        systems.run_logical();
        QCOMPARE(seen, 2);
    }

    void aCurrentTickLookupReadsLiveAndRunsAfterTheWriters() {
        World world;
        const Entity entity = spawn(world, Health{1});
        SystemGroup systems{world};
        systems.set_threads(2);
        systems.set_reads_previous_tick(true);
        int seen = 0;
        systems.add("read", [&](ReadOnlyLookup<Health, Reads::CurrentTick> healths) { seen = healths[entity].points; });
        systems.add("write", [&](Lookup<Health> healths) { healths.set(entity, {2}); });
        systems.run_logical();
        QCOMPARE(seen, 2);
    }

    void aSecondWriterOfASingleWriterTypeIsRefusedNamingBoth() {
        World world;
        SystemGroup systems{world};
        SystemGroup others{world};
        systems.add("judge", [](Lookup<Score>) {});
        systems.add("reader", [](ReadOnlyLookup<Score>) {});
        COMPARE_ERROR(others.add("cheat", Access{}.writes<Score>(), [] {}),
                      R"(add: "cheat" writes sample::Score, which may have one writer, and that is "judge")");
        systems.remove("judge");
        others.add("cheat", [](Singleton<Score>) {});
        QCOMPARE(others.size(), 1U);
    }

    void undeclaredAccessIsAnError() {
        World world;
        const Entity entity = spawn(world, Health{}, Position{});
        SystemGroup systems{world};
        systems.add("spy", Access{}.reads<Health>(), [&](World& w) {
            const std::string but = R"(: the system "spy" declares its access, but not that it )";
            COMPARE_ERROR(w.read<Health>(entity), "no error");
            COMPARE_ERROR(w.get<Health>(entity), "get<Health>" + but + "writes Health");
            COMPARE_ERROR(w.set<Health>(entity), "set<Health>" + but + "writes Health");
            COMPARE_ERROR(w.for_each<Health>([](Health&) {}), "for_each<Health>" + but + "writes Health");
            COMPARE_ERROR(w.read<Position>(entity), "read<Position>" + but + "reads Position");
            COMPARE_ERROR(w.try_read<Velocity>(entity), "try_read<Velocity>" + but + "reads Velocity");
            COMPARE_ERROR(w.commands().enqueue(Hurt{}), "enqueue<Hurt>" + but + "enqueues commands");
            COMPARE_ERROR(w.post_changes(),
                          R"(post_changes: the system "spy" declares its access, so it cannot do this)");
        });
        systems.run_logical();
        QCOMPARE(systems.systems().front().runs, 1U);
    }

    void aDeclaringSystemMayAskAboutTypesThatTheWorldHasNeverMet() {
        World world;
        const Entity entity = spawn(world, Health{});
        SystemGroup systems{world};
        bool found_none = false;
        systems.add("ask", Access{},
                    [&](World& w) { found_none = !w.has<Frozen>(entity) && w.events<Noise>().empty(); });
        COMPARE_ERROR(systems.run_logical(), "no error");
        QVERIFY(found_none);
    }

    void lookupsReachPlainAndManagedComponentsAndMarkWhatTheyHandOut() {
        World world;
        const Entity full = spawn(world, Health{}, std::make_shared<Planner>());
        const Entity bare = world.create();
        Trace trace{world, world.observe_entities()};
        SystemGroup systems{world};
        systems.add("look", [&](Lookup<Planner> planners, Lookup<Health> healths) {
            QVERIFY(healths.has(full) && healths.read(full).points == 100 && healths.try_get(bare) == nullptr);
            QVERIFY(planners.try_set(full, std::make_shared<Planner>(Planner{4})) && !planners.try_set(bare, {}));
            planners[full]->goal += 1;
            COMPARE_ERROR(healths[bare], "Lookup<Health>: Entity(3:v1) has no Health");
            COMPARE_ERROR(healths.set(Entity::null, {}), "Lookup<Health>: the entity is null");
        });
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "~Planner 2");
        QCOMPARE(world.read<Planner>(full)->goal, 5);
    }

    void anExceptionOnAnyThreadReachesTheCaller() {
        World world;
        SystemGroup systems{world};
        systems.set_threads(2);
        systems.add("calm", [](Lookup<Position>) {});
        systems.add("faulty", [](Lookup<Health>) { throw Error{"oops"}; });
        COMPARE_ERROR(systems.run_logical(), "oops");
        COMPARE_ERROR(world.create(), "no error");
    }
};

QTEST_APPLESS_MAIN(SchedulerTest)
#include "scheduler_test.moc"
