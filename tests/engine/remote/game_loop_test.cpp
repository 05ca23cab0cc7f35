// A game with a loop and a window of its own, as its agent and an attached session serve it. The game has a thread
// here; tests/window/shell/game_loop_test.cpp gives it a process.

#include "puppet.hpp"

#include <support/checks.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>

#include <mutex>
#include <set>
#include <thread>

namespace looping {

using namespace std::chrono_literals;
using oecs::Entity;
using oecs::Session;
using oecs::World;
using puppet::follow_until;
using State = oecs::Attachment::State;

struct Place {
    int x = 0;
    int texture = 0;
};
OECS_COMPONENT(Place, x, OECS_TRANSIENT(texture));

struct Label {
    std::string text;
    std::shared_ptr<int> glyphs;
};
OECS_COMPONENT(Label, text, OECS_TRANSIENT(glyphs));

struct Mesh {
    int detail = 0;
    std::unique_ptr<int> buffer;
};
OECS_COMPONENT(Mesh, detail, OECS_TRANSIENT(buffer));

struct Voice {
    int pitch = 0;
    int channel = 0;
};
OECS_MANAGED(Voice, pitch);

struct Canvas {
    int id = 0;
};
OECS_TRANSIENT_COMPONENT(Canvas);

struct Crash {
    void execute(World& /*world*/) const { std::raise(SIGSEGV); }
};
OECS_COMMAND(Crash);

/// Every described value of the hero counts the ticks, and the extra is gone after tick 5.
struct Rules {
    Rules() {
        world.add(hero, Place{0, 11});
        world.add(hero, Label{"0", std::make_shared<int>(22)});
        world.add(hero, Mesh{0, std::make_unique<int>(33)});
        world.add<Voice>(hero)->channel = 44;
        world.add(hero, Canvas{55});
        world.add(extra, Place{-1, 66});
        world.register_type(oecs::type_of<Crash>());
        systems.add("walk", [this](World& own) {
            std::this_thread::sleep_for(tick_time);
            const int x = ++own.get<Place>(hero).x;
            own.get<Label>(hero).text = std::to_string(x);
            own.get<Mesh>(hero).detail = own.get<Voice>(hero)->pitch = x;
            oecs::Pen{"steps", hero}.circle({x, 0}, 1);
            if (x == 5) {
                own.destroy(extra);
                own.add(own.create(), Place{-2, 77});
            }
        });
    }

    World world;
    Entity hero = world.create();
    Entity extra = world.create();
    oecs::SystemGroup systems{world};
    std::chrono::milliseconds tick_time{};
};

/// Runs 20 ticks by itself, and more if it is told to.
class Game : public Rules {
public:
    explicit Game(const oecs::AgentOptions& options = {.history_bytes = 1 << 24})
        : agent(world, systems, "looping", options) {
        frame.set_presents(true);
        frame.add("draw", [this] { draw(); });
        agent.add(frame);
        thread_ = std::jthread{[this](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
                const std::scoped_lock lock{mutex_};
                agent.poll();
                if (world.tick() < last_tick) {
                    systems.run_timed(step);
                }
                frame.run_timed(0.001F);
            }
        }};
        while (with([this] { return world.tick() < 20; })) {
            std::this_thread::sleep_for(1ms);
        }
    }

    /// Returns `action()`, which runs between two frames.
    template <class Action> std::invoke_result_t<Action> with(Action action) {
        const std::scoped_lock lock{mutex_};
        return action();
    }
    /// Keeps the game from its next frame for as long as the result lasts.
    std::unique_lock<std::mutex> hang() { return std::unique_lock{mutex_}; }
    /// Returns what it draws once that is `wanted`, or else in the end.
    std::string drawing(Session& session, const std::string& wanted) {
        follow_until(session, [&] { return with([&] { return picture == wanted; }); });
        return with([&] { return picture; });
    }

    oecs::SystemGroup frame{world, "frame"};
    oecs::Agent agent;
    float step = 0.02F;
    std::uint64_t last_tick = 20;
    int frames = 0;
    std::string picture;
    std::string shapes;

private:
    void draw() {
        const World& shown = agent.shown_world();
        const auto text = [](const auto& pointer) { return pointer ? std::to_string(*pointer) : "none"; };
        picture = (agent.shows_past() ? "past " : "now ") + shown.read<Label>(hero).text + ':';
        shown.for_each<const Place>(placed_, [&](const Place& place) {
            picture += ' ' + std::to_string(place.x) + '/' + std::to_string(place.texture);
        });
        picture += ' ' + text(shown.read<Label>(hero).glyphs) + ' ' + std::to_string(shown.read<Mesh>(hero).detail) +
                   '/' + text(shown.read<Mesh>(hero).buffer) + ' ' + std::to_string(shown.read<Voice>(hero)->pitch) +
                   '/' + std::to_string(shown.read<Voice>(hero)->channel) + ' ' +
                   std::to_string(shown.read<Canvas>(hero).id);
        shapes.clear();
        for (const oecs::Drawing& shape : agent.shown_shapes()) {
            shapes += shape.category + '@' + std::to_string(static_cast<int>(shape.points[0].x));
        }
        ++frames;
    }

