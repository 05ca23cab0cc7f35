#include "../fixtures.hpp"

#include <models/shell/exclusive_work.hpp>
#include <models/shell/transport.hpp>

#include <oecs/history/timeline.hpp>

using namespace sample;

class TimelineBarTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keysAndDraggingShowEachTickAsItWas() {
        GameWindow w("blackjack");
        w.run({"set singleton Autoplay.enabled=true"});
        std::vector<std::string> saved{w.bytes()};
        for (int tick = 1; tick <= 60; ++tick) {
            w.inspector.transport()->stepLogical();
            saved.push_back(w.bytes());
        }
        w.click("entity:3:v1");
        w.press("Ctrl+Left");
        w.press("Ctrl+Left");
        QCOMPARE(w.where(), "PAST 58");
        QCOMPARE(w.bytes(), saved[58]);
        w.press("Ctrl+Shift+Right");
        QCOMPARE(w.inspector.transport()->nextSystem(), "PlayDealer");
        w.press("Ctrl+Right");
        QCOMPARE(w.bytes(), saved[59]);
        w.press("Ctrl+Home");
        QCOMPARE(w.where(), "PAST 0");

        QTest::mousePress(&w.view(), Qt::LeftButton, {}, w.along(0.2));
        QTest::mouseMove(&w.view(), w.along(0.5));
        QTest::mouseRelease(&w.view(), Qt::LeftButton, {}, w.along(0.5));
        QTRY_VERIFY(w.text("tick").toInt() > 24 && w.text("tick").toInt() < 36);
        QCOMPARE(w.bytes(), saved.at(w.text("tick").toUInt()));
        QVERIFY(w.text("timelineHint").startsWith("tick " + w.text("tick")));
        QCOMPARE(w.text("selectionLabel"), "Player");

        w.press("Ctrl+End");
        QCOMPARE(w.where(), "PAUSED 60");
        QCOMPARE(w.bytes(), saved[60]);
        QCOMPARE(w.text("branches"), "0");
    }

    void aTickInThePastStartsABranchAndSaysSo() {
        GameWindow w("blackjack");
        w.run({"tick 9", "goto 4"});
        w.press("F10");
        QCOMPARE(w.where(), "PAUSED 5");
        QCOMPARE(w.text("noticeText"), "A new branch starts at tick 4. The run that you left is kept as branch 1.");
        w.click("branches");
        w.click("switchBranch:1");
        QCOMPARE(w.where(), "PAUSED 9");
    }

    void settingsLimitTheHistory() {
        GameWindow w("blackjack");
        w.click("historySettings");
        w.fill("memoryLimit", "64");
        w.press("Return");
        w.click("record:Hand");
        w.picture("settings");
        QCOMPARE(w.inspector.session()->history().max_bytes(), size_t{64} << 20U);
        QCOMPARE(w.inspector.session()->left_out(), std::vector<std::string>{"Hand"});
    }

    void thePastIsReplayedThroughNewCodeAndComparedWithWhatHappened() {
        Wood ui;
        ui.run("tick 6");
        ui.run("goto 2");
        ui.venom = 0;
        ui.chooseInMenu("&Time", "Replay from here");
        QCOMPARE(ui.text("divergentTick"), "tick 3");
        QCOMPARE(ui.where(), "PAUSED tick 6");
        QCOMPARE(ui.text("field:Health.value"), "8");
    }

    void aSlowReplayHoldsTheWorldAndCanBeCancelled() {
        Wood ui;
        ui.run("tick 2000");
        ui.run("goto 1");
        ui.pause = std::chrono::milliseconds{20};
        QString refusal;
        QTimer user;
        connect(&user, &QTimer::timeout, [&] {
            if (ui.find("cancelWork") && refusal.isEmpty()) {
                refusal = ui.inspector.attempt([](oecs::Session& session) { session.tick(); });
                ui.press("Escape");
                ui.press("Ctrl+W");
            }
        });
        user.start(1);
        ui.press("Ctrl+Shift+R");
        QTRY_VERIFY(!ui.inspector.work()->isBusy());
        QCOMPARE(refusal, "The world is busy: Replaying");
        QVERIFY(!ui.find("cancelWork"));
        QCOMPARE(ui.text("noticeText"),
                 QString("The replay was stopped at tick %1. The run that you left is kept as branch 1.")
                     .arg(ui.world.tick()));
        QVERIFY(ui.world.tick() < 2000);
        ui.press("Ctrl+B");
        ui.click("switchBranch:1");
        QCOMPARE(ui.text("field:Health.value"), "-1990");
    }
};

OECS_TEST_CLASS(TimelineBarTest);
#include "timeline_bar_test.moc"
