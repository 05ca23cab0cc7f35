#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

using namespace sample;

class PlotsPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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
};

OECS_TEST_CLASS(PlotsPanelTest);
#include "plots_panel_test.moc"
