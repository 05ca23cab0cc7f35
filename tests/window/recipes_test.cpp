// The recipes of docs/inspector.md, and the long work that some of them lead to.

#include <support/sample_world.hpp>
#include <support/window_driver.hpp>

#include <models/shell/long_work.hpp>
#include <models/shell/selection.hpp>

#include <oecs/history/timeline.hpp>

#include <QTemporaryDir>

#include <thread>

using namespace sample;

namespace sample {
struct Stung {
    int venom = 0;
    oecs::Entity victim{};
};
OECS_EVENT(Stung, venom, victim);
} // namespace sample

namespace {

/// Entity 2 is a bear with a Position and 10 Health, which the system "sting" takes by command.
struct Wood : WindowDriver {
    Wood() {
        bear = spawn(world, oecs::Name{"Bear"}, Health{10}, Position{});
        session.systems().add("sting", [this](oecs::World& in) {
            std::this_thread::sleep_for(pause);
            in.commands().enqueue(Hurt{bear, venom});
            in.emit(Stung{venom, bear});
        });
        publish(inspector);
        click("entity:2:v1");
    }

    void run(const QString& line) {
        runLine(line);
        QTRY_VERIFY(!find("stopLine"));
        press("Escape");
    }

    void chooseInMenu(const QString& menu, const QString& choice) {
        clickText(menu);
        clickText(choice);
    }

    void chooseFile(const QString& path) {
        fill("fileName", path);
        press("Return");
    }

    /// "PAST in tick 3".
    QString where() const { return text("state") + ' ' + text("tickWord") + ' ' + text("tick"); }

    oecs::World& world = open(inspector);
    oecs::Session& session = *inspector.session();
    oecs::Entity bear;
    int venom = 1;
    std::chrono::milliseconds pause{0};
};

} // namespace

class RecipesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aValueLeadsToItsWritersAndToABreakpoint() {
        Wood ui;
        ui.run("tick 12");
        QCOMPARE(ui.text("writer:Health.value"), "tick 12 · Hurt · sting");
        ui.click("writer:Health.value");
        QCOMPARE(ui.item("historyPath").property("displayText"), "Health.value");
        ui.click("write:1");
        QCOMPARE(ui.text("field:Health.value"), "-1");
        QCOMPARE(ui.where() + ' ' + ui.text("presentTick"), "PAST in tick 11 of 12");

        ui.press("Ctrl+End");
        QTest::mouseClick(&ui.view(), Qt::RightButton, {}, ui.item("field:Health.value").mapToScene({8, 8}).toPoint());
        ui.settle();
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.clickText("Add element"));
        ui.clickText("Break when it changes");
        ui.run("tick 5");
        QCOMPARE(ui.text("noticeText"), "Stopped in tick 13: Hurt changed 2:v1 Health.value: -2 -> -3");
        QCOMPARE(ui.text("consoleReply"), "tick 5 stopped at a breakpoint");
    }

    void theListSaysWhyTheSelectionIsNotInIt() {
        Wood ui;
        const auto reason = [&](const QString& query) {
            ui.press("Ctrl+F");
            ui.press("Ctrl+A");
            ui.type(query + ' ');
            ui.press("Ctrl+E");
            return ui.find("mismatch") ? ui.text("mismatchReason") : QString();
        };
        QCOMPARE(reason("wolf"), "");
        QCOMPARE(reason("Position, (Frozen | Bag)"), "(Frozen | Bag): 0 of 2 hold");
        QCOMPARE(reason("Position, Health.value < 10"), "Health.value is 10");
        QCOMPARE(ui.text("explainMismatch"), "Bear does not match");
        ui.click("explainMismatch");
        QVERIFY(ui.textsIn("matches").contains("Health.value < 10|Health.value is 10|"));
        ui.press("F10");
        QVERIFY(!ui.find("mismatch"));
    }

    void aRecordingIsComparedWithTheWholeRun() {
        const QTemporaryDir folder;
        const QString other = folder.filePath("other.oecsrec");
        Wood ui;
        ui.run("tick 6");
        ui.session.export_recording(other.toStdString(), 0, ui.session.moment());
        ui.run("goto 3");
        ui.venom = 2;
        ui.run("tick 3");

        ui.click("tab:Diff");
        ui.click("diffChoicesB");
        ui.clickText("File…");
        ui.chooseFile(other);
        QCOMPARE(ui.text("divergentTick"), "tick 4");
        ui.click("diffChoicesA");
        ui.clickText("start");
        QTRY_VERIFY(!ui.find("divergence"));

        ui.click("tab:Table");
        ui.chooseInMenu("&Time", "Compare with a recording…");
        ui.chooseFile(other);
        QCOMPARE(ui.text("divergentTick"), "tick 4");
    }

    void fastForwardRunsToABreakpoint() {
        Wood ui;
        // By the clock, the second tick would be due in an hour.
        ui.fill("deltaTime", "3600");
        ui.press("Return");
        ui.run("break Health.value < -190");
        ui.press("F5");
        QTRY_COMPARE_WITH_TIMEOUT(ui.where(), "PAST in tick 201", 60'000);
    }

    void anUnmarkedWriteShowsBesideItsValueAndInAnOpenedRecording() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("tester.oecsrec");
        Wood ui;
        oecs::Subscription label = ui.world.observe_component<Position>().subscribe([](const oecs::Change&) {});
        ui.run("tick 2");
        QVERIFY(ui.find("unmarked:Position.x"));
        QVERIFY(!ui.find("unmarked:Health.value"));

        ui.session.export_recording(file.toStdString(), 0, ui.session.moment());
        QVERIFY(ui.inspector.document()->openNow({.source = file}));
        ui.click("tab:Problems");
        QVERIFY(ui.textsIn("problemLog").contains("drift changed Position.x of Entity(2:v1) without marking it"));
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

    void eventsAndCommandsLeadToTheirEntityAndTheirMoment() {
        Wood ui;
        ui.run("tick 3");
        for (const QString tab : {"Events", "Commands"}) {
            ui.inspector.selection()->select("");
            ui.press("Ctrl+End");
            ui.click("tab:" + tab);
            QCOMPARE(ui.text("named:2:v1"), "Bear");
            ui.click("named:2:v1");
            ui.click("tick:2");
            QCOMPARE(ui.where(), "PAST in tick 2");
            QCOMPARE(ui.text("field:Health.value"), tab == "Events" ? "9" : "8");
        }
    }

    void theScatterHasScalesAndCountsWhatItCannotDraw() {
        WindowDriver ui;
        auto session = std::make_unique<oecs::Session>();
        for (const Position at : {Position{-200, 0}, Position{200, 0.5F}, Position{std::nanf(""), 0}}) {
            spawn(session->world(), at);
        }
        ui.inspector.setSession(std::move(session));
        ui.settle();
        QCOMPARE(ui.text("scatterCount"), "2 points, 1 not finite");
        QCOMPARE(ui.item("scatterAxes").property("description"),
                 "Across -200, -100, 0, 100, 200. Down 0, 0.1, 0.2, 0.3, 0.4, 0.5.");
    }
};

QTEST_MAIN(RecipesTest)
#include "recipes_test.moc"
