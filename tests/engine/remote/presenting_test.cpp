// Groups that only present: what they see, and what snapshots, recordings and replays know of them.

#include <support/checks.hpp>

#include <oecs/history/replay.hpp>

namespace {

using oecs::Entity;
using oecs::SystemGroup;
using oecs::World;

struct Score {
    int points = 0;
};
OECS_COMPONENT(Score, points);

struct Sprite {
    int frame = 0;
    int texture = 0;
};
OECS_COMPONENT(Sprite, frame, OECS_TRANSIENT(texture));

struct Faces {
    Entity source;
    Entity target;
    int angle = 0;
};
OECS_RELATIONSHIP(Faces, angle);

struct Scored {
    int points = 0;
};
OECS_EVENT(Scored, points);

struct Bonus {
    int points = 0;
    void execute(World& world) const { world.get_singleton<Score>().points += points; }
};
OECS_COMMAND(Bonus, points);

struct CountFrames {
    int frames = 0;
    void run() { ++frames; }
};
OECS_SYSTEM(CountFrames, frames);

/// A game whose rules see every kind of input: values, marks, commands and events.
struct Rules {
    Rules() {
        world.set_singleton(Score{});
        world.create<Sprite>();
        systems.add("hear", [](World& own, oecs::Events<Scored> events) {
            for (const Scored& event : events) {
                own.get_singleton<Score>().points += event.points % 3;
            }
        });
        systems.add("watch", world.query().changed<Sprite>().build(), [](World& own, const oecs::Query& news) {
            own.get_singleton<Score>().points += static_cast<int>(own.count(news));
        });
        systems.add("score", [](World& own, oecs::Tick tick) { own.emit(Scored{static_cast<int>(tick.number)}); });
    }

    World world;
    SystemGroup systems{world};
};

} // namespace

class PresentingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPresentingGroupNeverCountsTheTicks() {
        World world;
        SystemGroup frame{world, "frame"};
        frame.set_presents(true);
        SystemGroup systems{world};
        QVERIFY(frame.presents() && !frame.counts_ticks() && systems.counts_ticks());
        QVERIFY(frame.run_timed(1) && systems.run_timed(1));
        QCOMPARE(world.tick(), 1U);
        COMPARE_ERROR(frame.count_ticks(),
                      "count_ticks: this group only presents, so it cannot count the game's ticks");

