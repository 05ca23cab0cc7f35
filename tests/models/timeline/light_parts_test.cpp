#include "../fixtures.hpp"

#include <models/breakpoints/breakpoint_model.hpp>
#include <models/logs/change_log_model.hpp>
#include <models/messages/message_log_model.hpp>
#include <models/plots/plots_model.hpp>
#include <models/shell/console.hpp>
#include <models/timeline/write_history_model.hpp>

#include <oecs/snapshot/snapshot.hpp>
#include <oecs/systems/game.hpp>

#include <QSemaphore>
#include <QTemporaryDir>
#include <QThread>

using namespace sample;

namespace {

/// A recording of Outpost, open in an Inspector. It counts the times that its game is run again on the window's thread.
struct OpenOutpost {
    explicit OpenOutpost(const std::string& file, size_t memory = oecs::History::default_max_bytes) {
        auto opened = oecs::Session::open({file});
        opened->set_history_limit(memory);
        const auto code = [game = *opened->game(), gate = gate, runs = runsOnTheWindowsThread] {
            if (QThread::currentThread() == qApp->thread()) {
                ++*runs;
            } else {
                gate->acquire();
                gate->release();
            }
            return std::make_shared<oecs::GameInstance>(game);
        };
        const_cast<oecs::Timeline&>(opened->timeline())
            .set_code(std::make_shared<const oecs::MakeGame::element_type>(code));
        inspector.setSession(std::move(opened));
    }

    void rest() {
        const auto isAtRest = [this] {
            inspector.deliverFrame();
            return !inspector.lightParts()->job()->isBusy();
        };
        QVERIFY(QTest::qWaitFor(isAtRest, 60'000));
    }
    void goTo(int tick) {
        QCOMPARE(travel.goToNamed(QString::number(tick)), "");
        rest();
    }
    quint64 tick() const { return inspector.session()->world().tick(); }
    std::string world() const { return oecs::save_to_bytes(inspector.session()->world()); }

    /// Whoever takes this holds back the runs on other threads.
    std::shared_ptr<QSemaphore> gate = std::make_shared<QSemaphore>(1);
    std::shared_ptr<int> runsOnTheWindowsThread = std::make_shared<int>(0);
    Inspector inspector;
    TimeTravel& travel = *inspector.travel();
};

/// The last rows of Changes that come before the moment shown.
QStringList latestChanges(OpenOutpost& game) {
    Tested<ChangeLogModel> changes(&game.inspector);
    do {
        game.inspector.deliverFrame();
    } while (changes.property("searching").toBool());
    QStringList rows;
    for (int row = changes.count() - 1; row >= 0 && rows.size() < 20; --row) {
        if (!changes.get(row, "future").toBool()) {
            rows << changes.get(row, "tick").toString() + changes.get(row, "subject").toString() +
                        changes.get(row, "detail").toString();
        }
    }
    return rows;
}

} // namespace

class LightPartsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    /// These hold the same run. The light one has keyframes at ticks 0, 110, 220 and 330.
    std::string light_ = folder_.filePath("light.oecsrec").toStdString();
    std::string whole_ = folder_.filePath("whole.oecsrec").toStdString();

private Q_SLOTS:
    void initTestCase() {
        for (const std::string& file : {light_, whole_}) {
            for (int part = 0; part < 3; ++part) {
                const auto maker = oecs::Session::open({part == 0 ? "outpost" : file});
                maker->record_to(file, file == light_);
                oecs::Console{*maker}.run("tick 110");
            }
        }
    }

    void panelsShowALightMomentLikeAnyOther_data() {
        QTest::addColumn<size_t>("memory");
        QTest::addRow("segments stay in memory") << oecs::History::default_max_bytes;
        QTest::addRow("no segment fits in memory") << (size_t{1} << 16U);
    }
    void panelsShowALightMomentLikeAnyOther() {
        QFETCH(size_t, memory);
        OpenOutpost light(light_, memory);
        OpenOutpost whole(whole_);
        Tested<MessageLogModel> lightLog(&light.inspector);
        Tested<MessageLogModel> wholeLog(&whole.inspector);
        for (const int tick : {330, 50, 110, 111, 305}) {
            light.goTo(tick);
            whole.goTo(tick);
            QVERIFY(light.world() == whole.world());
            // Just after a keyframe there are only that tick's.
            const QStringList changes = latestChanges(light);
            QVERIFY(changes.size() >= (tick == 111 ? 1 : 20));
            QCOMPARE(changes, latestChanges(whole).mid(0, changes.size()));
        }
        QTRY_VERIFY(!lightLog.property("busy").toBool() && !wholeLog.property("busy").toBool());
        QVERIFY(lightLog.count() > 0);
        QVERIFY(wholeLog.table({"tick", "message"}).endsWith(lightLog.table({"tick", "message"})));
        QCOMPARE(lightLog.property("note"),
                 "Light ticks up to 220 are not listed. Go back to them for their messages.");
        QCOMPARE(*light.runsOnTheWindowsThread, 0);
    }

