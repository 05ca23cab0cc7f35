// "No difference" means that everything was compared, and a difference means that there is one.

#include <engine/history/arena.hpp>
#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/schema/value_text.hpp>

#include <QTemporaryDir>

#include <fstream>
#include <set>

using namespace oecs;
using namespace arena;

namespace {

/// A digest of all that the game's subscribers have heard, in order.
struct Hearsay {
    std::uint64_t digest = 0;
    std::vector<Entity> order{};
};
OECS_COMPONENT(Hearsay, digest, order);

std::string text(const std::optional<Divergence>& divergence) {
    return divergence ? to_string(*divergence) : "none";
}

/// Subscribes so that any change to what is heard changes the world. `scope` 0 hears Health and Follows, 1 hears a
/// query too, and 2 hears everything.
std::vector<Subscription> eavesdrop(World& world, int scope) {
    const auto note = [&world](const Change& change) {
        if (change.restored || change.type == world.type_id<Hearsay>()) {
            return;
        }
        Hearsay& hearsay = world.get_singleton<Hearsay>();
        const std::string heard = support::text_of(world, change) + to_string(change.entity) +
                                  std::string{change.writer.name()} +
                                  (change.last_value != nullptr ? to_json(*change.last_value) : "");
        for (const char c : heard) {
            hearsay.digest = hearsay.digest * 131 + static_cast<std::uint8_t>(c);
        }
    };
    world.adopt(this_module());
    std::vector<Subscription> all;
    all.push_back(world.observe_component<Health>().subscribe(note));
    all.push_back(world.observe_component<Follows>().subscribe(note));
    if (scope > 0) {
        const Query frozen = world.query().with<Health, Frozen>().build();
        all.push_back((scope == 1 ? world.observe(frozen) : world.observe_entities()).subscribe(note));
    }
    return all;
}

void write_anything(World& world, Random& random) {
    if (world.entities().size() < 4) {
        world.create<Health>();
    }
    const Entity someone = anyone(world, random.next());
    const std::uint64_t choice = random.below(9);
    if (choice == 0) {
        world.create<Health, Position>();
    } else if (choice == 1) {
        world.destroy(someone);
    } else if (choice == 2) {
        world.remove<Health>(someone);
    } else if (choice == 3 || choice == 4) {
        world.set(someone, Health{.value = static_cast<int>(random.below(3))});
    } else if (choice == 5 && world.has<Health>(someone)) {
        ++world.get<Health>(someone).value;
    } else if (choice == 6) {
        world.set(someone, Follows{.target = anyone(world, random.next())});
    } else {
        world.has<Frozen>(someone) ? (void)world.remove<Frozen>(someone) : world.set<Frozen>(someone);
    }
}

/// A tool's own copy of which rows there are, kept by changes alone.
class Ledger {
public:
    explicit Ledger(World& world)
        : watch_(world.observe_entities().as_tool().subscribe([this](const Change& change) {
              const std::pair row{change.entity, change.type.index()};
              if (change.kind == ChangeKind::EntityAdded || change.kind == ChangeKind::ComponentAdded) {
                  is_sound = rows_.insert(row).second && is_sound;
              } else {
                  is_sound =
                      (change.kind == ChangeKind::ComponentModified ? rows_.count(row) : rows_.erase(row)) == 1 &&
                      is_sound;
              }
          })) {}

    /// False once it has heard of an addition twice, or of a change to a row that it does not know.
    bool is_sound = true;

private:
    std::set<std::pair<Entity, std::uint32_t>> rows_;
    Subscription watch_;
};

/// A world with one Purse of that type, whose fields a system counts up.
struct Shop {
    explicit Shop(const TypeRef& purse) : type(world.register_type(*purse)) {
        world.create({type});
        systems.add("wages", [this](World& in) {
            const ValueRef row = in.get(in.find(2), type);
            for (std::size_t i = 0; i < row.type().fields().size(); ++i) {
                row.field(i).set_int(row.field(i).as_int() + 1);
            }
        });
    }

