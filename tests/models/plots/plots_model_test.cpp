#include "../fixtures.hpp"

#include <support/tested_model.hpp>

#include <models/plots/plots_model.hpp>

#include <QClipboard>
#include <QGuiApplication>

#include <random>

using namespace sample;
using oecs::Entity;

namespace {

void finishSampling(const PlotsModel& plots) {
    plots.inspector()->deliverFrame();
    QTRY_VERIFY_WITH_TIMEOUT(!plots.isBusy(), 60'000);
}

QString samplesOf(const PlotsModel& plots, int row) {
    finishSampling(plots);
    QStringList all;
    for (const auto& [tick, sample] : plots.series(row)->samples) {
        all << QString("%1=%2").arg(tick).arg(sample.value ? QString::number(*sample.value) : "none");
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
        QCOMPARE(samplesOf(plots, 1), "0=0 1=0 2=0 3=1 4=0");

        inspector.session()->go_to_tick(2);
        inspector.deliverFrame();
        QCOMPARE(plots.table({"value"}), "2; 0");
        edit(inspector, mover, "Position", "x", "-7");
        tick(inspector);
        QCOMPARE(samplesOf(plots, 0), "0=none 1=1 2=2 3=-6");
        QCOMPARE(samplesOf(plots, 1), "0=0 1=0 2=0 3=0");
        plots.copySamples();
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("\n0\t\t0\n1\t1\t0\n2\t2\t0\n3\t-6\t0"));
    }

    void theRangeFollowsTheMomentShownAtAnyDistance() {
        RecordedWorld past;
        past.run({"tick 12000"});
        Tested<PlotsModel> plots(&past.inspector);
        plots.setSpan(100);
        QVERIFY(plots.pinField("2:v1", "Position.x") && plots.pinCount("Position.x > 70"));
        QVERIFY((plots.range() == TickRange{11'900, 12'000}));
        past.run({"goto 80"});
        QVERIFY((plots.range() == TickRange{30, 130}));
        finishSampling(plots);
        for (quint64 tick = 30; tick <= 130; ++tick) {
            QCOMPARE(plots.series(0)->samples.at(tick).value.value_or(-1), static_cast<double>(tick));
            QCOMPARE(plots.series(1)->samples.at(tick).value.value_or(-1), tick > 70 ? 1.0 : 0.0);
        }
        plots.panTo(500);
        past.inspector.deliverFrame();
        QVERIFY((plots.range() == TickRange{500, 600}));
    }

    void samplesAreWhatTheWorldHeldAsEachTickEnded() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            std::mt19937 random(seed);
            RecordedWorld past;
            Tested<PlotsModel> plots(&past.inspector);
            QVERIFY(plots.pinField("2:v1", "Health.value") && plots.pinCount("Health.value > 4, !Frozen"));
            std::map<quint64, std::pair<double, double>> expected;
            for (int round = 0; round < 120; ++round) {
                oecs::Session& session = *past.inspector.session();
                if (round % 40 == 39) {
                    session.go_to_tick(past.world.tick() - random() % 10);
                }
                const Entity entity = random() % 2 == 0 ? past.ann : session.edit().create();
                oecs::Console{session}.run((entity == past.ann ? "set " : "add ") + std::to_string(entity.id()) +
                                           " Health value=" + std::to_string(random() % 10));
                session.tick();
                int healthy = 0;
                past.world.for_each<const Health>([&](const Health& health) { healthy += health.value > 4 ? 1 : 0; });
                expected[past.world.tick()] = {past.health(), healthy};
                plots.setActive(random() % 8 != 0);
                if (random() % 5 == 0) {
                    past.inspector.deliverFrame();
                    QCoreApplication::processEvents();
                }
            }
            plots.setActive(true);
            finishSampling(plots);
            for (quint64 tick = 1; tick <= past.world.tick(); ++tick) {
                const auto at = [&](int row) { return plots.series(row)->samples.at(tick).value.value_or(-1); };
                QVERIFY2(std::pair(at(0), at(1)) == expected[tick],
                         qPrintable(QString("%1, tick %2").arg(seed).arg(tick)));
            }
        }
    }
};

OECS_TEST_CLASS(PlotsModelTest);
#include "plots_model_test.moc"
