#include "../fixtures.hpp"

#include <models/timeline/playback.hpp>

using namespace sample;

namespace {

/// A hundred ticks of a tenth of a second. No event is handled, so only advance() makes time pass.
struct PlayedBack : RecordedWorld {
    PlayedBack() { run({"tick 100 dt=0.1"}); }

    int after(double seconds) {
        playback.advance(seconds);
        return static_cast<int>(world.tick());
    }

    Transport& transport = *inspector.transport();
    Playback& playback = *transport.playback();
};

} // namespace

class PlaybackTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void playInThePastKeepsTheRecordedPaceAndStartsNoBranch() {
        PlayedBack past;
        past.run({"goto 10"});
        past.transport.setRunning(true);
        QCOMPARE(past.after(1), 20);
        QCOMPARE(past.world.read<Position>(past.ann).x, 20.0F);
        past.playback.setSpeed(0.1);
        QCOMPARE(past.after(0.25), 20);
        QCOMPARE(past.after(0.75), 21);
        past.playback.setSpeed(1000);
        QCOMPARE(past.after(0.25), 61);
        QVERIFY(past.transport.isRunning());
        QCOMPARE(past.after(60), 100);
        QVERIFY(!past.transport.isRunning() && !past.timeline().in_past());
        QVERIFY(past.timeline().branches().empty());
    }

    void eachTickLastsItsOwnDtInEitherDirection() {
        PlayedBack past;
        past.run({"tick 4 dt=1", "tick 60"});
        past.transport.toggleBackwards();
        QCOMPARE(past.after(1), 104);
        QCOMPARE(past.after(2), 102);
        QCOMPARE(past.after(3), 90);
        QCOMPARE(past.after(60), 0);
        QVERIFY(!past.transport.isRunning());
    }

    void aLoopRepeatsItsRangeAndIsCutByABranch() {
        PlayedBack past;
        past.run({"goto 20"});
        past.playback.loopFromHere();
        past.run({"goto 23"});
        past.playback.loopToHere();
        QCOMPARE(past.playback.loopText(), "ticks 20 to 23");
        past.transport.setRunning(true);
        QList<int> ticks;
        for (int beat = 0; beat < 6; ++beat) {
            ticks << past.after(0.1);
        }
        QCOMPARE(ticks, (QList{21, 22, 23, 20, 21, 22}));

        past.run({"set 2 Health.value=1"});
        QVERIFY(!past.transport.isRunning());
        QCOMPARE(past.playback.loopText(), "ticks 20 to 22");
    }

    void anyOtherMoveEndsPlayback() {
        PlayedBack past;
        past.transport.toggleBackwards();
        past.run({"goto 50"});
        QVERIFY(!past.transport.isRunning());
        QCOMPARE(past.after(1), 50);
    }
};

OECS_TEST_CLASS(PlaybackTest);
#include "playback_test.moc"
