#include "../fixtures.hpp"

#include <models/shell/exclusive_work.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/timeline_strip.hpp>

#include <oecs/debug/console.hpp>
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

    void theBranchesThatCameWithARecordingAreNoNews() {
        const Folder folder;
        const QString file = folder.filePath("forked.oecsrec");
        {
            Wood maker;
            for (const char* line : {"tick 9 dt=0.016", "goto 4", "tick dt=0.5"}) {
                maker.run(line);
            }
            maker.session.export_recording(file.toStdString(), 0, maker.session.moment());
        }
        WindowDriver ui(file);
        QCOMPARE(ui.text("branches"), "1");
        QVERIFY(!ui.inspector.notices()->text().contains("new branch"));
    }

    void aRecordingPlaysWithoutItsGame() {
        const Folder folder;
        const QString file = folder.filePath("wood.oecsrec");
        {
            Wood maker;
            maker.run("tick 40 dt=0.016");
            maker.session.export_recording(file.toStdString(), 0, maker.session.moment());
        }
        WindowDriver ui(file);
        QVERIFY(!ui.inspector.transport()->canTick());
        ui.click("entity:2:v1");
        QList<int> ticks;
        QStringList wrong;
        connect(&ui.inspector, &Inspector::frame, &ui.view(), [&] {
            const int tick = ui.inspector.transport()->tick().toInt();
            ticks << tick;
            // The bear is made after the first moment, and its row goes only when the window is next laid out.
            if (tick > 0 && ui.find("field:Health.value") &&
                ui.text("field:Health.value") != QString::number(10 - tick)) {
                wrong << QString::number(tick) + ": " + ui.text("field:Health.value");
            }
        });
        ticks.clear();
        ui.click("play");
        QTRY_VERIFY_WITH_TIMEOUT(ticks.contains(0) && ui.text("state") == "PAUSED", patience);
        ticks.remove(0, ticks.indexOf(0));
        QVERIFY(std::ranges::is_sorted(ticks) && ticks.last() == 40);
        QVERIFY(std::ranges::any_of(ticks, [](int tick) { return tick > 0 && tick < 40; }));

        ui.click("playbackSpeed");
        ui.clickText("16×");
        ui.click("playBackwards");
        QTRY_COMPARE_WITH_TIMEOUT(ui.text("state") + ' ' + ui.text("tick"), "PAST 0", patience);
        ui.fill("tick", "25");
        ui.press("Return");
        QCOMPARE(ui.text("tick") + ' ' + ui.text("field:Health.value"), "25 -15");
        QCOMPARE(ui.text("branches"), "0");
        QCOMPARE(wrong.join("; "), "");
        ui.inspector.disconnect(&ui.view());
    }

    void aRangeIsLoopedByDraggingWithShift() {
        GameWindow w("blackjack");
        w.run({"tick 100"});
        QTest::mousePress(&w.view(), Qt::LeftButton, Qt::ShiftModifier, w.along(0.2));
        QTest::mouseMove(&w.view(), w.along(0.4));
        QTest::mouseRelease(&w.view(), Qt::LeftButton, Qt::ShiftModifier, w.along(0.4));
        const MomentSpan loop = w.inspector.transport()->playback()->loop().value_or(MomentSpan{});
        const int first = static_cast<int>(w.inspector.session()->history().tick_at(loop.from));
        QVERIFY(first > 15 && first < 25 && loop.length() > 0);
        w.click("play");
        QCOMPARE(w.text("state"), "PLAYBACK");
        QVERIFY(loop.holds(w.inspector.session()->moment()));
        w.click("clearLoop");
        QTRY_COMPARE_WITH_TIMEOUT(w.where(), "PAUSED 100", patience);
    }

    void bookmarksTakeNotesAndBranchesNames() {
        Wood ui;
        ui.run("tick 9");
        ui.run("goto 4");
        ui.press("Ctrl+Shift+B");
        ui.type("first sting");
        ui.press("Return");
        ui.press("Ctrl+End");
        ui.click("bookmarks");
        QCOMPARE(ui.text("bookmarkNote:0"), "first sting");
        ui.click("bookmark:0");
        QCOMPARE(ui.where(), "PAST tick 4");

        ui.press("F10");
        ui.click("branches");
        ui.fill("branchName:1", "before the fix");
        ui.press("Return");
        QCOMPARE(ui.session.timeline().branches().at(0).name, "before the fix");
        ui.click("removeBranch:1");
        QCOMPARE(ui.text("branches"), "1");
        ui.click("removeBranch:1");
        QCOMPARE(ui.text("branches"), "0");
    }

    void aZoomedTimelineFollowsTheMomentAndGivesEachTickItsOwnFigures() {
        Wood ui;
        ui.run("tick 2000");
        TimelineStrip& strip = *qobject_cast<TimelineStrip*>(&ui.item("timeline"));
        const QString hint = strip.describe(strip.width() / 2);
        QVERIFY2(
            QRegularExpression("^tick \\d+ · 2 writes · 1 command · in the ticks around it").match(hint).hasMatch(),
            qPrintable(hint));
        strip.zoom(strip.width(), 100);
        ui.run("goto 300");
        QVERIFY(strip.isZoomed() && strip.head() > 0 && strip.head() < strip.width());
        QVERIFY(strip.describe(strip.head() - 1).startsWith("tick 300"));
        QVERIFY(strip.describe(strip.head() + 1).startsWith("tick 301"));
    }

    void aLightRecordingIsMarkedAndItsPastIsShownByRunningItAgain() {
        const Folder folder;
        const QString file = folder.filePath("light.oecsrec");
        std::string at20;
        {
            const auto maker = oecs::Session::open({"blackjack"});
            oecs::Console console{*maker};
            maker->record_to(file.toStdString(), true);
            console.run("set singleton Autoplay.enabled=true");
            console.run("tick 20");
            at20 = oecs::save_to_bytes(maker->world());
            console.run("tick 20");
        }
        WindowDriver ui(file);
        TimelineStrip& strip = *qobject_cast<TimelineStrip*>(&ui.item("timeline"));
        QVERIFY2(strip.describe(strip.width() / 2).endsWith("light: going here runs the game again"),
                 qPrintable(strip.describe(strip.width() / 2)));
        ui.fill("tick", "20");
        ui.press("Return");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.find("rerun"), 60'000);
        QCOMPARE(oecs::save_to_bytes(ui.inspector.session()->world()), at20);
        QTRY_VERIFY(ui.textsIn("changeLog").contains("20|"));
    }

    void enterExportsTheHistory() {
        const Folder folder;
        Wood ui;
        ui.run("tick 3");
        ui.click("exportRange");
        ui.press("Return");
        ui.chooseFile(folder.filePath("run.oecsrec"));
        QTRY_VERIFY(QFile::exists(folder.filePath("run.oecsrec")));
    }

    void settingsLimitTheHistory() {
        GameWindow w("blackjack");
        w.click("historySettings");
        w.fill("memoryLimit", "64");
        w.press("Return");
        QTRY_VERIFY(w.text("historyUse").contains("on disk and"));
        w.click("record:Card");
        w.picture("settings");
        QCOMPARE(w.inspector.session()->history().max_bytes(), size_t{64} << 20U);
        QCOMPARE(w.inspector.session()->left_out(), std::vector<std::string>{"Card"});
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
