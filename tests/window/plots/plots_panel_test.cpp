#include "../fixtures.hpp"

#include <models/plots/plots_model.hpp>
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
        ui.click("tab:Scene");
        const QPoint onRow = ui.item("row:Position.y").mapToScene({30, 10}).toPoint();
        QTest::mouseClick(&ui.view(), Qt::RightButton, {}, onRow);
        ui.settle();
        ui.clickText("Plot over ticks");
        QCOMPARE(ui.text("plotValue:Position.y"), "0");
    }

    void theWheelZoomsADragPansAndPlotsOverlay() {
        AnnAlone ui(Position{});
        ui.runLine("tick 400");
        QTRY_VERIFY(!ui.find("stopLine"));
        ui.click("tab:Plots");
        ui.click("plotField");
        ui.clickText("Position.x");
        ui.fill("plotQuery", "Position.x > 100");
        ui.press("Return");
        ui.click("plotOverlay");
        QVERIFY(!ui.find("chart:Position.x"));
        const PlotsModel& plots = *ui.item("plots").property("model").value<PlotsModel*>();
        QVERIFY((plots.range() == TickRange{0, 400}));

        const QPointF middle = centreOf(ui.item("overlay"));
        QWheelEvent wheel(middle, ui.view().mapToGlobal(middle), {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&ui.view(), &wheel);
        const TickRange zoomed = plots.range();
        QVERIFY(zoomed.span() == 79 && zoomed.contains(190));
        drag(ui, middle.toPoint(), {100, 0});
        QVERIFY(plots.range().span() == 79 && plots.range().first < zoomed.first);
        QVERIFY(!ui.inspector.session()->in_past());
        ui.click("plotSpan");
        ui.clickText("All ticks");
        QVERIFY((plots.range() == TickRange{0, 400}));
    }
};

OECS_TEST_CLASS(PlotsPanelTest);
#include "plots_panel_test.moc"
