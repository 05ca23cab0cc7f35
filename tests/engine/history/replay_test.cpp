#include <engine/history/arena.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>

#include <QTemporaryDir>

using namespace oecs;
using namespace arena;

namespace {

QString text(const std::optional<Divergence>& divergence) {
    return divergence ? QString::fromStdString(to_string(*divergence)) : "none";
}

/// Records what `inputs` does from outside, and a tick. Says where that differs from its history or its replay.
QString fault_in_replay(const std::function<void(World&, SystemGroup&)>& inputs) {
    World world;
    SystemGroup systems{world};
    systems.add<Undertaker>();
    Recorder recorder{world};
    inputs(world, systems);
    recorder.flush();
    if (bytes(recorder.history(), recorder.history().last()) != bytes(world)) {
        return "the history holds another world";
    }
    systems.run_logical();

    World today;
    SystemGroup group{today};
    group.add<Undertaker>();
    const ReplayResult result = replay(recorder.history(), today);
    return result.warnings.empty() ? text(result.divergence) : QString::fromStdString(result.warnings.front());
}

struct Paint {
    int coats = 0;
};
OECS_COMPONENT(Paint, coats);

struct Shine {
    int level = 0;
};
OECS_COMPONENT(Shine, level);

/// Polishes what was painted, and twice over what is newly painted. It marks nothing.
void polish(World& world) {
    for (const Query& query : {world.query().changed<Paint>().build(), world.query().added<Paint>().build()}) {
        world.for_each<Shine*>(query, [](Shine* shine) { shine != nullptr ? void(++shine->level) : void(); });
    }
}

struct Hovered {
    int x = 0;
};
OECS_EVENT(Hovered, x);

struct Clicked {};
OECS_EVENT(Clicked);

struct PartOf {
    Entity source{}, target{};
};
OECS_RELATIONSHIP(PartOf, OECS_OPTIONS(.destroy_with_target = true));

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path file_ = folder_.filePath("run.oecsrec").toStdString();

private Q_SLOTS:
    void aFileHoldsEveryMomentAndReplaysWithoutADifference_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 7; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }
    void aFileHoldsEveryMomentAndReplaysWithoutADifference() {
        QFETCH(int, seed);
        GameInstance game{"arena", static_cast<std::uint64_t>(seed)};
        game.systems().set_reads_previous_tick(seed == 3);
        Recorder recorder{game.world(), {.file = file_}};
        Random random{static_cast<std::uint64_t>(seed)};
        const std::string start = save_to_bytes(game.world());
        for (int i = 0; i < (seed % 2 == 0 ? 50 : 300); ++i) {
            i == 30 ? (void)load_from_bytes(game.world(), start) : act(game, random);
        }
        recorder.flush();

        const auto [history, warnings, branches] = open_recording(file_);
        QVERIFY(warnings.empty());
        QCOMPARE(history.last(), recorder.history().last());
        for (Moment moment = 0; moment <= history.last(); moment += 1 + history.last() / 20) {
            QCOMPARE(bytes(history, moment), bytes(recorder.history(), moment));
        }
        QCOMPARE(text(first_divergence(history, recorder.history())), "none");

        GameInstance today{game_named("arena")};
        today.systems().set_reads_previous_tick(seed == 3);
        const ReplayResult result = replay(history, today);
        QCOMPARE(text(result.divergence), "none");
        QCOMPARE(result.warnings, std::vector<std::string>{});
        QCOMPARE(bytes(today.world()), bytes(game.world()));
    }

    void aReplayNamesTheFirstWriteThatTodaysCodeMakesDifferently() {
        GameInstance then{"arena", 1};
        const Recorder recorder{then.world()};
        then.systems().set_enabled("attack", false);
        then.systems().run_logical();
        then.systems().set_enabled("attack", true);
        then.systems().run_logical();
        then.systems().run_logical();
        const Entity victim = recorder.history().write(recorder.history().end_of_tick(1).value_or(0) + 4, 0, 0).entity;

        const auto replayed = [&](const ReplayOptions& options) {
            GameInstance today{game_named("arena")};
            static_cast<Arena&>(today.game()).damage = 41;
            return replay(recorder.history(), today, options);
        };
        QCOMPARE(text(replayed({}).divergence),
                 QString{"tick 2, Hurt: %1:v1 Health.value: 60 -> 59\nthe inputs were the same"}.arg(victim.id()));
        QCOMPARE(text(replayed({.ignore = {"Health"}}).divergence), "none");
        QCOMPARE(text(replayed({.only = {"arena::Position"}}).divergence), "none");
        QCOMPARE(refusal([&] { replayed({.only = {"Helth"}}); }),
                 "replay: there is no type \"Helth\"; did you mean \"Health\"?");
        const History updated = replayed({.to_the_end = true}).history;
        QCOMPARE(updated.tick_at(updated.last()), 3U);
    }

    void aRunOfNoGameDiffersFromAGamesOnlyInWhatTheCodeDoes() {
        World world;
        SystemGroup systems{world};
        Arena rules;
        rules.add_systems(systems);
        systems.add_behaviours(this_module().types());
        rules.populate(world, 1);
        world.post_changes();
        const Recorder recorder{world};
        systems.run_logical();
        systems.run_logical();

        GameInstance same{game_named("arena")};
        const ReplayResult result = replay(recorder.history(), same);
        QCOMPARE(text(result.divergence), "none");
        QCOMPARE(text(first_divergence(result.history, recorder.history())), "none");

        GameInstance changed{game_named("arena")};
        static_cast<Arena&>(changed.game()).damage = 41;
        QVERIFY(text(replay(recorder.history(), changed).divergence).contains("Health.value: 60 -> 59"));
    }

    void aLinkThatAnInputMovesOffADyingTargetSurvivesTheReplay() {
        const auto inputs = [](World& world, SystemGroup& systems) {
            const Entity old = world.create();
            const Entity part = world.create();
            world.add(part, PartOf{.target = old});
            world.add(part, Follows{.target = old});
            systems.run_logical();
            world.remove<PartOf>(part);
            world.destroy(old);
            const Entity heir = world.create();
            world.add(part, PartOf{.target = heir});
            world.add(part, Follows{.target = heir});
        };
        QCOMPARE(fault_in_replay(inputs), "none");
    }

    void eventsThatClearDropsAreGoneFromTheHistoryAndTheReplay() {
        const auto inputs = [](World& world, SystemGroup& /*systems*/) {
            world.emit(Died{});
            world.clear();
            world.emit(Died{});
        };
        QCOMPARE(fault_in_replay(inputs), "none");
    }

    void aSystemThatAnInputSwitchesMissesTheSameEventsInTheReplay() {
        const auto inputs = [](World& world, SystemGroup& systems) {
            systems.set_enabled("Undertaker", false);
            world.emit(Died{});
            systems.set_enabled("Undertaker", true);
            world.emit(Died{});
        };
        QCOMPARE(fault_in_replay(inputs), "none");
    }

    void aFailureCountsOnlyIfItWasNotRecordedToo() {
        bool fails = true;
        const auto add_systems = [&](SystemGroup& systems) {
            systems.add("risky", [&](Tick tick) {
                if (fails && tick.number == 2) {
                    throw Error{"out of bounds"};
                }
            });
        };
        World world;
        SystemGroup systems{world};
        add_systems(systems);
        systems.keep_errors();
        const Recorder recorder{world};
        for (int i = 0; i < 3; ++i) {
            systems.run_logical();
        }
        const auto replayed = [&] {
            World today;
            SystemGroup group{today};
            add_systems(group);
            return text(replay(recorder.history(), today).divergence);
        };
        QCOMPARE(replayed(), "none");
        fails = false;
        QCOMPARE(replayed(), "tick 2, risky: failure: out of bounds -> (none)\nthe inputs were the same");
    }

    void anAmendedRunReplaysAsAmended() {
        GameInstance game{"arena", 1};
        Timeline timeline{game.world()};
        game.systems().run_logical();
        game.systems().run_logical();
        timeline.amend(3);
        save_recording(timeline.history(), file_);
        GameInstance today{game_named("arena")};
        QCOMPARE(text(replay(open_recording(file_).history, today).divergence), "none");
        QVERIFY(
            text(first_divergence(timeline.branches().at(0).history, timeline.history())).startsWith("tick 1, Hurt: "));
    }

    void aRunThatBranchedAtAnyStepReplays() {
        GameInstance game{"arena", 1};
        Timeline timeline{game.world()};
        Random random{7};
        for (int round = 0; round < 40; ++round) {
            for (int i = 0; i < 6; ++i) {
                act(game, random);
            }
            game.systems().run_timed(0.1F);
            timeline.go_to(timeline.history().last() - std::min(random.below(12), timeline.history().last()));
            timeline.resume();
        }
        game.systems().run_logical();
        GameInstance today{game_named("arena")};
        QCOMPARE(text(replay(timeline.history(), today).divergence), "none");
    }

    void twoRunsSayWhetherTheirInputsDiffered() {
        const auto run = [](float second_dt, int ticks) {
            GameInstance game{"arena", 1};
            const Recorder recorder{game.world()};
            for (int i = 0; i < ticks; ++i) {
                game.systems().run_timed(i == 1 ? second_dt : 1);
            }
            return recorder.history().until(recorder.history().last());
        };
        const QString differing = text(first_divergence(run(1, 3), run(0.5F, 3)));
        QVERIFY2(differing.startsWith("tick 2, Drift: 2:v1 Position.x: "), qPrintable(differing));
        QVERIFY(differing.endsWith("\nthe inputs differed: after tick 1, A had tick dt=1 and B had tick dt=0.5"));
        QCOMPARE(text(first_divergence(run(1, 3), run(1, 5))),
                 "tick 3: last tick: 3 -> 5\nthe inputs differed: one run goes on where the other ends");
        QVERIFY(text(first_divergence(played(1, 60), played(1, 60, 39))).endsWith("the inputs were the same"));
        QVERIFY(text(first_divergence(played(1, 5), played(3, 5))).startsWith("tick 0: singleton Random.state: "));
    }

    void aSystemThatFailedStaysDisabledInItsHistoryButNotInASave() {
        const auto add_faulty = [](SystemGroup& systems) {
            systems.keep_errors();
            systems.add("faulty", [] { throw Error{"oops"}; });
        };
        World world;
        SystemGroup systems{world};
        add_faulty(systems);
        systems.run_logical();
        Timeline timeline{world, {.file = file_}};
        systems.run_logical();
        const Moment middle = timeline.history().last();
        const std::string saved = save_to_bytes(world);
        systems.run_logical();
        timeline.go_to(middle);
        QVERIFY(!systems.is_enabled("faulty") && save_to_bytes(world) == saved);
        timeline.resume();
        systems.run_logical();
        QVERIFY(!systems.is_enabled("faulty") && systems.errors().size() == 1);

        const History opened = open_recording(file_).history;
        QVERIFY(opened.snapshot(middle) == saved);
        World today;
        SystemGroup group{today};
        add_faulty(group);
        QCOMPARE(text(replay(opened, today).divergence), "none");
        QVERIFY(!group.is_enabled("faulty"));
        load_from_bytes(today, saved);
        QVERIFY(group.is_enabled("faulty"));
    }

    void aReplayThatBeginsWithUnpostedChangesKeepsAFailedSystemDisabled() {
        World world;
        SystemGroup systems{world};
        systems.keep_errors();
        systems.add("faulty", [] { throw Error{"oops"}; });
        const Subscription watch = world.observe_entities().subscribe([](const Change& /*change*/) {});
        Timeline timeline{world};
        systems.run_logical();
        world.create();
        timeline.recorder().flush();
        const Moment before_tick = timeline.history().last();
        systems.run_logical();
        timeline.go_to(before_tick);
        timeline.replay_from_here();
        QVERIFY(world.tick() == 2 && !systems.is_enabled("faulty") && systems.errors().size() == 1);
    }

    void theEventsThatAPausedGroupMissesLeaveTheHistoryToo() {
        struct Groups {
            Groups() {
                frame.add("hover", [](Emitter<Hovered> out) {
                    for (int x = 0; x < 300; ++x) {
                        out.emit({x});
                    }
                });
                paused.add("wait", [](Events<Clicked> /*clicks*/) {});
            }
            World world;
            SystemGroup frame{world};
            SystemGroup paused{world, "paused"};
        };
        Groups then;
        {
            const Recorder recorder{then.world, {.file = file_}};
            then.world.emit(Clicked{});
            for (int tick = 0; tick < 10; ++tick) {
                then.frame.run_logical();
            }
        }
        QVERIFY(then.world.events<Hovered>().size() <= 1300 && then.world.events<Clicked>().size() == 1);
        const History opened = open_recording(file_).history;
        QVERIFY(opened.snapshot(opened.last()) == save_to_bytes(then.world));
        Groups now;
        QCOMPARE(text(replay(opened, now.world).divergence), "none");
    }

    void whatASystemHasYetToSeeIsInEveryMomentAndIsReplayed() {
        World world;
        SystemGroup systems{world};
        systems.add("polish", &polish);
        Recorder recorder{world, {.file = file_}};
        std::vector<std::pair<Moment, std::string>> saves;
        const auto after = [&](const std::function<void()>& action) {
            action();
            recorder.flush();
            saves.emplace_back(recorder.history().last(), save_to_bytes(world));
        };
        const auto tick = [&] { systems.run_logical(); };
        const Entity door = world.create<Paint, Shine>();
        const Entity wall = world.create<Paint>();
        after(tick);
        after([&] { world.mark_modified<Paint>(wall); });
        // The step's writes show this only as a mark.
        after([&] { world.remove<Paint>(door) ? world.set<Paint>(door) : void(); });
        after(tick);
        QCOMPARE(world.read<Shine>(door).level, 4);
        after([&] { world.mark_modified<Paint>(door); });

        World today;
        SystemGroup group{today};
        group.add("polish", &polish);
        QCOMPARE(text(replay(open_recording(file_).history, today).divergence), "none");
        QVERIFY(save_to_bytes(today) == save_to_bytes(world));

        after([&] { systems.remove("polish"); });
        after([&] { systems.add("polish", &polish); });
        const History opened = open_recording(file_).history;
        for (const auto& [moment, saved] : saves) {
            QVERIFY2(opened.snapshot(moment) == saved, std::to_string(moment).c_str());
        }
    }

    void aWriteThatASystemWouldHaveToBeToldOfIsAForgottenMark() {
        World world;
        SystemGroup systems{world};
        systems.add("polish", &polish);
        systems.add("paint", [](World& own) { own.for_each<Paint>([](Paint& paint) { ++paint.coats; }); });
        world.create<Paint, Shine>();
        Recorder recorder{world};
        std::vector<std::string> found;
        recorder.on_finding([&](const Finding& finding) { found.push_back(finding.message); });
        systems.run_logical();
        QCOMPARE(found.size(), 1U);
        QVERIFY2(found[0].find("changed Paint.coats of Entity(2:v1) without marking it") != std::string::npos,
                 found[0].c_str());
    }
};

QTEST_APPLESS_MAIN(ReplayTest)
#include "replay_test.moc"
