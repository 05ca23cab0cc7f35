#include "../fixtures.hpp"
#include "../list_menu.hpp"

#include <QClipboard>

using namespace sample;

class WatchesPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFieldAndACountAreWatchedCopiedPlottedAndRemoved() {
        AnnAndBob ui(Position{});
        ui.fromMenu("Position.x", "Watch");
        ui.fill("watchQuery", "Position.x > 1");
        ui.press("Return");
        ui.click("entity:3:v1");
        ui.press("F10");
        ui.press("F10");
        QCOMPARE(ui.text("watchValue:Position.x"), "2");
        QCOMPARE(ui.text("watchValue:Position.x > 1"), "1");

        ui.click("watch:Position.x");
        ui.press("Ctrl+C");
        QCOMPARE(QGuiApplication::clipboard()->text(), "Position.x\tAnn\t2");
        ui.press("Del");
        QVERIFY(!ui.find("watch:Position.x") && ui.world.is_alive(ui.bob));
        openMenuOn(ui, "watch:Position.x > 1");
        ui.clickText("Plot over ticks");
        QCOMPARE(ui.text("plotValue:Position.x > 1"), "1");
    }
};

OECS_TEST_CLASS(WatchesPanelTest);
#include "watches_panel_test.moc"
