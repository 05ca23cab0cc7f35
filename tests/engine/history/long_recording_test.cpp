// Histories that outgrow their memory: on disk, light, thinned, cut off by a crash, and damaged.
#include <engine/history/arena.hpp>
#include <support/checks.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/schema/value_text.hpp>

#include <QTemporaryDir>

#include <csignal>
#include <fstream>
#include <map>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

using namespace oecs;
using namespace arena;

namespace {

/// A limit that closes a block every few ticks.
constexpr std::size_t little_memory = 200'000;

using Saves = std::map<Moment, std::string>;

Saves play(GameInstance& game, Recorder& recorder, std::uint64_t seed, int actions) {
    Saves saves;
    Random random{seed};
    for (int i = 1; i <= actions; ++i) {
        act(game, random);
        if (random.below(12) == 0 || i == actions) {
            recorder.flush();
            saves[recorder.history().last()] = save_to_bytes(game.world());
        }
    }
    return saves;
}

/// The first moment, of those taken in a random order, at which the history is not what was saved.
QString first_wrong(const History& history, const Saves& saves) {
    std::vector<std::pair<Moment, std::string>> shuffled{saves.begin(), saves.end()};
    Random random{saves.size()};
    for (std::size_t left = shuffled.size(); left > 0; --left) {
        std::swap(shuffled[left - 1], shuffled[random.below(left)]);
        if (history.snapshot(shuffled[left - 1].first) != shuffled[left - 1].second) {
            return QString::number(shuffled[left - 1].first);
        }
    }
    return "none";
}

MakeGame arena_code(int damage = 40) {
    return std::make_shared<MakeGame::element_type>([damage] {
        auto game = std::make_shared<GameInstance>(game_named("arena"));
        static_cast<Arena&>(game->game()).damage = damage;
        return game;
    });
}

History opened_with(const std::filesystem::path& file, const MakeGame& code) {
    return open_recording(file, {.find_code = [&](const std::string& /*game*/) { return code; }}).history;
}

struct Map {
    std::vector<std::uint16_t> tiles{};
    std::vector<std::string> chat{};
    std::map<std::string, int> scores{};
    int turn = 0;
};
OECS_COMPONENT(Map, tiles, chat, scores, turn);

void change(Map& map, Random& random) {
    const auto anywhere = [&](auto& list) { return list.begin() + static_cast<long>(random.below(list.size())); };
    switch (random.below(7)) {
    case 0:
        *anywhere(map.tiles) = static_cast<std::uint16_t>(random.next());
        break;
    case 1:
        map.tiles.erase(anywhere(map.tiles));
        break;
    case 2:
        map.chat.push_back("line " + std::to_string(random.next()));
        break;
    case 3:
        map.chat.insert(anywhere(map.chat), std::string(random.below(40), 'x'));
        break;
    case 4:
        map.scores[std::to_string(random.below(9))] += 1;
        break;
    case 5:
        map.scores.erase(std::to_string(random.below(9)));
        break;
    default:
        ++map.turn;
    }
}

} // namespace

class LongRecordingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path file_ = folder_.filePath("run.oecsrec").toStdString();

    /// Has another process call `run`, which must end by being killed.
    static void in_doomed_process(const std::function<void()>& run) {
        const pid_t child = fork();
        if (child == 0) {
            run();
            _exit(1);
        }
        int status = 0;
        QCOMPARE(waitpid(child, &status, 0), child);
        QVERIFY(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    }

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_CACHE_HOME", folder_.filePath("cache").toUtf8()); }

    void everyMomentIsTheSnapshotThatWasSavedThen_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<int>("seed");
        for (const char* place : {"memory", "file", "light", "store", "thinned"}) {
            for (int seed = 1; seed <= 4; ++seed) {
                QTest::addRow("%s, seed %d", place, seed) << place << seed;
            }
        }
    }
    void everyMomentIsTheSnapshotThatWasSavedThen() {
        QFETCH(QString, place);
        QFETCH(int, seed);
        const bool has_file = place == "file" || place == "light";
        Saves saves;
        {
            GameInstance game{"arena", static_cast<std::uint64_t>(seed)};
            Recorder recorder{game.world(),
                              {.max_bytes = place == "memory" ? History::default_max_bytes : little_memory,
                               .file = has_file ? file_ : "",
                               .light = place == "light"}};
            if (place == "store" || place == "thinned") {
                recorder.use_store({.max_disk_bytes = place == "store" ? StoreOptions::unlimited : 1});
            }
            saves = play(game, recorder, static_cast<std::uint64_t>(seed), 250);
            QCOMPARE(recorder.failure(), "");
            QCOMPARE(recorder.history().first(), 0U);
            QCOMPARE(first_wrong(recorder.history(), saves), "none");
        }
        if (has_file) {
            const OpenedRecording opened = open_recording(file_, {.max_bytes = little_memory});
            QVERIFY(opened.warnings.empty());
            QCOMPARE(opened.history.light_parts().empty(), place == "file");
            QCOMPARE(first_wrong(opened.history, saves), "none");
            GameInstance today{game_named("arena")};
            QVERIFY(!replay(opened.history, today).divergence);
        }
    }

    void aLightMomentIsShownOnlyIfTheCodeRepeatsIt() {
        Moment middle = 0;
        std::string then;
        std::string at_end;
        {
            GameInstance game{"arena", 1};
            const Recorder recorder{game.world(), {.file = file_, .light = true}};
            for (int tick = 1; tick <= 9; ++tick) {
                game.systems().run_logical();
                if (tick == 5) {
                    middle = recorder.history().last();
                    then = save_to_bytes(game.world());
                }
            }
            at_end = save_to_bytes(game.world());
        }
        const History same = opened_with(file_, arena_code());
        QVERIFY(same.needs_code(middle) && same.snapshot(middle) == then);

        const History without = opened_with(file_, nullptr);
        QCOMPARE(without.tick_at(middle), 5U);
        QVERIFY(without.snapshot(without.segment_end(middle)) == at_end);
        QVERIFY_THROWS_EXCEPTION(Unreadable, (void)without.snapshot(middle));

        const History changed = opened_with(file_, arena_code(41));
        const QString why = refusal([&] { (void)changed.snapshot(middle); });
        QVERIFY2(why.contains("run.oecsrec") && why.contains("tick 1"), qPrintable(why));

        const std::filesystem::path whole = folder_.filePath("whole.oecsrec").toStdString();
        save_recording(same, whole, same.first(), same.last(), {.with_detail = true});
        QVERIFY(opened_with(whole, nullptr).snapshot(middle) == then);
    }

    void aWriteInsideALargeValueCostsWhatChanged() {
        World world;
        SystemGroup systems{world};
        const Entity level = world.create();
        world.add(level, Map{.tiles = std::vector<std::uint16_t>(100'000, 7), .chat = {"hello"}});
        Random random{5};
        systems.add("dig", [&](World& own) { own.patch<Map>(level, [&](Map& map) { change(map, random); }); });
        constexpr int ticks = 300;
        Saves saves;
        {
            const Recorder recorder{world, {.file = file_}};
            for (int tick = 1; tick <= ticks; ++tick) {
                systems.run_logical();
                if (tick % 20 == 0) {
                    saves[recorder.history().last()] = save_to_bytes(world);
                }
            }
        }
        const History history = open_recording(file_).history;
        QCOMPARE(first_wrong(history, saves), "none");
        const HistoryUsage usage = history.usage();
        QVERIFY(usage.written.at(0).name.ends_with("Map"));
        QCOMPARE_LT(usage.written.at(0).bytes, 300U * ticks);
        const std::vector<Write> writes = history.writes_to(level, usage.written.at(0).name);
        QVERIFY(writes.size() > ticks / 2);
        QCOMPARE(writes.back().after.view().field("turn").as_int(), world.read<Map>(level).turn);
    }

    void theWritesToALargeValueAreItsStatesInEitherOrder() {
        World world;
        SystemGroup systems{world};
        const Entity first = world.create();
        Entity level = first;
        Random random{11};
        const auto fresh = [] { return Map{.tiles = std::vector<std::uint16_t>(400, 7), .chat = {"hello"}}; };
        systems.add("dig", [&](World& own) {
            if (!own.has<Map>(level)) {
                own.add(level, fresh());
            } else if (own.tick() == 150) {
                own.destroy(level);
                level = own.create();
                own.add(level, fresh());
            } else {
                random.below(30) == 0 ? (void)own.remove<Map>(level)
                                      : own.patch<Map>(level, [&](Map& map) { change(map, random); });
            }
        });
        const Recorder recorder{world};
        const auto text = [](ValueView value) { return value ? to_json(value) : "none"; };
        std::map<Entity, std::vector<std::string>> changes;
        for (int tick = 0; tick < 300; ++tick) {
            const auto state = [&](Entity entity) {
                return world.is_alive(entity) && world.has<Map>(entity) ? text(ValueView::of(world.read<Map>(entity)))
                                                                        : "none";
            };
            const std::pair was{level, state(level)};
            systems.run_logical();
            for (const Entity entity : std::set{was.first, level}) {
                if (const std::string before = entity == was.first ? was.second : "none"; before != state(entity)) {
                    changes[entity].push_back(before + " -> " + state(entity));
                }
            }
        }
        QVERIFY(level != first && level.id() == first.id());
        for (const auto& [entity, wanted] : changes) {
            for (const bool oldest_first : {true, false}) {
                std::vector<std::string> found;
                const auto note = [&](const Write& write) {
                    found.insert(oldest_first ? found.end() : found.begin(),
                                 text(write.before) + " -> " + text(write.after));
                    return true;
                };
                recorder.history().visit_writes(entity, type_of<Map>().name(), note, {.oldest_first = oldest_first});
                QCOMPARE(found, wanted);
            }
        }
    }

    void aGameThatIsKilledLeavesEveryStepThatHadEnded_data() {
        QTest::addColumn<bool>("light");
        QTest::addColumn<int>("actions");
        for (const int actions : {3, 40, 400}) {
            QTest::addRow("%d actions", actions) << false << actions;
            QTest::addRow("%d actions, light", actions) << true << actions;
        }
    }
    void aGameThatIsKilledLeavesEveryStepThatHadEnded() {
        QFETCH(bool, light);
        QFETCH(int, actions);
        const auto run = [&](GameInstance& game) {
            Random random{9};
            for (int i = 0; i < actions; ++i) {
                act(game, random);
            }
            game.systems().run_logical();
        };
        in_doomed_process([&] {
            GameInstance game{"arena", 2};
            const Recorder recorder{game.world(), {.file = file_, .light = light}};
            run(game);
            (void)std::raise(SIGKILL);
        });
        GameInstance twin{"arena", 2};
        run(twin);
        const History history = open_recording(file_).history;
        QVERIFY(history.snapshot(history.last()) == save_to_bytes(twin.world()));
    }

    void aStoreIsLeftBehindOnlyByACrash() {
        const auto run = [](const std::function<void()>& at_end) {
            GameInstance game{"arena", 1};
            Recorder recorder{game.world()};
            recorder.use_store({.name = "arena"});
            for (int tick = 0; tick < 7; ++tick) {
                game.systems().run_logical();
            }
            at_end();
        };
        run([] { QVERIFY(!std::filesystem::is_empty(store_folder()) && abandoned_stores().empty()); });
        QVERIFY(std::filesystem::is_empty(store_folder()));
        in_doomed_process([&] { run([] { (void)std::raise(SIGKILL); }); });
        QCOMPARE(abandoned_stores().size(), 1U);
        const History history = open_recording(abandoned_stores().at(0)).history;
        QCOMPARE(history.tick_at(history.last()), 7U);
    }

    void pastItsBudgetAStoreMakesTheOldestTicksLightButNotThoseWithABookmark() {
        GameInstance game{"arena", 2};
        Timeline timeline{game.world()};
        timeline.recorder().use_store({.name = "arena"});
        const History& history = timeline.history();
        Saves saves;
        std::vector<Moment> starts{0};
        while (starts.size() < 5) {
            game.systems().run_timed(0.01F);
            if (history.segment_start(history.last()) > starts.back()) {
                starts.push_back(history.segment_start(history.last()));
                game.systems().run_timed(0.01F);
                saves[history.last()] = save_to_bytes(game.world());
            }
        }
        timeline.set_bookmark(starts[2] + 3, "here");
        const std::uint64_t before = history.usage().disk_bytes;
        timeline.recorder().use_store({.name = "arena", .max_disk_bytes = before / 4});
        QCOMPARE_LT(history.usage().disk_bytes, before);
        QCOMPARE(history.first(), 0U);
        QVERIFY(history.is_light(3) && history.is_light(starts[1] + 3));
        QVERIFY(!history.is_light(starts[2] + 3) && !history.is_light(history.last() - 1));
        QCOMPARE(first_wrong(history, saves), "none");
    }

    void aDamagedSegmentCostsOnlyItsOwnTicks() {
        Saves saves;
        {
            GameInstance game{"arena", 2};
            const Recorder recorder{game.world(), {.file = file_}};
            for (int tick = 1; recorder.history().segment_start(recorder.history().last()) == 0; ++tick) {
                game.systems().run_timed(0.01F);
            }
            game.systems().run_timed(0.01F);
            saves[recorder.history().last()] = save_to_bytes(game.world());
            save_recording(recorder.history(), folder_.filePath("damaged.oecsrec").toStdString());
        }
        const std::filesystem::path damaged = folder_.filePath("damaged.oecsrec").toStdString();
        std::fstream{damaged, std::ios::binary | std::ios::in | std::ios::out}.seekp(
            static_cast<std::streamoff>(std::filesystem::file_size(damaged) / 2))
            << "a scratch";
        const History history = open_recording(damaged).history;
        QCOMPARE(first_wrong(history, saves), "none");
        QVERIFY(!history.snapshot(history.end_of_tick(2).value_or(0)).empty());
        const QString why = refusal([&] { (void)history.snapshot(history.segment_start(history.last()) - 1); });
        QVERIFY2(why.contains("damaged.oecsrec: ticks ") && why.contains("it is damaged at byte"), qPrintable(why));
        (void)history.usage({}, true);
        QCOMPARE(history.damage().size(), 1U);
    }

    void branchesAndBookmarksAreSavedWithTheirRun() {
        GameInstance game{"arena", 1};
        Timeline timeline{game.world()};
        for (int tick = 0; tick < 6; ++tick) {
            game.systems().run_timed(1);
        }
        const std::string left = save_to_bytes(game.world());
        const Moment fork = timeline.history().end_of_tick(3).value_or(0);
        timeline.go_to(fork);
        timeline.resume();
        game.systems().run_timed(0.5F);
        timeline.set_bookmark(fork, "the fork");
        save_recording(timeline.history(), file_, 0, timeline.history().last(), {.branches = timeline.branches()});

        const OpenedRecording opened = open_recording(file_);
        QVERIFY(opened.history.snapshot(opened.history.last()) == save_to_bytes(game.world()));
        QVERIFY(opened.history.bookmarks() == (std::vector<Bookmark>{{fork, "the fork"}}));
        QCOMPARE(opened.branches.size(), 1U);
        QCOMPARE(opened.branches[0].fork, fork);
        QVERIFY(opened.branches[0].history.snapshot(opened.branches[0].history.last()) == left);
    }

    void aFileFollowsItsRunIntoEveryBranch() {
        std::string at_end;
        {
            GameInstance game{"arena", 1};
            Timeline timeline{game.world(), {.max_bytes = little_memory, .file = file_}};
            Random random{7};
            for (int round = 0; round < 30; ++round) {
                for (int i = 0; i < 9; ++i) {
                    act(game, random);
                }
                game.systems().run_timed(0.1F);
                timeline.go_to(timeline.history().last() - std::min(random.below(40), timeline.history().last()));
                timeline.resume();
                game.systems().run_logical();
                at_end = save_to_bytes(game.world());
                const History unfinished = open_recording(file_).history;
                QVERIFY2(unfinished.snapshot(unfinished.last()) == at_end, std::to_string(round).c_str());
            }
        }
        const History history = open_recording(file_).history;
        QVERIFY(history.snapshot(history.last()) == at_end);
        GameInstance today{game_named("arena")};
        QVERIFY(!replay(history, today).divergence);
    }
};

QTEST_APPLESS_MAIN(LongRecordingTest)
#include "long_recording_test.moc"
