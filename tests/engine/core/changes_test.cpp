// Changes, observations and commands.

#include <support/components.hpp>

using namespace oecs;
using namespace sample;
using support::Trace;

namespace sample {

/// Appends its letter to the singleton Name, and enqueues one of these for each of `then`.
struct Say {
    char letter = 0;
    std::string then{};
    void execute(World& world) const {
        world.get_singleton<Name>().text += letter;
        for (const char next : then) {
            world.commands().enqueue(Say{next});
        }
    }
};
OECS_COMMAND(Say, letter, then);

struct Again {
    void execute(World& world) const {
        ++world.get_singleton<Health>().points;
        world.commands().enqueue(Again{});
    }
};
OECS_COMMAND(Again);

struct Follow {
    Entity who{}, leader{};
    void execute(World& world) const { world.add(who, Follows{.target = leader}); }
};
OECS_COMMAND(Follow, who, leader);

} // namespace sample

class ChangesTest : public QObject {
    Q_OBJECT

private slots:
    void nothingIsDeliveredUntilAPostAndEachModificationComesOnce() {
        World world;
        Trace trace{world, world.observe_entities()};
        const Entity entity = spawn(world, Health{});
        world.set(entity, Health{1});
        world.set(entity, Position{});
        world.mark_modified<Health>(entity);
        world.mark_modified<Health>(Query{});
        COMPARE_TEXT(trace.take(), "");
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 2; +Health 2; ~Health 2; +Position 2");
    }

