#include "../fixtures.hpp"

using namespace sample;

class ConsoleBarTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theConsoleCompletesRecallsAndKeepsAWrongLine() {
        AnnAlone ui(Health{10});
        ui.press("Ctrl+L");
        ui.type("set 2 Hea");
        QVERIFY(ui.textsIn("completions").contains("Health"));
        ui.press("Tab");
        QVERIFY(ui.text("console").startsWith("set 2 Health"));

        ui.runLine("set 2 Health.valu=4");
        QVERIFY(ui.text("consoleReply").contains("\"value\""));
        QCOMPARE(ui.text("console"), "set 2 Health.valu=4");
        ui.runLine("set 2 Health.value=4");
        QCOMPARE(ui.text("field:Health.value"), "4");
        QCOMPARE(ui.text("console"), "");
        QCOMPARE(ui.text("state"), "PAUSED");

        ui.press("Up");
        ui.press("Up");
        QCOMPARE(ui.text("console"), "set 2 Health.valu=4");
        ui.press("Down");
        QCOMPARE(ui.text("console"), "set 2 Health.value=4");
    }

    void theConsoleStopsSayingThatACommandWaitsOnceItHasRun() {
        GameWindow w("blackjack");
        const auto waits = [&] {
            return WindowDriver::itemsWhere(w.view().contentItem(),
                                            [](QQuickItem* item) {
                                                return item->property("text").toString().endsWith(
                                                    "waits for the next tick, or F8");
                                            })
                .size();
        };
        w.runLine("PlaceBet amount=10");
        QVERIFY(waits() > 0);
        w.press("F10");
        QCOMPARE(waits(), 0);
    }
};

OECS_TEST_CLASS(ConsoleBarTest);
#include "console_bar_test.moc"