    World world;
    SystemGroup systems{world};
    TypeId type;
};

TypeRef purse(const char* second, const char* formerly = "") {
    return TypeBuilder::component("Purse").field("gold", Value::of(0)).field(second, Value::of(0), formerly).build();
}

History shop_run(int ticks, RecorderOptions options = {}) {
    Shop shop{purse("gems")};
    const Recorder recorder{shop.world, std::move(options)};
    for (int i = 0; i < ticks; ++i) {
        shop.systems.run_logical();
    }
    return recorder.history().detached();
}

std::string replayed(const History& history, const TypeRef& type, const ReplayOptions& options = {}) {
    Shop today{type};
    return text(replay(history, today.world, options).divergence);
}

} // namespace

class VerdictTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path file_ = folder_.filePath("run.oecsrec").toStdString();

    [[nodiscard]] History exported(const History& history, Moment from, Moment to) const {
        save_recording(history, file_, from, to);
        return open_recording(file_).history;
    }

private slots:
    void subscribersHearReplayedInputsAsTheyDidAtFirst_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 24; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }
    void subscribersHearReplayedInputsAsTheyDidAtFirst() {
        QFETCH(int, seed);
        Random random{static_cast<std::uint64_t>(seed)};
        World world;
        SystemGroup systems{world};
        const auto subscriptions = eavesdrop(world, seed % 3);
        world.set_singleton(Hearsay{});
        // These are still to be posted when the recording starts.
        for (int i = 0; i < 5; ++i) {
            world.create<Health, Frozen>();
        }
        Timeline timeline{world};
        for (int move = 0; move < 150; ++move) {
            const std::uint64_t choice = random.below(24);
            if (choice == 0) {
                systems.run_logical();
            } else if (choice == 1) {
                world.post_changes();
            } else if (choice == 2) {
                world.commands().enqueue(Hurt{anyone(world, random.next())});
                world.execute_commands();
            } else if (choice == 3) {
                const WriterScope edit{world, {WriterKind::Edit, "test"}};
                write_anything(world, random);
                write_anything(world, random);
            } else {
                write_anything(world, random);
            }
        }
        systems.run_logical();

        const History history = exported(timeline.history(), 0, timeline.history().last());
        World today;
        const SystemGroup group{today};
        const auto again = eavesdrop(today, seed % 3);
        const Ledger ledger{today};
        const ReplayResult result = replay(history, today);
        COMPARE_TEXT(text(result.divergence), "none");
        QCOMPARE(result.warnings, std::vector<std::string>{});
        QVERIFY(ledger.is_sound);
        COMPARE_TEXT(text(first_divergence(history, result.history)), "none");

        for (int round = 0; round < 4; ++round) {
            timeline.go_to(random.below(timeline.history().last()));
            timeline.replay_from_here();
            COMPARE_TEXT(text(first_divergence(history, timeline.history())), "none");
        }
        // Going on from the past is a load, which drops what was waiting for a post. A replay drops it too.
        timeline.go_to(random.below(timeline.history().last()));
        timeline.resume();
        systems.run_logical();
        COMPARE_TEXT(text(replay(timeline.history(), today).divergence), "none");
    }

    void aSubscriberIsNotToldOfAnInputThatTodaysWorldCouldNotTake() {
        World world;
        SystemGroup systems{world};
        const support::Trace then{world, world.observe_component<Frozen>()};
        const Entity a = world.create();
        const Entity b = world.create();
        const Entity c = world.create();
        const Recorder recorder{world};
        systems.run_logical();
        for (const Entity entity : {c, b, a}) {
            world.add<Frozen>(entity);
        }
        world.post_changes();

        World today;
        SystemGroup group{today};
        group.add("cull", [b](World& in) { in.destroy(b); });
        support::Trace heard{today, today.observe_component<Frozen>()};
        QCOMPARE(replay(recorder.history(), today, {.to_the_end = true}).warnings.size(), 1U);
        COMPARE_TEXT(heard.take(), "+Frozen 4; +Frozen 2");
    }

    void exportedLinesKeepTheOrderOfWritesAndTheHandles() {
        const auto queueing = [](World& world) {
            world.adopt(this_module());
            return world.observe_component<Frozen>().subscribe([&world](const Change& change) {
                change.restored ? void() : world.get_singleton<Hearsay>().order.push_back(change.entity);
            });
        };
        Session session;
        World& world = session.world();
        const Subscription queue = queueing(world);
        world.set_singleton(Hearsay{});
        const Entity a = world.create();
        const Entity b = world.create();
        const Entity doomed = world.create();
        session.tick();
        const Moment from = session.moment();
        world.add<Frozen>(b);
        world.create<Frozen>();
        world.add<Frozen>(a);
        world.destroy(doomed);
        session.tick();
        const std::string snapshot = folder_.filePath("start.oecs").toStdString();
        session.export_lines(snapshot, snapshot + ".txt", from, session.moment());

        Session again;
        const Subscription other_queue = queueing(again.world());
        load(again.world(), snapshot);
        std::ifstream in{snapshot + ".txt"};
        for (std::string line; std::getline(in, line);) {
            Console{again}.run(line);
        }
        COMPARE_TEXT(support::ids_of(again.world().read_singleton<Hearsay>().order), "3 5 2");
        QCOMPARE(bytes(again.world()), bytes(world));

        world.remove<Frozen>(a);
        world.add<Frozen>(a);
        session.tick();
        COMPARE_ERROR(session.export_lines(snapshot + '2', snapshot + "2.txt", from, session.moment()),
                      "tick 2: no console line can repeat a write that the same step took back; export this range as a "
                      "recording instead");
    }

    void aFieldThatOnlyOneSideHasIsNamed() {
        const History history = shop_run(3);
        COMPARE_TEXT(replayed(history, purse("gems")), "none");
        COMPARE_TEXT(replayed(history, purse("rubies")), "not everything could be compared up to tick 3\n"
                                                         "not compared: Purse.gems, which only the recording has\n"
                                                         "not compared: Purse.rubies, which only today's code has");
        COMPARE_TEXT(replayed(history, purse("rubies"), {.ignore = {"Purse"}}), "none");
        QVERIFY(replayed(shop_run(0), purse("rubies")).ends_with("Purse.rubies, which only today's code has"));
    }

    void aFieldThatAnInputHasLostIsNamed() {
        const auto sale = [](const char* field) {
            return TypeBuilder::event("Sale").field(field, Value::of(0)).build();
        };
        Shop shop{purse("gems")};
        const Recorder recorder{shop.world};
        Value sold{shop.world.schema().type(shop.world.register_type(*sale("count")))};
        sold.ref().field(0).set_int(2);
        shop.world.emit(sold);
        shop.systems.run_logical();

        Shop today{purse("gems")};
        today.world.register_type(*sale("amount"));
        today.systems.add("tax", [&](World& in) { in.get(in.find(2), today.type).field(1).set_int(-5); });
        const ReplayResult result = replay(recorder.history(), today.world);
        QCOMPARE(result.warnings.size(), 1U);
        QVERIFY2(result.warnings[0].find("Sale.count") != std::string::npos, result.warnings[0].c_str());
        COMPARE_TEXT(text(result.divergence),
                     "tick 1, tax: 2:v1 Purse.gems: 1 -> -5\nthe inputs differed: " + result.warnings[0]);
    }

    void aLightRecordingNamesTheComponentThatHasChanged() {
        (void)shop_run(3, {.file = file_, .light = true});
        const std::string verdict = replayed(open_recording(file_).history, purse("rubies"), {.ignore = {"Purse"}});
        QVERIFY2(verdict.ends_with(
                     "not compared: Purse, whose description has changed, which is enough to change a checksum\n"
                     "not compared: the chosen components alone, since a light tick has one checksum for all"),
                 verdict.c_str());
    }

    void aFieldIsComparedUnderItsFormerName() {
        const History history = shop_run(3);
        COMPARE_TEXT(replayed(history, purse("rubies", "gems")), "none");
        Shop today{purse("rubies", "gems")};
        today.systems.add("tax", [&](World& in) { in.get(in.find(2), today.type).field(1).set_int(-5); });
        COMPARE_TEXT(text(replay(history, today.world).divergence),
                     "tick 1, tax: 2:v1 Purse.rubies: 1 -> -5\nthe inputs were the same");
    }

    void theFieldsOfANewSystemAreNamed() {
        Shop today{purse("gems")};
        today.systems.add<Undertaker>();
        COMPARE_TEXT(text(replay(shop_run(1), today.world).divergence),
                     "not everything could be compared up to tick 1\n"
                     "not compared: the fields of system Undertaker, which only today's code has");
    }

    void aComponentThatWasLeftOutIsNamedAndIsNoDifference() {
        const History history = shop_run(3, {.left_out = {"Purse"}});
        COMPARE_TEXT(replayed(exported(history, 0, history.last()), purse("gems")),
                     "not everything could be compared up to tick 3\n"
                     "not compared: Purse, which was left out of the recording");
        COMPARE_TEXT(text(first_divergence(shop_run(3), history)),
                     "not everything could be compared up to tick 3\nnot compared: Purse, which was left out of B");
    }

    void aGapIsNamedAndIsNoDifference() {
        const History whole = shop_run(9);
        Shop shop{purse("gems")};
        const Recorder recorder{shop.world};
        shop.systems.run_logical();
        {
            const WriterScope gap{shop.world, detail::gap_writer()};
            load_from_bytes(shop.world, whole.snapshot(whole.end_of_tick(6).value_or(0)));
        }
        for (int i = 0; i < 3; ++i) {
            shop.systems.run_logical();
        }
        COMPARE_TEXT(replayed(recorder.history(), purse("gems")),
                     "not everything could be compared up to tick 9\n"
                     "not compared: the gap in the recording from tick 1 to tick 6");
        COMPARE_TEXT(text(first_divergence(whole, recorder.history())),
                     "not everything could be compared up to tick 9\nnot compared: the gap in B from tick 1 to tick 6");
    }

    void ticksThatOnlyOneRunHoldsAreNamed() {
        const History whole = shop_run(6);
        const History tail = exported(whole, whole.end_of_tick(4).value_or(0), whole.last());
        COMPARE_TEXT(text(first_divergence(whole, tail)),
                     "not everything could be compared up to tick 6\n"
                     "not compared: the ticks up to 4, as A starts after tick 0 and B after tick 4");
        COMPARE_TEXT(text(first_divergence(shop_run(2), tail)),
                     "not everything could be compared up to tick 2\n"
                     "not compared: any tick, as A starts after tick 0 and B after tick 4");
    }

    void aLoadThatChangesNothingIsNoDifference() {
        Shop shop{purse("gems")};
        const Recorder recorder{shop.world};
        shop.systems.run_logical();
        load_from_bytes(shop.world, save_to_bytes(shop.world));
        shop.systems.run_logical();
        COMPARE_TEXT(text(first_divergence(shop_run(2), recorder.history())), "none");
        shop.world.get(shop.world.find(2), shop.type).field(0).set_int(0);
        shop.systems.run_logical();
        COMPARE_TEXT(first_divergence(shop_run(3), recorder.history()).value_or(Divergence{}).inputs,
                     "after tick 2, A had tick and B had set 2:v1 Purse.gold=0");
    }

    void aRunThatBreaksOffIsComparedAsFarAsItGoes() {
        GameInstance game{"arena", 1};
        const Recorder recorder{game.world()};
        game.systems().run_timed(1);
        const History& whole = recorder.history();
        bool has_hurt = false;
        for (Moment end = 1; end < whole.last(); ++end) {
            const History cut = whole.until(end);
            COMPARE_TEXT(text(first_divergence(exported(whole, 0, end), whole)),
                         "tick 0: last tick: 0 -> 1\nthe inputs differed: one run goes on where the other ends");
            has_hurt = has_hurt || whole.step(end - 1).kind == StepKind::Command;
            GameInstance today{game_named("arena")};
            COMPARE_TEXT(text(replay(cut, today).divergence), "none");
            static_cast<Arena&>(today.game()).damage = 41;
            QVERIFY(replay(cut, today).divergence || !has_hurt);
        }
    }

    void replayingABranchThatBeganWithinATickStopsWhereThatBranchDoes() {
        GameInstance game{"arena", 1};
        Timeline timeline{game.world()};
        game.systems().run_timed(1);
        timeline.go_to(timeline.history().next_stop(0));
        (void)timeline.resume();
        QVERIFY(!game.world().next_system().empty());
        const QByteArray within = bytes(game.world());
        timeline.go_to(0);
        (void)timeline.replay_from_here();
        QCOMPARE(bytes(game.world()), within);
    }

    void aRecordingThatEndsAtACrashFailsUntilTheCrashIsMended() {
        const History whole = shop_run(2);
        const History cut = whole.until(whole.end_of_tick(1).value_or(0) + 1);
        Shop today{purse("gems")};
        today.systems.add("audit", [](Tick tick) { tick.number == 2 ? throw Error{"no ledger"} : void(); });
        const std::string verdict = text(replay(whole.until(cut.last() + 1), today.world).divergence);
        COMPARE_TEXT(verdict, "tick 2, audit: failure: (none) -> no ledger\nthe inputs were the same");
        COMPARE_TEXT(replayed(cut, purse("gems")), "none");
    }

    void inputsThatDifferInAnyWriteAreNotTheSame() {
        const auto run = [](int last_value) {
            World world;
            const std::vector<Entity> crowd = world.clone(world.create<Health>(), 3);
            Recorder recorder{world};
            for (const Entity entity : crowd) {
                world.get<Health>(entity).value = entity == crowd.back() ? last_value : 5;
            }
            recorder.flush();
            return recorder.history().detached();
        };
        COMPARE_TEXT(first_divergence(run(6), run(7)).value_or(Divergence{}).inputs,
                     "after tick 0, A had set 5:v1 Health.value=6 and B had set 5:v1 Health.value=7");
    }

    void aManagedObjectThatChangedUnseenIsInTheHistoryOfAPausedTick() {
        World world;
        SystemGroup systems{world};
        const auto planner = std::make_shared<Planner>();
        world.set_singleton(planner);
        systems.add("plan", [&](Tick /*tick*/) { ++planner->plans; });
        systems.add("rest", [](Tick /*tick*/) {});
        const Recorder recorder{world};
        systems.step_logical();
        QCOMPARE(bytes(recorder.history(), recorder.history().last()), bytes(world));
    }

    void twoWorldsDifferInWhatASystemHasYetToReadAndInThePreviousTick() {
        const auto paused = [](float x, bool emits_early) {
            World world;
            SystemGroup systems{world};
            systems.set_reads_previous_tick(true);
            const Entity entity = world.create();
            world.add(entity, Position{x});
            systems.add("read", [](ReadOnlyLookup<Position> /*positions*/) {});
            systems.add("rest", [](Tick /*tick*/) {});
            emits_early ? world.emit(Died{}) : void();
            systems.step_logical();
            emits_early ? void() : world.emit(Died{});
            world.set(entity, Position{});
            return save_to_bytes(world);
        };
        World a;
        World b;
        load_from_bytes(a, paused(1, true));
        load_from_bytes(b, paused(2, false));
        support::Trace found;
        std::ranges::for_each(diff(a, b), [&](const Difference& difference) { found.add(to_string(difference)); });
        COMPARE_TEXT(found.take(),
                     "events unread by system read: 0 -> 1; 2:v1 Position.x in the previous tick: 1 -> 2");
    }
};

QTEST_APPLESS_MAIN(VerdictTest)
#include "verdict_test.moc"
