#include <engine/history/arena.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/diff.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/value_text.hpp>

#include <cmath>
#include <set>

using namespace oecs;
using namespace arena;

namespace {

QString trace(const History& history, Entity entity, std::string_view type, std::string_view field = {}) {
    QStringList lines;
    for (const Write& write : history.writes_to(entity, type)) {
        const QString writer = QString::fromStdString(writer_text(history.step(write.step)));
        if (write.type == nullptr) {
            lines << writer + (write.kind == ChangeKind::EntityAdded ? " creates" : " destroys");
        }
        for (const FieldChange& change : changed_fields(write.before, write.after)) {
            if (detail::fields_overlap(change.field, field)) {
                lines << writer + ' ' +
                             QString::fromStdString(detail::field_text(*write.type, change.field) + ' ' +
                                                    preview(change.before) + '>' + preview(change.after)) +
                             (write.marked ? "" : "?");
            }
        }
    }
    return lines.join("; ");
}

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyMomentGivesTheSnapshotSavedThen_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 8; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }
    void everyMomentGivesTheSnapshotSavedThen() {
        QFETCH(int, seed);
        GameInstance game{"arena", static_cast<std::uint64_t>(seed)};
        game.systems().set_reads_previous_tick(seed % 4 == 3);
        game.systems().set_threads(seed > 6 ? 2 : 1);
        Recorder recorder{game.world()};
        Random random{static_cast<std::uint64_t>(seed)};
        std::map<Moment, QByteArray> saved{{0, bytes(game.world())}};
        for (int i = 0; i < (seed % 2 == 0 ? 60 : 250); ++i) {
            if (i % 50 == 49) {
                load_from_bytes(
                    game.world(),
                    std::next(saved.begin(), static_cast<int>(random.below(saved.size())))->second.toStdString());
            }
            act(game, random);
            recorder.flush();
            saved[recorder.history().last()] = bytes(game.world());
        }
        HistoryCursor cursor{recorder.history(), 0};
        for (const auto& [moment, expected] : saved) {
            QVERIFY(recorder.history().is_at_rest(moment));
            QVERIFY2(bytes(recorder.history(), moment) == expected, qPrintable(QString::number(moment)));
            while (cursor.moment() < moment) {
                cursor.advance();
            }
            World loaded;
            load_from_bytes(loaded, expected.toStdString());
            const std::vector<Difference> differences = diff(cursor.world(), loaded);
            QCOMPARE(differences.empty() ? "" : to_string(differences[0]), "");
        }
    }

    void everyWriteHasTheValuesOfTheMomentsAroundIt() {
        GameInstance game{"arena", 2};
        Recorder recorder{game.world()};
        Random random{5};
        for (int i = 0; i < 40; ++i) {
            act(game, random);
        }
        const History& history = recorder.history();
        HistoryCursor before{history, 0};
        HistoryCursor after{history, 0};
        int checked = 0;
        for (Moment number = 0; after.advance(); ++number, before.advance()) {
            for (std::size_t group = 0; group < history.step(number).writes.size(); ++group) {
                const std::size_t index = random.below(history.step(number).writes[group].count);
                const Write write = history.write(number, group, index);
                QCOMPARE(history.index_of(number, group, write.entity.id()), index);
                QVERIFY((write.kind == ChangeKind::EntityRemoved || write.kind == ChangeKind::ComponentRemoved ? before
                                                                                                               : after)
                            .world()
                            .is_alive(write.entity));
                for (const auto& [value, side] : {std::pair{&write.before, &before}, std::pair{&write.after, &after}}) {
                    if (*value) {
                        QCOMPARE(to_json(*value),
                                 to_json(side->world().read(write.entity, side->world().type_id(write.type->name()))));
                        ++checked;
                    }
                }
            }
        }
        QVERIFY(checked > 100);
    }

    void recordingChangesNothing() {
        GameInstance plain{"arena", 3};
        GameInstance recorded{"arena", 3};
        const Recorder recorder{recorded.world()};
        for (GameInstance* game : {&plain, &recorded}) {
            Random random{9};
            for (int i = 0; i < 200; ++i) {
                act(*game, random);
            }
        }
        QCOMPARE(bytes(recorded.world()), bytes(plain.world()));
    }

    void aFieldsHistoryListsItsWritersInOrderAndNoOthers() {
        World world;
        const Entity entity = world.create<Position>();
        SystemGroup systems{world};
        systems.add("A", [&](World& w) { w.patch<Position>(entity, [](Position& p) { p.x = 1; }); });
        systems.add("B", [&](World& w) { w.get<Position>(entity).x = 2; });
        systems.add("C", [&](World& w) { w.patch<Position>(entity, [](Position& p) { p.y = 3; }); });
        systems.add("D", [&](World& w) { w.mark_modified<Position>(entity); });
        const Recorder recorder{world};
        systems.run_logical();
        QCOMPARE(trace(recorder.history(), entity, "arena::Position", "x"), "A Position.x 0>1; B Position.x 1>2?");
    }

    void aDeadEntityKeepsItsHistoryApartFromItsSuccessors() {
        World world;
        Recorder recorder{world};
        const Entity first = world.create<Frozen>();
        recorder.flush();
        world.destroy(first);
        const Entity second = world.create<Position>();
        recorder.flush();
        QCOMPARE(second.id(), first.id());
        QCOMPARE(trace(recorder.history(), first, ""),
                 "outside creates; outside Frozen >{}; outside Frozen {}>; outside destroys");
        QCOMPARE(trace(recorder.history(), second, ""), "outside creates; outside Position >{x: 0, y: 0}");
        QCOMPARE(recorder.history().entity_at(1, first.id()), first);
    }

    void aCommandKnowsWhoEnqueuedIt() {
        GameInstance game{"arena", 1};
        const Recorder recorder{game.world()};
        game.systems().run_logical();
        const History& history = recorder.history();
        QStringList steps;
        for (Moment number = 0; number < history.last(); ++number) {
            const Step& step = history.step(number);
            steps << QString::fromStdString(writer_text(step) +
                                            (step.cause ? "<" + writer_text(history.step(*step.cause)) : ""));
            QCOMPARE(step.tick, 1U);
        }
        QCOMPARE(steps.join(", "),
                 "start of the tick, Undertaker, attack, Hurt<attack, loot<Hurt, reap, plan, Drift, end of the tick");
    }

    void aSubscriberIsSetOffByTheChangeThatItHearsAndNotByALaterOne() {
        World world;
        const Entity entity = world.create<Position, Health, Bag>();
        SystemGroup systems{world};
        systems.add("walk", [&](World& w) { w.get<Position>(entity).x += 1; });
        const auto note = world.observe_component<Health>().named("note").subscribe(
            [&](const Change&) { world.get<Bag>(entity).items.emplace_back("bandage"); });
        const Recorder recorder{world};
        world.commands().enqueue(Hurt{entity});
        systems.run_logical();
        const History& history = recorder.history();
        const Step noted = history.step(history.writes_to(entity, "arena::Bag").at(0).step);
        QCOMPARE(writer_text(history.step(noted.cause.value_or(0))), "Hurt");
    }

    void aWriteThroughAnEarlierReferenceIsFound() {
        World world;
        const Entity entity = world.create<Position, Health>();
        const Recorder recorder{world};
        auto& position = world.get<Position>(entity);
        world.commands().enqueue(Hurt{entity});
        world.execute_commands();
        position.x = 4;
        world.post_changes();
        QCOMPARE(trace(recorder.history(), entity, "arena::Position"), "outside Position.x 0>4?");
    }

    void paddingTransientMembersAndUntouchedNansAreNoWrites() {
        World world;
        const Entity entity = world.create<Health>();
        world.add(entity, Position{std::nanf(""), -0.0F});
        Recorder recorder{world};
        Health& health = world.get<Health>(entity);
        std::memset(reinterpret_cast<char*>(&health) + 1, 0x55, 7);
        health.scratch = 9;
        (void)world.get<Position>(entity);
        recorder.flush();
        QCOMPARE(recorder.history().last(), 0U);
    }

    void aForgottenMarkIsFoundOnlyIfTheGameObservesTheType() {
        World world;
        const Entity entity = world.create<Position, Health>();
        SystemGroup systems{world};
        systems.add("sneak", [&](World& w) {
            w.get<Position>(entity).y += 1;
            w.get<Health>(entity).value -= 1;
        });
        const auto tool = world.observe_entities().as_tool().subscribe([](const Change&) {});
        const auto game = world.observe_component<Health>().subscribe([](const Change&) {});
        Recorder recorder{world};
        QStringList found;
        recorder.on_finding([&](const Finding& finding) { found << QString::fromStdString(finding.message); });
        systems.run_logical();
        QCOMPARE(found, QStringList{"sneak changed Health.value of Entity(2:v1) without marking it, so its observers "
                                    "were not told; use patch or mark_modified"});

        found.clear();
        systems.remove("sneak");
        systems.add("late", [&](World& w) {
            w.get<Health>(entity).value -= 1;
            w.commands().enqueue(Hurt{entity});
        });
        systems.run_logical();
        QCOMPARE(found, QStringList{});
    }

    void aMarkThatComesAfterTheObserverHasLeftIsNotForgotten() {
        World world;
        const Entity entity = world.create<Name>();
        Subscription game = world.observe_component<Name>().subscribe([](const Change&) {});
        world.post_changes();
        Recorder recorder{world};
        QStringList found;
        recorder.on_finding([&](const Finding& finding) { found << QString::fromStdString(finding.message); });
        world.get<Name>(entity).text = "first";
        recorder.flush();
        game = {};
        world.set(entity, Name{"second"});
        world.post_changes();
        recorder.flush();
        QCOMPARE(found, QStringList{});
        QCOMPARE(trace(recorder.history(), entity, "oecs::Name"),
                 R"(outside Name.text "">"first"?; outside Name.text "first">"second")");
    }

    void moreUnmarkedWritesThanAreKeptForAPostDoNotStopTheRecording() {
        World world;
        const Entity entity = world.create<Name>();
        const auto game = world.observe_component<Name>().subscribe([](const Change&) {});
        world.post_changes();
        Recorder recorder{world};
        QStringList found;
        recorder.on_finding([&](const Finding& finding) { found << QString::fromStdString(finding.message); });
        for (const char letter : std::string_view{"abcdef"}) {
            world.get<Name>(entity).text.assign(std::size_t{12} << 20U, letter);
            recorder.flush();
        }
        world.post_changes();
        recorder.flush();
        QVERIFY2(!found.empty() && found.filter("without marking it") == found, qPrintable(found.join('\n')));
    }

    void aNanIsFoundOnceWhereItAppears() {
        GameInstance game{"arena", 2};
        Recorder recorder{game.world()};
        QStringList found;
        recorder.on_finding([&](const Finding& finding) { found << QString::fromStdString(finding.message); });
        for (const std::uint32_t id : {700U, 1500U}) {
            game.world().get<Drift>(game.world().find(id)).speed = INFINITY;
        }
        game.systems().run_logical();
        game.systems().run_timed(1);
        QCOMPARE(found, QStringList{"Drift made Position.x of Entity(700:v1) and 1 more NaN"});
    }

    void theOldestTicksMakeRoomAndNoisyTypesCanBeLeftOut() {
        const auto first_tick_kept = [](std::vector<std::string> left_out) {
            GameInstance game{"arena", 2};
            const Recorder recorder{game.world(), {.max_bytes = 600'000, .left_out = std::move(left_out)}};
            for (int i = 0; i < 400; ++i) {
                // Ticks of one length would move everything alike, and that packs into next to nothing.
                game.systems().run_timed(0.1F + static_cast<float>(i) / 1000);
            }
            const History& history = recorder.history();
            QTest::qVerify(history.bytes() <= 600'000, "within the limit", "", __FILE__, __LINE__);
            QTest::qVerify(history.next_system_at(history.first()).empty() &&
                               !history.snapshot(history.first()).empty(),
                           "starts between ticks", "", __FILE__, __LINE__);
            return history.tick_at(history.first());
        };
        QVERIFY(first_tick_kept({}) > 100);
        QVERIFY(first_tick_kept({"Position"}) == 0);
    }

    void scrubbingIsHeardByToolsAloneAndLeavesThePresentAsItWas() {
        GameInstance game{"arena", 1};
        World& world = game.world();
        Timeline timeline{world};
        int heard = 0;
        std::set<Entity> seen;
        const auto own = world.observe_entities().subscribe([&](const Change&) { ++heard; });
        const auto tool = world.observe(Query{}).as_tool().subscribe([&](const Change& change) {
            change.kind == ChangeKind::EntityAdded ? (void)seen.insert(change.entity) : (void)seen.erase(change.entity);
        });
        for (int i = 0; i < 60; ++i) {
            game.systems().run_timed(0.1F);
        }
        const auto planner = world.get_singleton<Planner>();
        world.get<Health>(anyone(world, 0)).scratch = 7;
        const QByteArray present = bytes(world);
        heard = 0;
        for (const std::uint64_t tick : {3U, 40U, 41U, 0U}) {
            const Moment moment = timeline.history().end_of_tick(tick).value_or(0);
            timeline.go_to(moment);
            QCOMPARE(world.tick(), tick);
            QCOMPARE(bytes(world), bytes(timeline.history(), moment));
            QCOMPARE(std::vector(seen.begin(), seen.end()), world.entities());
        }
        QCOMPARE(refusal([&] { world.create(); }), "create: the world is read-only while its past is shown");
        timeline.go_to_present();
        QCOMPARE(heard, 0);
        QCOMPARE(bytes(world), present);
        QCOMPARE(std::vector(seen.begin(), seen.end()), world.entities());
        QCOMPARE(world.read_singleton<Planner>().get(), planner.get());
        QCOMPARE(world.read<Health>(anyone(world, 0)).scratch, 7);
        world.post_changes();
        QCOMPARE(heard, 1); // the singleton's mark, which was still pending
    }

    void runningOnFromAnyStopGivesTheOriginalFuture() {
        GameInstance game{"arena", 5};
        Timeline timeline{game.world()};
        const auto run = [&] {
            while (game.world().tick() < 12) {
                game.systems().run_timed(0.1F);
            }
        };
        run();
        const QByteArray future = bytes(game.world());
        Random random{1};
        for (int i = 0; i < 30; ++i) {
            timeline.go_to(random.below(timeline.history().last() - 3));
            timeline.resume();
            run();
            QCOMPARE(bytes(game.world()), future);
            QCOMPARE(bytes(timeline.history(), timeline.history().last()), future);
        }
        QCOMPARE(timeline.branches().size(), Timeline::max_branches);
    }

    void theOldFutureIsKeptAndCanBeTakenUpAgain() {
        GameInstance game{"arena", 1};
        Timeline timeline{game.world()};
        for (int i = 0; i < 10; ++i) {
            game.systems().run_timed(0.1F);
        }
        const QByteArray first = bytes(game.world());
        const Moment fork = timeline.history().end_of_tick(4).value_or(0);
        timeline.go_to(fork);
        timeline.resume();
        game.systems().run_logical();
        const QByteArray second = bytes(game.world());
        QCOMPARE(timeline.branches().at(0).fork, fork);

        timeline.switch_to(timeline.branches().at(0).number);
        QCOMPARE(bytes(game.world()), first);
        QCOMPARE(timeline.branches().size(), 1U);
        QCOMPARE(bytes(timeline.branches()[0].history, timeline.branches()[0].history.last()), second);
    }

    void aPastCommandCanBeSkippedOrChanged() {
        World world;
        const Entity entity = world.create<Health>();
        SystemGroup systems{world};
        systems.add("bleed", [&](World& w) { w.commands().enqueue(Hurt{entity, 10}); });
        Timeline timeline{world};
        systems.run_logical();
        systems.run_logical();
        world.commands().enqueue(Hurt{entity, 1});
        systems.run_logical();
        const auto step_of_write = [&](std::size_t index) {
            return timeline.history().writes_to(entity).at(index).step;
        };
        QCOMPARE(world.read<Health>(entity).value, 69);

        QVERIFY(timeline.amend(step_of_write(1)).empty());
        QCOMPARE(world.read<Health>(entity).value, 79);
        QCOMPARE(world.tick(), 3U);
        timeline.amend(step_of_write(0), Value::of(Hurt{entity, 50}));
        QCOMPARE(world.read<Health>(entity).value, 39);
        QCOMPARE(refusal([&] { timeline.amend(0); }), "amend: step 0 did not run a command");
    }
};

QTEST_APPLESS_MAIN(RecorderTest)
#include "recorder_test.moc"