    void onlyTheVerbsThatSaySoMark() {
        World world;
        const Entity entity = spawn(world, Health{}, Position{}, Velocity{});
        world.set_singleton<Health>();
        Trace trace{world, world.observe_entities()};
        world.get<Health>(entity).points = world.read<Health>(entity).points + world.read_singleton<Health>().points;
        world.try_get<Health>(entity)->points = 1;
        world.for_each<Health>([](Health& health) { ++health.points; });
        world.post_changes();
        COMPARE_TEXT(trace.take(), "");
        world.patch<Position>(entity, [](Position&) {});
        world.get_singleton<Health>();
        world.set<Velocity>(entity);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "~Position 2; ~Health 1; ~Velocity 2");
    }

    void componentRemovalsComeBeforeTheEntitys() {
        World world;
        const Entity doomed = spawn(world, Position{}, Health{7});
        spawn(world, Follows{.target = doomed});
        Trace trace{world, world.observe_entities()};
        int last = 0;
        const Subscription watch =
            world.observe_component<Health>().subscribe([&](const Change& c) { last = c.last<Health>().points; });
        world.destroy(doomed);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "-Follows 3; -Health 2; -Position 2; -entity 2");
        QCOMPARE(last, 7);
    }

    void aSubscriberSeesOnlyLaterChangesAndWithNoneNothingIsStored() {
        World world;
        const Entity entity = spawn(world, Health{});
        QVERIFY(world.pending_changes().empty());
        Trace early{world, world.observe_entities()};
        world.set<Health>(entity);
        world.add<Frozen>(entity);
        Trace late{world, world.observe_entities()};
        world.set<Health>(entity);
        world.post_changes();
        COMPARE_TEXT(early.take(), "~Health 2; +Frozen 2");
        COMPARE_TEXT(late.take(), "~Health 2");
    }

    void whatASubscriberChangesGoesIntoTheNextBatch() {
        World world;
        std::string refusal;
        const Subscription freezer = world.observe_component<Health>().subscribe([&](const Change& change) {
            world.add<Frozen>(change.entity);
            refusal = support::error_of([&] { world.post_changes(); });
        });
        Trace trace{world, world.observe_entities()};
        spawn(world, Health{});
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 2; +Health 2");
        COMPARE_TEXT(refusal,
                     "post_changes: a post is already under way; what a subscriber changes goes into the next batch");
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+Frozen 2");
    }

    void aSubscriberThatThrowsIsReportedAndTheRestGetTheBatch() {
        World world;
        const Subscription faulty =
            world.observe_entities().named("score").subscribe([](const Change&) { throw std::logic_error{"oops"}; });
        Trace trace{world, world.observe_entities()};
        spawn(world, Health{});
        world.post_changes();
        COMPARE_TEXT(trace.take(), "+entity 2; +Health 2");
        QCOMPARE(world.subscriber_errors().size(), 2U);
        COMPARE_TEXT(world.subscriber_errors()[0].subscriber + ": " + world.subscriber_errors()[0].message,
                     "score: oops");
    }

    void droppingASubscriptionStopsItAtOnceAnywhere() {
        Subscription first;
        Subscription second;
        Subscription survivor;
        std::optional<Observable<Change>> orphan;
        int calls = 0;
        {
            World world;
            first = world.observe_entities().subscribe([&](const Change&) {
                first.reset();
                second.reset();
                ++calls;
            });
            second = world.observe_entities().subscribe([&](const Change&) { calls += 100; });
            spawn(world, Health{});
            world.post_changes();
            survivor = orphan.emplace(world.observe_entities()).subscribe([&](const Change&) { calls += 100; });
            world.create();
            QCOMPARE(world.subscriptions().size(), 1U);
        }
        QCOMPARE(calls, 1);
        QVERIFY(!survivor.is_active());
        COMPARE_ERROR(orphan->subscribe([](const Change&) {}), "subscribe: the world of this observable is gone");
    }

    void filterAndMapWorkItemByItemAndInBatches() {
        World world;
        Trace trace;
        const auto even = world.observe_entities()
                              .map([](const Change& change) { return change.entity.id(); })
                              .filter([](std::uint32_t id) { return id % 2 == 0; });
        const Subscription items = even.subscribe([&](std::uint32_t id) { trace.add(std::to_string(id)); });
        const Subscription batches = even.subscribe_batch(
            [&](const Batch<std::uint32_t>& ids) { trace.add("batch of " + std::to_string(ids.size())); });
        world.create();
        const Entity odd = world.create();
        world.create();
        world.post_changes();
        world.destroy(odd);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "2; 4; batch of 2");
    }

    void aQueryObservationReportsTheNetEffectOfEachBatch() {
        World world;
        Trace trace{world, world.observe(world.query().with<Health>().without<Frozen>().build())};
        for (const bool posts_each : {true, false}) {
            const Entity entity = world.create();
            world.add<Health>(entity);
            posts_each ? world.post_changes() : void();
            world.add<Frozen>(entity);
            posts_each ? world.post_changes() : void();
            world.remove<Frozen>(entity);
            world.post_changes();
            COMPARE_TEXT(trace.take(), posts_each ? "+entity 2; -entity 2; +entity 2" : "+entity 3");
        }
    }

    void aMemberThatStaysReportsItsRequiredAndAnyTypes() {
        World world;
        const Entity entity = spawn(world, Health{}, Position{});
        Trace trace{world, world.observe(world.query().with<Health>().any<Position, Velocity>().build())};
        const auto posted = [&] {
            world.post_changes();
            return trace.take();
        };
        COMPARE_TEXT(posted(), "+entity 2");
        world.remove<Health>(entity);
        world.add<Health>(entity);
        world.add<Velocity>(entity);
        world.set<Velocity>(entity);
        world.add<Name>(entity);
        COMPARE_TEXT(posted(), "~Health 2; +Velocity 2");
        world.set<Position>(entity);
        world.remove<Position>(entity);
        world.set<Velocity>(entity);
        COMPARE_TEXT(posted(), "-Position 2; ~Velocity 2");
        world.destroy(entity);
        spawn(world, Health{}, Position{});
        COMPARE_TEXT(posted(), "-entity 2; +entity 2");
    }

    void aLoadIsPostedAtOnceAsARestoredBatchThatIsReadOnly() {
        World world;
        const Entity entity = spawn(world, Health{1}, Position{});
        const std::string bytes = save_to_bytes(world);
        world.set(entity, Health{2});
        Trace trace{world, world.observe_entities()};
        Trace batches;
        const Subscription meddler = world.observe_entities().subscribe_batch([&](const ChangeBatch& batch) {
            if (batch.restored()) {
                batches.add(support::error_of([&] { world.set<Health>(entity); }));
            }
        });
        world.create();
        load_from_bytes(world, bytes);
        COMPARE_TEXT(trace.take(), "+entity 3; -entity 3; ~Health 2");
        COMPARE_TEXT(batches.take(), "set<Health>: the world is read-only while a restored batch is being delivered");
        QCOMPARE(world.read<Health>(entity).points, 1);
    }

    void everyChangeNamesItsWriter() {
        World world;
        Trace trace;
        const Subscription log = world.observe_component<Health>().subscribe(
            [&](const Change& change) { trace.add(std::string{change.writer.name()}); });
        const Subscription healer = world.observe_component<Frozen>().named("healer").subscribe(
            [&](const Change& change) { world.set<Health>(change.entity); });
        const Entity entity = spawn(world, Health{});
        world.commands().enqueue(Hurt{entity});
        SystemGroup systems{world};
        systems.add("frost", [](World& w) { spawn(w, Health{}, Frozen{}); });
        systems.run_logical();
        COMPARE_TEXT(trace.take(), "outside; Hurt; frost; healer");
    }

    void commandsRunFirstInFirstOutWithinOneDrain() {
        World world;
        world.set_singleton<Name>();
        world.commands().enqueue(Say{'A', "BC"});
        world.commands().enqueue(Say{'D'});
        QCOMPARE(world.commands().size(), 2U);
        world.execute_commands();
        COMPARE_TEXT(world.read_singleton<Name>().text, "ADBC");
        QVERIFY(world.commands().empty() && world.commands().errors().empty());
    }

    void aCommandThatEnqueuesItselfStopsAtTheLimitAndIsNamed() {
        World world;
        QCOMPARE(world.commands().limit(), 1'000'000U);
        world.commands().set_limit(1000);
        world.set_singleton(Health{0});
        world.commands().enqueue(Again{});
        world.execute_commands();
        QCOMPARE(world.read_singleton<Health>().points, 1001);
        QVERIFY(world.commands().empty());
        QCOMPARE(world.commands().errors().size(), 1U);
        COMPARE_TEXT(world.commands().errors()[0].message,
                     "enqueue<Again>: more than the limit of 1000 commands were enqueued during one drain, so this one "
                     "and the rest are dropped");
    }

    void commandsForADestroyedEntityFailAndLeaveTheNewcomerAlone() {
        World world;
        const Entity leader = spawn(world, Health{});
        const Entity old = spawn(world, Health{});
        world.commands().enqueue(Hurt{old});
        world.commands().enqueue(Follow{leader, old});
        world.commands().enqueue(Hurt{leader});
        world.destroy(old);
        const Entity newcomer = spawn(world, Health{});
        world.execute_commands();
        QVERIFY(world.read<Health>(newcomer).points == 100 && world.sources<Follows>(newcomer).empty());
        QCOMPARE(world.read<Health>(leader).points, 99);
        const auto& errors = world.commands().errors();
        QCOMPARE(errors.size(), 2U);
        QVERIFY(errors[0].command.as<Hurt>().who == old);
        COMPARE_TEXT(errors[0].message, "patch<Health>: Entity(3:v1) is gone; id 3 is now at v2");
        COMPARE_TEXT(errors[1].message,
                     "add<Follows>: the target for Entity(2:v1) is not alive: Entity(3:v1) is gone; id 3 is now at v2");
    }

    void onlyTheNewestErrorsAreKeptAndTheRestAreCounted() {
        World world;
        for (int i = 0; i < 100'002; ++i) {
            world.commands().enqueue(Hurt{{}, i});
        }
        world.execute_commands();
        const auto& errors = world.commands().errors();
        QVERIFY(errors.size() == 100'000 && errors.dropped() == 2);
        QVERIFY(errors.front().command.as<Hurt>().points == 2 && errors.back().command.as<Hurt>().points == 100'001);
        world.commands().clear_errors();
        QVERIFY(errors.empty() && errors.dropped() == 0);
    }

    void eachCommandIsReportedWithItsValueAndSender() {
        World world;
        world.set_singleton<Name>();
        Trace trace;
        const Subscription log = world.observe_commands().subscribe([&](const CommandReport& report) {
            const char* const statuses[] = {"enqueued ", "done ", "failed ", "removed "};
            trace.add(statuses[static_cast<int>(report.status)] +
                      std::string(1, report.command.value.as<Say>().letter) + " from " +
                      std::string{report.command.sender.name()} + report.message);
        });
        world.commands().enqueue(Say{'A', "B"});
        world.execute_commands();
        COMPARE_TEXT(trace.take(),
                     "enqueued A from outside; enqueued B from Say; done A from outside; done B from Say");
        world.remove_singleton<Name>();
        world.commands().enqueue(Say{'C'});
        world.commands().clear();
        world.commands().enqueue(Say{'D'});
        world.execute_commands();
        COMPARE_TEXT(trace.take(), "enqueued C from outside; removed C from outside; enqueued D from outside; failed D "
                                   "from outsideget_singleton<Name>: the world has no singleton Name");
    }

    void aSubscriberToReportsMissesThoseFromBeforeItSubscribed() {
        World world;
        Trace trace;
        Subscription late;
        const Subscription first = world.observe_events().subscribe([&](const EventReport& report) {
            if (report.value.as<Noise>().level == 1) {
                world.emit(Noise{2});
                late = world.observe_events().subscribe(
                    [&](const EventReport& heard) { trace.add(std::to_string(heard.value.as<Noise>().level)); });
                world.emit(Noise{3});
            }
        });
        world.emit(Noise{1});
        world.emit(Noise{4});
        COMPARE_TEXT(trace.take(), "3; 4");
    }

    void anEntitysObserverHearsOnlyOfThatEntityAndFollowsLoads() {
        World world;
        const Entity hero = world.create<Health>();
        const Entity rival = world.create<Health>();
        const std::string saved = save_to_bytes(world);
        Trace trace{world, world.observe(hero)};
        COMPARE_TEXT(world.subscriptions().front().name, "Entity(2:v1)");
        world.mark_modified<Health>(Query{});
        world.mark_modified<Health>(hero);
        world.add<Frozen>(rival);
        world.add<Position>(hero);
        world.destroy(hero);
        world.create<Health>();
        world.post_changes();
        COMPARE_TEXT(trace.take(), "~Health 2; +Position 2; -Health 2; -Position 2; -entity 2");
        COMPARE_ERROR(world.observe(hero), "observe: Entity(2:v1) is gone; id 2 is now at v2");

        load_from_bytes(world, saved);
        COMPARE_TEXT(trace.take(), "+entity 2; +Health 2");
    }

    void observersOfEntitiesAreCalledAmongTheOthersInTheOrderInWhichTheyCame() {
        World world;
        const Entity first = world.create<Health>();
        const Entity second = world.create<Health>();
        Trace trace;
        std::vector<Subscription> watches;
        const auto watch = [&](const Observable<Change>& source, const char* name) {
            watches.push_back(source.named(name).subscribe_batch([&, name](const ChangeBatch& batch) {
                trace.add(name + std::to_string(batch.size()));
                watches[1].reset();
            }));
        };
        watch(world.observe(second), "a");
        watch(world.observe(first), "dropped");
        watch(world.observe_component<Health>(), "b");
        watch(world.observe(first), "c");
        world.mark_modified<Health>(Query{});
        watch(world.observe(first), "late");
        watch(world.observe(second), "d");
        world.mark_modified<Health>(second);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "a1; b2; c1; d1");
        world.mark_modified<Health>(first);
        world.post_changes();
        COMPARE_TEXT(trace.take(), "b1; c1; late1");
        std::ranges::for_each(world.subscriptions(), [&](const SubscriptionInfo& info) { trace.add(info.name); });
        COMPARE_TEXT(trace.take(), "a; b; c; late; d");
    }
};

QTEST_APPLESS_MAIN(ChangesTest)
#include "changes_test.moc"
