#include <support/sample_world.hpp>
#include <support/window_driver.hpp>

#include <models/shell/selection.hpp>

#include <oecs/snapshot/snapshot.hpp>

#include <QClipboard>

using namespace sample;

namespace sample {
struct Rang {
    int times = 0;
};
OECS_EVENT(Rang, times);

struct Bell {
    int times = 3;
    void run(oecs::World& world) const { world.emit(Rang{times}); }
};
OECS_SYSTEM(Bell, times);
} // namespace sample

class UnderstandingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFailedSystemShowsInSystemsAndProblemsAndEventsAreLogged() {
        WindowDriver ui;
        spawn(open(ui.inspector), Position{});
        oecs::SystemGroup& systems = ui.inspector.session()->systems();
        systems.add("bell", Bell{});
        systems.add("trip", [](oecs::World&, oecs::Tick) { throw std::runtime_error("<b>fell</b>"); });
        ui.press("F10");
        ui.click("tab:Events");
        QTRY_VERIFY(ui.textsIn("eventLog").contains("1|bell|Rang times=3|"));

        ui.click("tab:Systems");
        QVERIFY(ui.textsIn("system:drift").contains("writes Position"));
        ui.click("enable:drift");
        QVERIFY(!systems.is_enabled("drift"));
        ui.click("system:bell");
        QVERIFY(ui.textsIn("systemState").contains("times|"));
        ui.click("system:trip");
        QVERIFY(ui.text("systemText").startsWith("tick 1: <b>fell</b>"));

        ui.click("tab:Problems");
        QCOMPARE(ui.item("tab:Problems").property("count"), 1);
        ui.click("problem:system");
        ui.click("copy:problemText");
        QVERIFY(QGuiApplication::clipboard()->text().startsWith("trip\n<b>fell</b>"));
    }

    void changesOpenNarrowAndLeadToTheirMoment() {
        WindowDriver ui;
        oecs::World& world = open(ui.inspector);
        world.clone(spawn(world, Position{}), 19);
        publish(ui.inspector);
        ui.settle();
        ui.click("clearLog");
        ui.press("F10");
        ui.click("fold:Position");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("x: 0 → 1"));
        ui.click("changed:3:v1");
        QCOMPARE(ui.inspector.selection()->entityText(), "3:v1");

        ui.press("F10");
        ui.click("narrowChanges");
        ui.click("changeEntity");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("|1 → 2|"));
        ui.click("tick:1");
        QVERIFY(ui.inspector.session()->in_past());
        QCOMPARE(world.read<Position>(world.find(3)).x, 1.0F);
    }

    void aFieldAndACountArePlotted() {
        WindowDriver ui;
        ui.inspector.selection()->setEntity(spawn(open(ui.inspector), Position{}));
        ui.press("F10");
        ui.click("tab:Plots");
        ui.click("plotField");
        ui.clickText("Position.x");
        ui.fill("plotQuery", "Position");
        ui.press("Return");
        ui.press("F10");
        QCOMPARE(ui.text("plotValue:Position.x"), "2");
        QCOMPARE(ui.text("plotValue:Position"), "1");
        ui.click("chart:Position.x");
        QVERIFY(ui.inspector.session()->in_past());
        ui.click("unpin:Position.x");
        QTRY_VERIFY(!ui.find("chart:Position.x"));

        ui.inspector.session()->go_to_present();
        ui.click("tab:Game");
        const QPoint onRow = ui.item("row:Position.y").mapToScene({30, 10}).toPoint();
        QTest::mouseClick(&ui.view(), Qt::RightButton, {}, onRow);
        ui.settle();
        ui.clickText("Plot over ticks");
        QCOMPARE(ui.text("plotValue:Position.y"), "0");
    }

    void openingEveryPanelChangesNothing() {
        WindowDriver ui("blackjack");
        ui.press("F10");
        const oecs::World& world = ui.inspector.session()->world();
        ui.inspector.selection()->setEntity(world.entities().back());
        ui.settle();
        int events = 0;
        const oecs::Subscription watch = world.observe_entities().as_tool().subscribe([&](const auto&) { ++events; });
        const std::string before = oecs::save_to_bytes(world);
        const auto tabs = WindowDriver::itemsWhere(
            ui.view().contentItem(), [](QQuickItem* item) { return item->objectName().startsWith("tab:"); });
        QVERIFY(tabs.size() >= 8);
        for (int frame = 0; frame < 100; ++frame) {
            frame < tabs.size() ? ui.click(*tabs[frame]) : ui.settle();
        }
        QCOMPARE(events, 0);
        QVERIFY(world.pending_changes().empty());
        QVERIFY(oecs::save_to_bytes(world) == before);
    }
};

QTEST_MAIN(UnderstandingTest)
#include "understanding_test.moc"