        systems.add("first", [] {});
        systems.add("second", [] {});
        systems.step_logical();
        COMPARE_ERROR(systems.set_presents(true), "set_presents: a tick is part done; finish it first");
    }

    void itLeavesCommandsAndChangesForTheNextTick() {
        Rules game;
        support::Trace trace{game.world, game.world.observe_component<Sprite>()};
        SystemGroup frame{game.world, "frame"};
        frame.set_presents(true);
        frame.add("input", [](World& world) {
            world.commands().enqueue(Bonus{100});
            world.create<Sprite>();
        });
        frame.run_logical();
        QCOMPARE(game.world.commands().size(), 1U);
        COMPARE_TEXT(game.world.commands().pending()[0].sender.name(), "input");
        COMPARE_TEXT(trace.take(), "");
        game.systems.run_logical();
        QCOMPARE(game.world.commands().size(), 0U);
        COMPARE_TEXT(trace.take(), "+Sprite 3");
    }

    void itSeesEveryEventAndChangeOnceAndLeavesNoTraceInASnapshot() {
        Rules alone;
        Rules drawn;
        SystemGroup frame{drawn.world, "frame"};
        frame.set_presents(true);
        support::Trace heard;
        std::size_t redrawn = 0;
        const CountFrames& counter = frame.add<CountFrames>();
        frame.add("sound", [&](oecs::Events<Scored> events) {
            for (const Scored& event : events) {
                heard.add(std::to_string(event.points));
            }
        });
        frame.add("draw", drawn.world.query().changed<Sprite>().build(),
                  [&](World& world, const oecs::Query& news) { redrawn += world.count(news); });
        for (const int ticks : {1, 0, 4, 1}) {
            for (int i = 0; i < ticks; ++i) {
                alone.systems.run_logical();
                drawn.systems.run_logical();
            }
            QVERIFY(save_to_bytes(drawn.world) == save_to_bytes(alone.world));
            frame.run_logical();
            QVERIFY(save_to_bytes(drawn.world) == save_to_bytes(alone.world));
        }
        COMPARE_TEXT(heard.take(), "1; 2; 3; 4; 5; 6");
        QCOMPARE(redrawn, 1U);

        // A load leaves its systems as they are, and to them every row is new.
        load_from_bytes(drawn.world, save_to_bytes(alone.world));
        drawn.systems.run_logical();
        frame.run_logical();
        COMPARE_TEXT(heard.take(), "7");
        QCOMPARE(redrawn, 2U);
        QCOMPARE(counter.frames, 5);
    }

    void eventsForAGroupThatIsNotRunStayBounded() {
        World world;
        SystemGroup systems{world};
        systems.add("score", [](World& own) {
            for (int i = 0; i < 10'000; ++i) {
                own.emit(Scored{i});
            }
        });
        SystemGroup frame{world, "frame"};
        frame.set_presents(true);
        std::size_t heard = 0;
        frame.add("sound", [&](oecs::Events<Scored> events) { heard = events.size(); });
        for (int i = 0; i < 30; ++i) {
            systems.run_logical();
        }
        frame.run_logical();
        QVERIFY(heard >= 50'000 && heard <= 110'000);
    }

    void runsThatChangeNothingDescribedAddNoStep() {
        World world;
        const Entity hero = world.create<Sprite>();
        world.set_singleton(Score{});
        world.set(hero, Faces{{}, hero});
        SystemGroup frame{world, "frame"};
        frame.set_presents(true);
        frame.add<CountFrames>();
        frame.add("aim", [&](World& own) { own.set(hero, Faces{{}, hero}); });
        frame.add("upload", [](World& own) { own.for_each<Sprite>([](Sprite& sprite) { ++sprite.texture; }); });
        frame.add("bind", [&](oecs::Lookup<Sprite> sprites, oecs::Singleton<Score>) { ++sprites[hero].texture; });
        frame.add("fail", [] { throw oecs::Error{"no such shader"}; });
        frame.keep_errors();
        oecs::Recorder recorder{world};
        for (int i = 0; i < 10; ++i) {
            frame.run_timed(0.1F);
            recorder.flush();
        }
        QCOMPARE(world.read<Sprite>(hero).texture, 20);
        QCOMPARE(frame.errors().size(), 1U);
        QCOMPARE(recorder.history().last(), 0U);
    }

    void aSubscriberThatCameLaterHearsItsChangesInAReplay() {
        World world;
        world.set_singleton(Score{});
        SystemGroup systems{world};
        SystemGroup frame{world, "frame"};
        frame.set_presents(true);
        frame.add("cheat", [](World& own) { own.set_singleton(Score{7}); });
        oecs::Recorder recorder{world};
        for (int i = 0; i < 2; ++i) {
            frame.run_logical();
            systems.run_logical();
        }
        recorder.flush();

        World today;
        const SystemGroup todays{today};
        std::vector<int> heard;
        const oecs::Subscription score = today.observe_component<Score>().subscribe([&](const oecs::Change& change) {
            change.restored ? void() : heard.push_back(today.read_singleton<Score>().points);
        });
        QVERIFY(!replay(recorder.history(), today).divergence);
        QCOMPARE(heard, std::vector{7});
    }

    void whateverItChangesAReplayAgreesWithoutIt() {
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            oecs::Random random{seed};
            Rules game;
            SystemGroup frame{game.world, "frame"};
            frame.set_presents(true);
            frame.add("meddle", [&](World& world, oecs::Events<Scored> /*events*/) {
                const std::vector<Entity> sprites = world.entities(world.query().with<Sprite>().build());
                const Entity sprite = sprites[random.next() % sprites.size()];
                const int number = static_cast<int>(random.next() % 100);
                const std::function<void()> deeds[] = {[&] { world.commands().enqueue(Bonus{number}); },
                                                       [&] { world.emit(Scored{number}); },
                                                       [&] { world.get<Sprite>(sprite).frame = number; },
                                                       [&] { world.mark_modified<Sprite>(sprite); },
                                                       [&] { world.set_singleton(Score{number}); },
                                                       [&] {
                                                           world.set(sprites[0], Faces{{}, sprite, number % 2});
                                                       },
                                                       [&] { world.create<Sprite>(); },
                                                       [&] { sprites.size() > 1 ? world.destroy(sprite) : void(); },
                                                       [&] { world.execute_commands(); }};
                deeds[random.next() % std::size(deeds)]();
            });
            oecs::Recorder recorder{game.world};
            for (int i = 0; i < 100; ++i) {
                const auto choice = random.next() % 3;
                choice == 0   ? frame.run_logical()
                : choice == 1 ? game.systems.run_logical()
                              : game.systems.step_logical();
            }
            game.systems.run_logical();
            recorder.flush();

            Rules today;
            const oecs::ReplayResult result = replay(recorder.history(), today.world);
            QVERIFY2(!result.divergence,
                     ("seed " + std::to_string(seed) + ": " + (result.divergence ? to_string(*result.divergence) : ""))
                         .c_str());
            QVERIFY2(save_to_bytes(today.world) == save_to_bytes(game.world), std::to_string(seed).c_str());
        }
    }
};

QTEST_APPLESS_MAIN(PresentingTest)
#include "presenting_test.moc"
