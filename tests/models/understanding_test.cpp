#include <support/sample_world.hpp>
#include <support/tested_model.hpp>

#include <models/logs/change_log_model.hpp>
#include <models/logs/report_logs.hpp>
#include <models/plots/plot_series.hpp>
#include <models/plots/plots_model.hpp>
#include <models/systems/observer_models.hpp>

#include <QTest>

#include <cmath>

using namespace sample;
using oecs::Entity;

namespace {

void tick(Inspector& inspector, int times = 1) {
    for (int done = 0; done < times; ++done) {
        inspector.session()->tick();
    }
    inspector.deliverFrame();
}

void edit(Inspector& inspector, Entity entity, const char* type, const char* field, const std::string& text) {
    inspector.session()->edit().set({entity}, inspector.session()->world().type_id(type), field, text);
    inspector.deliverFrame();
}

QString samplesOf(const PlotsModel& plots, int row) {
    QStringList all;
    for (const PlotSeries::Sample& sample : plots.series(row)->samples()) {
        all << QString("%1=%2").arg(sample.tick).arg(sample.value ? QString::number(*sample.value) : "none");
    }
    return all.join(' ');
}

} // namespace

class UnderstandingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachChangedFieldIsALineAndEachFilterKeepsItsOwn() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        spawn(world, oecs::Name{"Ann"}, Position{});
        const Entity bob = spawn(world, oecs::Name{"Bob"}, Position{5, 0}, Frozen{});
        publish(inspector);
        Tested<ChangeLogModel> log(&inspector);
        log.clear();
        tick(inspector);
        edit(inspector, bob, "Position", "", "{x: 1, y: 2}");
        const QStringList columns{"subject", "label", "detail", "flag"};
        const QString ann = "Position.x Ann 0 → 1 unmarked";
        const QString drifted = "Position.x Bob 5 → 6 unmarked";
        const QString edited = "Position.x Bob 6 → 1; Position.y Bob 0 → 2";
        QTRY_COMPARE(log.table(columns), ann + "; " + drifted + "; " + edited);

        const std::vector<std::tuple<const char*, QVariant, QString>> filters{
            {"kind", log.kinds().indexOf("Unmarked"), ann + "; " + drifted},
            {"writer", "inspector", edited},
            {"entity", "3:v1", drifted + "; " + edited},
            {"query", "!Frozen", ann},
            {"type", "Health", ""}};
        for (const auto& [name, value, expected] : filters) {
            const QVariant before = log.property(name);
            log.setProperty(name, value);
            QTRY_COMPARE(log.table(columns), expected);
            log.setProperty(name, before);
        }
    }

    void aBulkChangeIsOneLineThatOpensAndFormatsOnlyWhatIsRead() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.clone(spawn(world, Position{}), 99'999);
        world.get<Position>(world.find(100'001)).x = 50;
        publish(inspector);
        ChangeLogModel log;
        log.setInspector(&inspector);
        log.clear();
        tick(inspector, 10);
        QTRY_COMPARE(log.count(), 10);
        QCOMPARE(log.get(1, "label"), "100,000 entities");
        log.toggle(1);
        QCOMPARE(log.count(), 100'010);
        QCOMPARE(log.get(100'001, "detail"), "x: 51 → 52");
        QCOMPARE(log.get(100'002, "tick"), "3");
        QVERIFY(log.rowsFormatted() < 20);
        log.toggle(500);
        QCOMPARE(log.count(), 10);

        log.setProperty("query", "Position.x > 50");
        QTRY_COMPARE(log.count(), 10);
        QCOMPARE(log.get(0, "detail"), "50 → 51");
    }

    void theLogIsBoundedAndAHiddenOneFormatsNothing() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.clone(spawn(world, Position{}), 9);
        const Entity bag = spawn(world, Bag{});
        publish(inspector);
        ChangeLogModel log;
        log.setInspector(&inspector);
        log.clear();
        log.setActive(false);
        tick(inspector, 10'100);
        edit(inspector, bag, "Bag", "note", QByteArray(10'000'000, 'x').toStdString());
        QCOMPARE(log.rowsFormatted(), 0);
        log.setActive(true);
        QTRY_COMPARE_WITH_TIMEOUT(log.get(log.count() - 1, "subject"), "Bag.note", 60'000);
        QCOMPARE(log.count(), 100'000);
        QCOMPARE(log.dropped(), 1001.0);
        QVERIFY(log.get(log.count() - 1, "detail").toString().size() < 200);
    }

    void theFutureIsDimmedAndABranchReplacesIt() {
        Inspector inspector;
        const Entity mover = spawn(open(inspector), Position{});
        publish(inspector);
        Tested<ChangeLogModel> log(&inspector);
        log.clear();
        tick(inspector, 3);
        QTRY_COMPARE(log.count(), 3);
        log.visit(0);
        inspector.deliverFrame();
        QCOMPARE(log.table({"tick", "future"}), "1 false; 2 true; 3 true");
        edit(inspector, mover, "Position", "x", "9");
        QTRY_COMPARE(log.table({"detail", "future"}), "0 → 1 false; 1 → 9 false");
        QCOMPARE(log.dropped(), 0.0);
    }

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

    void aForgottenMarkNamesTheSystemAndField() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const oecs::Subscription watch =
            world.observe_component<Position>().named("minimap").subscribe([](const oecs::Change&) {});
        const Entity ann = spawn(world, oecs::Name{"Ann"}, Position{});
        publish(inspector);
        const Tested<ProblemLogModel> problems(&inspector);
        const Tested<SubscriptionsModel> subscriptions(&inspector);
        const Tested<PendingChangesModel> pending(&inspector);
        tick(inspector, 2);
        QCOMPARE(problems.table({"tick", "kind", "source", "label"}), "1 unmarked drift Ann");
        QVERIFY(problems.get(0, "message").toString().contains("Position.x"));
        QCOMPARE(problems.total(), 1);

        world.mark_modified<Position>(ann);
        inspector.deliverFrame();
        QCOMPARE(pending.table({"sign", "subject", "label"}), "~ Position Ann");
        QCOMPARE(subscriptions.table({"name", "deliveries"}), "minimap 1");
        publish(inspector);
        QCOMPARE(pending.count(), 0);
        QCOMPARE(subscriptions.table({"name", "deliveries"}), "minimap 2");
    }
};

QTEST_MAIN(UnderstandingTest)
#include "understanding_test.moc"
