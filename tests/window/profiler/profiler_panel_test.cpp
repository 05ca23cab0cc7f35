#include "../fixtures.hpp"

#include <models/profiler/profile_chart.hpp>

using namespace sample;

class ProfilerPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The planted bug makes every 300th tick slow. Its place in the graph is clicked, whatever else a busy machine
    // slows.
    void outpostsSlowSystemIsFoundByItsSpike() {
        GameWindow w("outpost", 1);
        w.run({"set singleton Bugs.slow_system=true"});
        for (int tick = 0; tick < 320; ++tick) {
            w.inspector.session()->tick(0.016F);
        }
        w.click("tab:Profiler");
        QTRY_VERIFY(w.textsIn("profile").contains("|320|"));
        ProfileChart& graph = *qobject_cast<ProfileChart*>(&w.item("tickGraph"));
        graph.zoom(graph.width() * 300 / 320, 10);
        int x = 0;
        while (x < graph.width() && !graph.describe(x, 0).startsWith("tick 300:")) {
            ++x;
        }
        QTest::mouseClick(&w.view(), Qt::LeftButton, {}, graph.mapToScene({x + 3.0, graph.height() / 2}).toPoint());
        w.settle();
        QCOMPARE(w.where(), "PAST 300");
        QVERIFY2(w.text("profiledTick").startsWith("tick 300: ") && w.text("profiledTick").contains("most in survey"),
                 qPrintable(w.text("profiledTick")));
        w.click("profilerZoomOut");
        w.picture("profiler");

        const QQuickItem& lanes = w.item("tickLanes");
        const auto positionAfterClickAt = [&](double share) {
            QTest::mouseClick(&w.view(), Qt::LeftButton, {}, lanes.mapToScene({lanes.width() * share, 4}).toPoint());
            w.settle();
            return w.inspector.travel()->position();
        };
        QStringList reached;
        for (const double share : {0.5, 0.6, 0.7, 0.8, 0.9}) {
            reached << positionAfterClickAt(share);
        }
        QVERIFY2(reached.contains("tick 300, after survey"), qPrintable(reached.join("; ")));
        w.press("Ctrl+End");
        w.click("worst:survey");
        QCOMPARE(w.where(), "PAST 300");
    }

    void theChartsKeepTheirHeightInASmallWindow() {
        GameWindow w("blackjack");
        w.view().resize(940, 500);
        w.press("F10");
        w.showPanel("Profiler");
        QVERIFY(w.item("tickGraph").height() >= 36 && w.item("tickLanes").height() >= 36);
    }

    void anEmptyProfilerSaysWhatWouldFillIt() {
        GameWindow w("blackjack");
        w.click("tab:Profiler");
        QVERIFY(w.textsIn("profilerState").contains("No ticks yet"));
        w.press("F10");
        QVERIFY(w.text("profiledTick").startsWith("tick 1: "));
    }
};

OECS_TEST_CLASS(ProfilerPanelTest);
#include "profiler_panel_test.moc"