    oecs::Query placed_ = world.query().with<Place>().build();
    std::mutex mutex_;
    std::jthread thread_;
};

void add_drift(oecs::SystemGroup& systems) {
    systems.add("drift", [](World& world) { ++world.get_singleton<Place>().x; });
}

class Drift : public oecs::Game {
    void add_systems(oecs::SystemGroup& systems) override { add_drift(systems); }
    void populate(World& world, std::uint64_t /*seed*/) override { world.set_singleton(Place{}); }
};
OECS_GAME(Drift, "drift");

/// Records five ticks of a program that has Drift's rules, names no game, and has a group that Drift lacks.
void record_drift(const std::filesystem::path& file, bool presents) {
    World world;
    oecs::SystemGroup systems{world};
    oecs::SystemGroup frame{world, "frame"};
    add_drift(systems);
    frame.set_presents(presents);
    frame.add("draw", [] {});
    world.set_singleton(Place{});
    const oecs::Recorder recorder{world, {.file = file}};
    for (int i = 0; i < 5; ++i) {
        systems.run_timed(0.02F);
        frame.run_timed(0.01F);
    }
}

std::unique_ptr<Session> attach(bool pause = true) {
    return puppet::attach("looping", pause);
}

class GameLoopTest : public QObject {
    Q_OBJECT

    std::optional<puppet::Folder> folder_;

private Q_SLOTS:
    void init() { folder_.emplace(); }

    void theGameDrawsTheMomentShownWithThePresentsTransientMembers() {
        Game game;
        const auto session = attach();
        const std::string present = "now 20: 20/11 -2/77 22 20/33 20/44 55";
        COMPARE_TEXT(game.drawing(*session, present), present);
        COMPARE_TEXT(game.with([&] { return game.shapes; }), "steps@20");
        const std::string before = game.with([&] { return save_to_bytes(game.world); });

        // The extra's id has passed to another entity, whose texture is not its own.
        session->go_to_tick(3);
        std::string past = "past 3: 3/11 -1/0 22 3/33 3/44 55";
        COMPARE_TEXT(game.drawing(*session, past), past);
        COMPARE_TEXT(game.with([&] { return game.shapes; }), "steps@3");
        for (std::uint64_t tick = 6; tick <= 12; ++tick) {
            session->go_to_tick(tick);
        }
        past = "past 12: 12/11 -2/77 22 12/33 12/44 55";
        COMPARE_TEXT(game.drawing(*session, past), past);
        QVERIFY(game.with([&] { return save_to_bytes(game.agent.shown_world()); }) == save_to_bytes(session->world()));
        QVERIFY(game.with([&] { return save_to_bytes(game.world); }) == before);
        game.with([&] {
            COMPARE_ERROR(const_cast<World&>(game.agent.shown_world()).create(),
                          "create: the world is read-only while it shows the game's past");
            game.world.get<Place>(game.hero).texture = 1;
            game.world.get<Label>(game.hero).glyphs = std::make_shared<int>(2);
            game.world.get<Mesh>(game.hero).buffer = std::make_unique<int>(3);
            game.world.register_type(oecs::type_of<oecs::Random>());
        });
        past = "past 12: 12/1 -2/77 2 12/3 12/44 55";
        COMPARE_TEXT(game.drawing(*session, past), past);

        session->go_to_present();
        const std::string again = "now 20: 20/1 -2/77 2 20/3 20/44 55";
        COMPARE_TEXT(game.drawing(*session, again), again);
    }

    void theGameDrawsItsPresentAgainWhenTheInspectorLeavesOrResumesIt() {
        Game game;
        for (const bool leaves : {true, false}) {
            auto session = attach();
            session->go_to_tick(7);
            QVERIFY(follow_until(*session, [&] { return game.with([&] { return game.agent.shows_past(); }); }));
            leaves ? session.reset() : session->resume();
            QVERIFY(QTest::qWaitFor([&] { return game.with([&] { return game.picture.starts_with("now"); }); },
                                    puppet::patience_ms));
            QCOMPARE(game.with([&] { return game.world.tick(); }), leaves ? 20U : 7U);
        }
    }

