#include <compatibility/gallery.hpp>
#include <oecs/history/drawn/drawings.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <support/checks.hpp>

using namespace oecs;

class GalleryTest : public QObject {
    Q_OBJECT

    std::filesystem::path folder_ = OECS_SOURCE_DIR "/tests/compatibility/fixtures/1.1";

    /// The snapshot that today's code makes of tick 2, or of the last.
    static std::string run_today(bool to_the_end) {
        GameInstance game{"gallery", 1};
        gallery::open_doors(game);
        to_the_end ? gallery::close_doors(game) : void();
        return save_to_bytes(game.world());
    }

private slots:
    void theSnapshotGoesOnAsTheSameRunDoesToday() {
        GameInstance then{game_named("gallery")};
        QCOMPARE(load(then, folder_ / "gallery.oecs"), std::vector<std::string>{});
        GameInstance today{"gallery", 1};
        gallery::open_doors(today);
        gallery::close_doors(today);
        for (int ticks = 0; ticks < 3; ++ticks) {
            QVERIFY(save_to_bytes(then.world()) == save_to_bytes(today.world()));
            then.systems().run_timed(1);
            today.systems().run_timed(1);
        }
    }

    void aRecordingHoldsItsTicksAndDrawingsAndReplays_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("whole") << "gallery.oecsrec";
        QTest::newRow("light") << "gallery-light.oecsrec";
    }
    void aRecordingHoldsItsTicksAndDrawingsAndReplays() {
        QFETCH(QString, name);
        const OpenedRecording opened = open_recording(folder_ / name.toStdString());
        const History& history = opened.history;
        QCOMPARE(opened.warnings, std::vector<std::string>{});
        QCOMPARE(history.light_parts().empty(), !name.contains("light"));
        const Moment second = history.end_of_tick(2).value_or(0);
        QVERIFY(history.snapshot(second) == run_today(false));
        QVERIFY(history.snapshot(history.last()) == run_today(true));

        const std::vector<Drawing> shapes = shapes_at(history, second);
        QVERIFY(shapes.size() == 1 && shapes[0].category == "paths" && shapes[0].points.at(1).y == 2);
        const std::vector<Drawing> messages = messages_between(history, history.first(), history.last());
        QVERIFY(messages.size() == 1 && messages[0].text == "north bids" && messages[0].tick == 2);

        GameInstance today{game_named("gallery")};
        const ReplayResult result = replay(history, today);
        COMPARE_TEXT(result.divergence ? to_string(*result.divergence) : "none", "none");
    }

    void aRecordingHoldsItsBookmarkAndItsBranch() {
        const OpenedRecording opened = open_recording(folder_ / "gallery.oecsrec");
        const Moment fork = opened.history.end_of_tick(2).value_or(0);
        QVERIFY(opened.history.bookmarks() == (std::vector<Bookmark>{{fork, "the first bid"}}));
        QCOMPARE(opened.branches.size(), 1U);
        const Branch& branch = opened.branches[0];
        COMPARE_TEXT(branch.name, "a quiet day");
        QCOMPARE(branch.fork, fork);

        GameInstance today{"gallery", 1};
        gallery::open_doors(today);
        today.systems().run_timed(1);
        QVERIFY(branch.history.snapshot(branch.history.last()) == save_to_bytes(today.world()));
    }
};

QTEST_APPLESS_MAIN(GalleryTest)
#include "gallery_test.moc"
