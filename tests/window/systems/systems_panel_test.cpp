#include "../fixtures.hpp"

#include <QClipboard>
#include <QGuiApplication>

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

class SystemsPanelTest : public QObject {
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

    void aSystemThatCrashesIsShownAsDisabledUntilItIsSwitchedOn() {
        WindowDriver ui;
        open(ui.inspector);
        int* volatile target = nullptr;
        ui.inspector.session()->systems().add("count", [&](oecs::World&, oecs::Tick) { ++*target; });
        ui.click("tab:Systems");
        QVERIFY(ui.item("enable:count").property("on").toBool());
        ui.press("F10");
        QVERIFY(!ui.item("enable:count").property("on").toBool());
        QVERIFY(ui.item("enable:drift").property("on").toBool());
        QVERIFY(ui.textsIn("system:count").contains("⚠ count"));

        int runs = 0;
        target = &runs;
        ui.press("F10");
        QCOMPARE(runs, 0);
        ui.click("enable:count");
        ui.press("F10");
        QCOMPARE(runs, 1);
    }
};

OECS_TEST_CLASS(SystemsPanelTest);
#include "systems_panel_test.moc"