    void aPausedGameGoesOnDrawingAndItsHistoryStandsStill() {
        Game game;
        const auto session = attach();
        const oecs::Moment last = session->history().last();
        const int frames = game.with([&] {
            game.last_tick = 100;
            return game.frames;
        });
        QVERIFY(follow_until(*session, [&] { return game.with([&] { return game.frames > frames + 20; }); }));
        session->drain();
        QCOMPARE(session->history().last(), last);
        QVERIFY(save_to_bytes(session->world()) == game.with([&] { return save_to_bytes(game.world); }));

        session->attachment()->choose_group("frame");
        COMPARE_ERROR(session->tick(),
                      "that group only presents, and runs whenever the game draws; choose another to tick");
    }

    void theFailureOfAPresentingSystemIsAProblem() {
        Game game;
        const auto session = attach();
        game.with([&] { game.frame.add("shade", [] { throw oecs::Error{"no such shader"}; }); });
        QVERIFY(follow_until(*session, [&] { return !session->problems().empty(); }));
        COMPARE_TEXT(session->problems().back().source + ": " + session->problems().back().message,
                     "shade: no such shader");
        session->attachment()->choose_group("frame");
        QVERIFY(follow_until(
            *session, [&] { return session->systems().contains("shade") && !session->systems().is_enabled("shade"); }));
    }

    void bothSidesShareOneSelection() {
        Game game;
        game.with([&] { game.agent.select(game.hero); });
        const auto session = attach();
        oecs::Attachment& link = *session->attachment();
        QCOMPARE(link.selected(), game.hero);
        const auto agree_on = [&](Entity entity) {
            return follow_until(*session, [&] {
                return link.selected() == entity && game.with([&] { return game.agent.selected() == entity; });
            });
        };
        link.select(game.extra);
        QVERIFY(agree_on(game.extra));
        game.with([&] { game.agent.select({}); });
        QVERIFY(agree_on({}));

        // The game has told of its own choice before it reads the inspector's, and the later one holds.
        game.with([&] {
            game.agent.select(game.hero);
            game.agent.poll();
            link.select(Entity::singleton);
        });
        session->drain();
        QVERIFY(agree_on(Entity::singleton));
    }

    void theInspectorLearnsTheStepAndABareTickStaysLogical() {
        Game game;
        const auto session = attach();
        QCOMPARE(session->attachment()->step(), std::optional{0.02F});
        session->tick();
        const oecs::History& history = session->history();
        QCOMPARE(history.outline(*history.end_of_tick(20)).call_tick.type, oecs::TickType::Logical);

        game.with([&] {
            game.step = 0.5F;
            game.last_tick = 22;
        });
        session->attachment()->set_paused(false);
        QVERIFY(follow_until(*session, [&] { return session->attachment()->step() == 0.5F; }));
    }

    void aGameRecordsToItsFileWhileInspectorsComeAndGoAndTheFileReplays() {
        const std::filesystem::path file = folder_->path("run.oecsrec");
        {
            Game game{{.left_out = {"Label"}, .file = file}};
            for (const std::uint64_t tick : {21, 22}) {
                const auto session = attach();
                QCOMPARE(session->history().tick_at(session->history().first()), 0U);
                session->tick(0.02F);
                session->go_to_tick(4);
                const World& past = session->world();
                QCOMPARE(past.read(game.hero, past.type_id("Place")).field("x").as_int(), 4);
                QVERIFY(session->history().left_out_at(session->moment()) ==
                        std::vector<std::string>{"looping::Label"});
                QCOMPARE(game.with([&] { return game.world.tick(); }), tick);
                session->go_to_present();
                session->leave_out({});
            }
        }
        Rules today;
        const oecs::ReplayResult result =
            replay(oecs::open_recording(file).history, today.world, {.ignore = {"Label"}});
        COMPARE_TEXT(result.divergence ? to_string(*result.divergence) : "", "");
        QCOMPARE(today.world.tick(), 22U);

        World world;
        oecs::SystemGroup systems{world};
        QVERIFY(support::error_of([&] {
                    oecs::Agent{world, systems, "lost", {.file = folder_->path("no/such.oecsrec")}};
                }).starts_with("Agent: "));
    }

    void aRecordingThatNamesNoGameReplaysThroughTheModuleAndKeepsItsName() {
        const std::filesystem::path file = folder_->path("run.oecsrec");
        for (const bool presents : {true, false}) {
            record_drift(file, presents);
            oecs::GameInstance today{oecs::game_named("drift")};
            const oecs::ReplayResult result = replay(oecs::open_recording(file).history, today);
            COMPARE_TEXT(result.divergence ? to_string(*result.divergence) : "", "");
            QCOMPARE(today.world().read_singleton<Place>().x, 5);

            const auto session = Session::open({.name = file, .game = "drift"});
            session->go_to_tick(2);
            session->replay_from_here();
            QCOMPARE(session->world().read_singleton<Place>().x, 5);
            session->go_to_tick(2);
            COMPARE_TEXT(session->world().game(), "drift");
            session->tick();
            QCOMPARE(session->world().tick(), 3U);
            COMPARE_TEXT(session->world().game(), "drift");
        }
    }

