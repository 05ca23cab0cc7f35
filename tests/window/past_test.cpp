#include <support/window_driver.hpp>

#include <models/shell/row_model.hpp>

#include <models/shell/preferences.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/time_travel.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <QTemporaryDir>

namespace {

struct Travelling : WindowDriver {
    explicit Travelling(const QString& game, quint64 seed = 2) {
        inspector.document()->openNow({.source = game, .seed = seed});
        inspector.preferences()->setDark(qgetenv("OECS_THEME") != "light");
        settle();
    }

    void run(const QStringList& lines) {
        for (const QString& line : lines) {
            runLine(line);
        }
        press("Escape");
    }

    /// "PAST 3".
    QString where() const { return text("state") + ' ' + text("tick"); }
    std::string bytes() const { return oecs::save_to_bytes(inspector.session()->world()); }

    QPoint along(double share) const {
        const QQuickItem& strip = item("timeline");
        return strip.mapToScene({share * (strip.width() - 1), strip.height() / 2}).toPoint();
    }

    /// Leaves the panels above more room.
    void dragLogsDown() {
        const QPoint handle(800, item("tab:Breakpoints").mapToScene({0, -1}).toPoint().y());
        QTest::mouseMove(&view(), handle);
        QTest::mousePress(&view(), Qt::LeftButton, {}, handle);
        QTest::mouseMove(&view(), handle + QPoint(0, 76));
        QTest::mouseRelease(&view(), Qt::LeftButton, {}, handle + QPoint(0, 76));
        settle();
    }

    void choose(const QString& box, const QString& choice) {
        click(box);
        clickText(choice);
    }

    /// For docs/screenshots, which names the folder.
    void picture(const QString& name) {
        if (const QString folder = qEnvironmentVariable("OECS_PICTURES"); !folder.isEmpty()) {
            QTest::mouseMove(&view(), {900, 48});
            QTest::qWait(900);
            QVERIFY(view().grabWindow().save(folder + '/' + name + ".png"));
        }
    }
};

} // namespace

class PastTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// The steps of docs/bug-hunt.md.
    void theBonusBugIsHuntedDown() {
        Travelling w("bonus-blackjack");
        w.dragLogsDown();
        w.run({"PlaceBet", "tick", "Hit", "tick", "Stand", "tick 3", "NewRound", "tick"});
        w.click("entity:3:v1");
        QVERIFY(w.textsIn("row:Chips.amount").contains("tick 5 · PayBonus · AwardBonus"));

        w.click("field:Chips.amount");
        QCOMPARE(w.text("field:Chips.amount"), "1030");
        w.press("Ctrl+H");
        QCOMPARE(w.textsIn("writes").count("PayBonus · AwardBonus"), 4);
        w.picture("hunt-history");

        w.click("write:3");
        QCOMPARE(w.text("state"), "PAST");
        QCOMPARE(w.text("field:Chips.amount"), "1000");
        QVERIFY(w.text("nextStep").startsWith("tick 3, after PayBonus"));

        w.click("tab:Breakpoints");
        w.choose("breakpointKind", "a command runs");
        w.fill("breakpointText", "PayBonus");
        w.press("Return");
        w.click("searchBack:0");
        QTRY_VERIFY(w.text("nextStep").startsWith("tick 2, after PayBonus"));
        w.picture("hunt-search");

        w.click("breakpointOn:0");
        w.click("amend:3");
        QCOMPARE(w.text("amendedLine"), "PayBonus amount=5");
        w.picture("amend");
        w.click("skipCommand");
        QCOMPARE(w.where(), "PAUSED 6");
        QCOMPARE(w.text("field:Chips.amount"), "1025");

        w.click("dismissNotice");
        w.press("Ctrl+B");
        w.picture("branches");
        w.click("compareBranch:1");
        QCOMPARE(w.text("divergentTick"), "tick 3");
        QVERIFY(w.textsIn("divergence").contains("Chips.amount: 1000 in A, 995 in B"));
        w.picture("hunt-diff");
        w.click("divergentTick");
        QCOMPARE(w.text("state"), "PAST");

        w.press("Ctrl+B");
        w.click("switchBranch:1");
        QCOMPARE(w.text("field:Chips.amount"), "1030");
        const QTemporaryDir folder;
        w.click("exportRange");
        w.picture("export");
        w.click("chooseExport");
        w.fill("fileName", folder.filePath("bonus"));
        w.press("Return");
        QTRY_VERIFY(w.text("noticeText").startsWith("Exported"));

        const oecs::History recording = oecs::open_recording(folder.filePath("bonus.oecsrec").toStdString()).history;
        oecs::GameInstance game{oecs::game_named("bonus-blackjack")};
        QVERIFY(!oecs::replay(recording, game).divergence);
    }

    void keysAndDraggingShowEachTickAsItWas() {
        Travelling w("blackjack");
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
        Travelling w("blackjack");
        w.run({"tick 9", "goto 4"});
        w.press("F10");
        QCOMPARE(w.where(), "PAUSED 5");
        QCOMPARE(w.text("noticeText"), "A new branch starts at tick 4. The run that you left is kept as branch 1.");
        w.click("branches");
        w.click("switchBranch:1");
        QCOMPARE(w.where(), "PAUSED 9");
    }

    void theChangesLogShowsItsTailAfterABranchOfTheSameLength() {
        Travelling w("blackjack");
        w.run({"set singleton Autoplay.enabled=true", "tick 9"});
        const QQuickItem& log = w.item("changeLog");
        QTRY_VERIFY(log.property("contentY").toDouble() > 0);
        w.run({"goto 8"});
        w.press("F10");
        QCOMPARE(w.where(), "PAUSED 9");
        QVERIFY(WindowDriver::itemsWhere(log.parentItem(), [](QQuickItem* item) {
                    return item->property("text") == "No changes yet";
                }).isEmpty());
        QTRY_COMPARE(log.property("contentY").toDouble(), log.property("tail").toDouble());
    }

    void aLongLogThatArrivesAtOnceFormatsOnlyItsEnds() {
        Travelling w("blackjack");
        auto session = oecs::Session::open({"blackjack"});
        session->world().patch(oecs::Entity::singleton, session->world().type_id("blackjack::Autoplay"),
                               [](oecs::ValueRef autoplay) { autoplay.field("enabled").set_bool(true); });
        for (int tick = 0; tick < 300; ++tick) {
            session->tick();
        }
        const QQuickItem& log = w.item("changeLog");
        const auto* model = log.property("log").value<RowModel*>();
        const qint64 before = model->rowsFormatted();
        w.inspector.setSession(std::move(session));
        QTRY_VERIFY(model->count() > 1000 && log.property("bottomRow").toInt() == model->count() - 1);
        QVERIFY2(model->rowsFormatted() - before < 200, qPrintable(QString::number(model->rowsFormatted() - before)));
    }

    void theConsoleStopsSayingThatACommandWaitsOnceItHasRun() {
        Travelling w("blackjack");
        const auto waits = [&] {
            return WindowDriver::itemsWhere(w.view().contentItem(),
                                            [](QQuickItem* item) {
                                                return item->property("text").toString().endsWith(
                                                    "waits for the next tick, or F8");
                                            })
                .size();
        };
        w.runLine("PlaceBet amount=10");
        QVERIFY(waits() > 0);
        w.press("F10");
        QCOMPARE(waits(), 0);
    }

    void f9BreaksOnTheFocusedFieldAndPlayStopsAtTheCulprit() {
        Travelling w("blackjack");
        w.run({"set singleton Autoplay.enabled=true", "tick 40", "Rebuy", "tick 30"});
        w.click("entity:3:v1");
        w.click("field:Chips.amount");
        w.press("F9");
        QVERIFY(w.textsIn("breakpoints").contains("a field changes|3:v1 Chips.amount|"));
        w.click("entity:2:v1");
        w.click("play");
        QTRY_COMPARE_WITH_TIMEOUT(w.text("breakpointHits:0"), "1 hit", 60'000);
        QVERIFY(!w.inspector.transport()->isRunning());
        QCOMPARE(w.text("selectionLabel"), "Player");
        QVERIFY(w.text("noticeText").startsWith("Stopped in tick"));
        w.picture("breakpoint");
        w.click("removeBreakpoint:0");
        QVERIFY(w.inspector.session()->breakpoints().all().empty());
    }

    void f9OutsideAFieldBreaksOnTheQuery() {
        Travelling w("blackjack");
        w.press("Ctrl+F");
        w.type("Chips.amount < 0");
        w.press("F9");
        QVERIFY(w.textsIn("breakpoints").contains("an entity newly matches|Chips.amount < 0|"));
    }

    void aCommandIsChangedFromTheCommandsPanel() {
        Travelling w("blackjack");
        w.run({"PlaceBet amount=10", "tick 2"});
        w.click("entity:3:v1");
        w.click("tab:Commands");
        w.click("replayCommand:0");
        w.fill("amendedLine", "PlaceBet amount=x");
        w.press("Return");
        QVERIFY(!w.text("amendError").isEmpty());
        w.fill("amendedLine", "PlaceBet amount=70");
        w.press("Return");
        QCOMPARE(w.where(), "PAUSED 2");
        QCOMPARE(w.text("field:Chips.amount"), "930");
    }

    void diffLinksToItsEntitiesAndTicks() {
        Travelling w("blackjack");
        w.run({"tick", "PlaceBet", "tick"});
        w.click("tab:Diff");
        w.click("compare");
        w.click("differing:3:v1");
        QCOMPARE(w.text("selectionLabel"), "Player");
        w.picture("diff");
        w.click("diffMomentA");
        QCOMPARE(w.where(), "PAST 1");
    }

    void settingsLimitTheHistory() {
        Travelling w("blackjack");
        w.click("historySettings");
        w.fill("memoryLimit", "64");
        w.press("Return");
        w.click("record:Hand");
        w.picture("settings");
        QCOMPARE(w.inspector.session()->history().max_bytes(), size_t{64} << 20U);
        QCOMPARE(w.inspector.session()->left_out(), std::vector<std::string>{"Hand"});
    }

    void theSampleRecordingOpensFromTheStartPage() {
        WindowDriver w;
        w.click("sample:blackjack.oecsrec");
        QTRY_COMPARE(w.text("tick"), "120");
        QCOMPARE(w.inspector.document()->title(), "blackjack.oecsrec");
        QVERIFY(!w.inspector.document()->hasFile());
        w.click("toStart");
        QCOMPARE(w.text("state") + w.text("tick"), "PAST0");
    }
};

QTEST_MAIN(PastTest)
#include "past_test.moc"
