#include <compatibility/museum.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/schema/compare.hpp>
#include <support/checks.hpp>

using namespace oecs;
using namespace museum;

class MuseumTest : public QObject {
    Q_OBJECT

    std::filesystem::path folder_ = OECS_SOURCE_DIR "/tests/compatibility/fixtures/1.0";

private slots:
    void everyKindOfFieldComesBackIntoItsCppType() {
        GameInstance game{game_named("museum")};
        QCOMPARE(load(game, folder_ / "museum.oecs"), std::vector<std::string>{});
        const World& world = game.world();
        const Entity visitor = world.find(2);
        QVERIFY(equal(ValueView::of(world.read<Plaque>(world.find(3))), ValueView::of(extremes(visitor))));
        QVERIFY(equal(ValueView::of(world.read<Catalogue>(world.find(3))), ValueView::of(full_catalogue(visitor))));
        QVERIFY(read_snapshot_header(folder_ / "museum.oecs") == (SnapshotHeader{"museum", 2, 3}));
    }

    void theSnapshotGoesOnAsTheSameRunDoesToday() {
        GameInstance then{game_named("museum")};
        load(then, folder_ / "museum.oecs");
        GameInstance today{"museum", 1};
        visit(today);
        for (int ticks = 0; ticks < 3; ++ticks) {
            QVERIFY(save_to_bytes(then.world()) == save_to_bytes(today.world()));
            then.systems().run_timed(1);
            today.systems().run_timed(1);
        }
        QCOMPARE(then.world().tick(), 6U);
    }

    void theRecordingReplaysToTheSnapshot() {
        const auto [history, warnings, branches] = open_recording(folder_ / "museum.oecsrec");
        QCOMPARE(warnings, std::vector<std::string>{});
        GameInstance today{game_named("museum")};
        const ReplayResult result = replay(history, today);
        COMPARE_TEXT(result.divergence ? to_string(*result.divergence) : "none", "none");
        QCOMPARE(result.warnings, std::vector<std::string>{});

        GameInstance saved{game_named("museum")};
        load(saved, folder_ / "museum.oecs");
        QVERIFY(save_to_bytes(today.world()) == save_to_bytes(saved.world()));
        QVERIFY(history.snapshot(history.last()) == save_to_bytes(saved.world()));
    }
};

QTEST_APPLESS_MAIN(MuseumTest)
#include "museum_test.moc"