    void aLightGameGivesALateInspectorItsWholeSession() {
        Game game{{.file = folder_->path("run.oecsrec"), .light = true}};
        const auto session = attach();
        QCOMPARE(session->history().tick_at(session->history().first()), 0U);
        session->tick(0.02F);
        session->tick(0.02F);
        session->go_to_tick(21);
        const std::string past = "past 21: 21/11 -2/77 22 21/33 21/44 55";
        COMPARE_TEXT(game.drawing(*session, past), past);
    }

    void theLightPartsOfThatSessionHaveNoGapAndAreRunAgainWithTheGamesCode() {
        oecs::GameInstance game{"drift", 1};
        // So little memory closes a light block every few ticks.
        oecs::Agent agent{game.world(),
                          game.systems(),
                          "looping",
                          {.max_bytes = 1 << 16, .file = folder_->path("run.oecsrec"), .light = true}};
        for (int tick = 0; tick < 300; ++tick) {
            game.systems().run_timed(0.02F);
        }
        const std::jthread thread{[&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
                agent.poll();
            }
        }};
        const auto session = attach();
        session->tick(0.02F);
        QCOMPARE(session->attachment()->gaps(), 0U);
        QVERIFY(session->history().needs_code(session->history().end_of_tick(123).value()));
        for (const int tick : {123, 1, 301, 300}) {
            session->go_to_tick(static_cast<std::uint64_t>(tick));
            QCOMPARE(session->world().read_singleton<Place>().x, tick);
        }
        session->go_to_tick(200);
        session->resume();
        session->tick(0.02F);
        QCOMPARE(session->world().read_singleton<Place>().x, 201);
        QCOMPARE(std::distance(std::filesystem::directory_iterator{folder_->path("sockets")}, {}), 1);
    }

    void aReplayTakesAsLongAsItTakesWhileTheGameDraws() {
        Game game;
        const auto session = attach();
        const int frames = game.with([&] {
            game.tick_time = 30ms;
            return game.frames;
        });
        const std::string end = save_to_bytes(session->world());
        std::set<double> fractions;
        session->go_to_tick(1);
        session->replay_from_here([&](double done) {
            fractions.insert(done);
            return true;
        });
        QVERIFY(save_to_bytes(session->world()) == end);
        QVERIFY(fractions.size() >= 2 && *fractions.rbegin() > 0 && *fractions.rbegin() < 1);
        QVERIFY(game.with([&] { return game.frames; }) > frames + 1);
        QCOMPARE(session->attachment()->gaps(), 0U);
    }

    void aReplayThatIsCancelledEndsWhereItHasGot() {
        Game game;
        const auto session = attach();
        game.with([&] { game.tick_time = 300ms; });
        session->go_to_tick(1);
        COMPARE_ERROR(session->replay_from_here([](double done) { return done == 0; }), "cancelled");
        session->attachment()->on_waiting([](double /*done*/) { return true; });
        session->drain();
        QVERIFY(session->world().tick() > 1 && session->world().tick() < 20);
        QCOMPARE(session->world().tick(), game.with([&] { return game.world.tick(); }));
        QCOMPARE(session->timeline().branches().size(), 1U);
    }

    void aRequestIsWaitedForUntilItIsCancelled() {
        Game game;
        const auto session = attach();
        std::unique_lock hang = game.hang();
        int calls = 0;
        session->attachment()->on_waiting([&](double /*done*/) { return ++calls < 3; });
        COMPARE_ERROR(session->tick(), "cancelled; the game will not do this, unless it has begun to");
        COMPARE_ERROR(session->tick(), "cancelled before the game was asked");

        // The agent's thread reads the two messages at its own pace, so the game may see the first alone.
        session->attachment()->on_waiting([&](double /*done*/) {
            if (++calls == 20) {
                hang.unlock();
            }
            return true;
        });
        session->edit().create();
        QVERIFY(session->world().tick() <= 21);
        QCOMPARE(session->world().size(), 3U);
        QVERIFY(session->problems().empty());
    }

    void aCallReturnsWithTheStackOfItsCrash() {
        Game game;
        const auto session = attach();
        session->send(oecs::Value{session->world().schema().type(session->world().type_id("Crash"))});
        session->drain();
        QCOMPARE(session->problems().size(), 1U);
        QVERIFY2(session->problems().back().stack.find("Crash") != std::string::npos,
                 session->problems().back().stack.c_str());
    }
};

} // namespace looping

QTEST_GUILESS_MAIN(looping::GameLoopTest)
#include "game_loop_test.moc"