    void aMoveThatWaitsCanBeAddedToGivenUpOrOvertaken() {
        OpenOutpost game(light_);
        game.rest();
        const auto whileHeldBack = [&](const std::function<void()>& steps) {
            game.gate->acquire();
            steps();
            game.gate->release();
            game.rest();
        };
        whileHeldBack([&] {
            game.travel.goToNamed("50");
            QVERIFY(game.travel.isWaiting() && game.tick() == 330);
            QCOMPARE(game.inspector.lightParts()->property("ticks"), "ticks 0 to 110");
            game.travel.stopWaiting();
        });
        QVERIFY(!game.travel.isWaiting() && game.tick() == 330);

        whileHeldBack([&] {
            Console console;
            console.setInspector(&game.inspector);
            QVERIFY(console.run("goto 150"));
            game.travel.moveByTick(true);
        });
        QCOMPARE(game.tick(), 151);

        game.travel.toPresent();
        whileHeldBack([&] {
            game.travel.goToNamed("50");
            game.inspector.transport()->stepLogical();
        });
        QCOMPARE(game.tick(), 331);
        QCOMPARE(*game.runsOnTheWindowsThread, 0);
    }

    void playbackCrossesSegmentsBothWays() {
        OpenOutpost game(light_, size_t{1} << 16U);
        Playback& playback = *game.inspector.transport()->playback();
        playback.setSpeed(16);
        for (const bool backwards : {true, false}) {
            playback.start(backwards);
            QTRY_VERIFY_WITH_TIMEOUT(!playback.isPlaying(), 60'000);
            QCOMPARE(game.tick(), backwards ? 0 : 330);
        }
        QCOMPARE(*game.runsOnTheWindowsThread, 0);
    }

    void plotsHistoryAndSearchesReachThroughLightParts() {
        OpenOutpost light(light_);
        OpenOutpost whole(whole_);
        const auto findings = [](OpenOutpost& game) {
            QStringList found;
            Tested<PlotsModel> plots(&game.inspector);
            plots.pinCount("Transform.position.x > 70");
            game.inspector.deliverFrame();
            if (QTest::qWaitFor([&] { return !plots.isBusy(); }, 60'000)) {
                for (const auto& [tick, sample] : plots.series(0)->samples) {
                    found << QString::number(sample.value.value_or(-1));
                }
            }
            return found;
        };
        const QStringList counts = findings(light);
        QCOMPARE(counts.size(), 331);
        QCOMPARE(counts, findings(whole));
        QCOMPARE(*light.runsOnTheWindowsThread, 0);

        OpenOutpost game(light_);
        game.inspector.selection()->select("singleton");
        Tested<WriteHistoryModel> writes(&game.inspector);
        writes.setPath("Calendar.now");
        writes.listOlder();
        QTRY_VERIFY_WITH_TIMEOUT(writes.count() >= 330, 60'000);
        QCOMPARE(writes.get(329, "values"), "0 → 1");
        QCOMPARE(*game.runsOnTheWindowsThread, 0);

        OpenOutpost searched(light_);
        Tested<BreakpointModel> breakpoints(&searched.inspector);
        oecs::Console{*searched.inspector.session()}.run("break Calendar.now == 40");
        searched.inspector.deliverFrame();
        breakpoints.searchBack(0);
        QTRY_COMPARE_WITH_TIMEOUT(searched.tick(), 39, 60'000);
        QCOMPARE(*searched.runsOnTheWindowsThread, 0);
    }
};

OECS_TEST_CLASS(LightPartsTest);
#include "light_parts_test.moc"
