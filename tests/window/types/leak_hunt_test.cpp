#include "../fixtures.hpp"
#include "../list_menu.hpp"

#include <models/plots/plots_model.hpp>

#include <oecs/debug/console.hpp>

using namespace sample;

class LeakHuntTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void typesAPlotAndABreakpointLeadToOutpostsLeak() {
        GameWindow ui("outpost");
        oecs::Console console(*ui.inspector.session());
        console.run("set singleton Bugs.leak=true");
        console.run("tick 270 dt=1/60");
        publish(ui.inspector);

        // Of the combinations, one is a puff of dust without its Lifetime.
        ui.click("tab:Types");
        ui.choose("typesShown", "Combinations");
        const int leaked = ui.text("typeCount:Look, Name, Transform").toInt();
        QVERIFY(leaked > 20);

        // Its count has only ever risen, which the plot shows although nobody was watching.
        openMenuOn(ui, "type:Look, Name, Transform");
        ui.clickText("Plot the count");
        const PlotsModel& plots = *ui.item("plots").property("model").value<PlotsModel*>();
        QTRY_VERIFY_WITH_TIMEOUT(!plots.isBusy(), patience);
        std::vector<double> counts;
        for (const auto& [tick, sample] : plots.series(0)->samples) {
            counts.push_back(sample.value.value_or(-1));
        }
        QCOMPARE(counts.size(), 271U);
        QVERIFY(std::ranges::is_sorted(counts) && counts.front() == 0 && counts.back() == leaked);
        ui.picture("leak");

        // The step that last made an entity one of them is the culprit's.
        openMenuOn(ui, "type:Look, Name, Transform");
        ui.clickText("List these entities");
        QVERIFY(ui.text("entityCount").startsWith(QString::number(leaked) + " of "));
        ui.press("F9");
        ui.click("searchBack:0");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.session()->in_past(), patience);
        QVERIFY2(ui.text("noticeText").contains("fade"), qPrintable(ui.text("noticeText")));
        QVERIFY(ui.text("selectionLabel").contains("Puff"));
    }
};

OECS_TEST_CLASS(LeakHuntTest);
#include "leak_hunt_test.moc"
