#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/plots/plot_series.hpp>
#include <models/plots/plots_model.hpp>

using namespace sample;
using oecs::Entity;

namespace {

QString samplesOf(const PlotsModel& plots, int row) {
    QStringList all;
    for (const PlotSeries::Sample& sample : plots.series(row)->samples()) {
        all << QString("%1=%2").arg(sample.tick).arg(sample.value ? QString::number(*sample.value) : "none");
    }
    return all.join(' ');
}

} // namespace

class PlotsModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPlotHasTheTicksBeforeItWasPinnedAndFollowsBranches() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity mover = spawn(world, Position{});
        tick(inspector, 2);
        Tested<PlotsModel> plots(&inspector);
        QVERIFY(plots.pinField("2:v1", "Position.x"));
        QVERIFY(plots.pinCount("Position.x >= 3"));
        QVERIFY(!plots.pinField("2:v1", "Position"));
        tick(inspector);
        edit(inspector, mover, "Position", "x", "nan");
        tick(inspector);
        QCOMPARE(samplesOf(plots, 0), "0=none 1=1 2=2 3=3 4=nan");
        QCOMPARE(samplesOf(plots, 1), "2=0 3=1 4=0");

        inspector.session()->go_to_tick(2);
        inspector.deliverFrame();
        QCOMPARE(plots.table({"value"}), "2; 0");
        edit(inspector, mover, "Position", "x", "-7");
        tick(inspector);
        QCOMPARE(samplesOf(plots, 0), "0=none 1=1 2=2 3=-6");
        QCOMPARE(samplesOf(plots, 1), "2=0 3=0");

        tick(inspector, 10'050);
        QCOMPARE(plots.series(0)->samples().size(), PlotSeries::capacity);
        QCOMPARE(plots.series(0)->samples().back().value.value_or(0), 10'044.0);
    }
};

OECS_TEST_CLASS(PlotsModelTest);
#include "plots_model_test.moc"
