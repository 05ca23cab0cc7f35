#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

using namespace sample;

class CommandsPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aPendingCommandIsRemovedAndAPastOneSentAgain() {
        AnnAndBob ui(Health{10});
        const auto serial = QString::number(ui.inspector.session()->send(oecs::ValueView::of(Hurt{ui.ann, 3})));
        ui.click("tab:Commands");
        ui.click("removeCommand:" + serial);
        QCOMPARE(ui.world.commands().size(), 0U);
        ui.click("recallCommand:" + serial);
        QCOMPARE(ui.text("field:Hurt.amount"), "3");
        ui.set("Hurt.amount", "4");
        ui.click("enqueue");
        ui.press("F8");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 6);
    }

    void theFormSendsWhatItShowsOrNothing() {
        AnnAlone ui(Health{10});
        ui.click("tab:Commands");
        ui.fill("field:Hurt.who", "2");
        ui.fill("field:Hurt.amount", "lots");
        ui.click("enqueue");
        QVERIFY(ui.text("fieldError").contains("lots"));
        QCOMPARE(ui.world.commands().size(), 0U);

        ui.fill("field:Hurt.amount", "4");
        ui.click("enqueue");
        ui.click("drain");
        QCOMPARE(ui.text("field:Health.value"), "6");
    }

    void anIllegalCommandIsShownWithItsReason() {
        WindowDriver ui("blackjack");
        ui.runLine("Hit");
        ui.press("F8");
        QVERIFY(ui.text("noticeText").contains("Hit"));
        ui.click("tab:Commands");
        QVERIFY(ui.textsIn("commandLog").contains("failed"));
    }

    void aCommandIsChangedFromTheCommandsPanel() {
        GameWindow w("blackjack");
        w.run({"PlaceBet amount=10", "tick 2"});
        w.click("entity:3:v1");
        w.click("tab:Commands");
        w.click("replayCommand:0");
        w.fill("amendedLine", "PlaceBet amount=x");
        w.press("Return");
        QVERIFY(!w.text("amendError").isEmpty());
        w.fill("amendedLine", "PlaceBet amount=70");
        w.press("Return");
        QCOMPARE(w.where(), "PAUSED 2");
        QCOMPARE(w.text("field:Chips.amount"), "930");
    }

    void commandsAndDiffTellWhatRanInPlaceOfAChangedOrSkippedBet() {
        GameWindow w("blackjack");
        const auto replayTheBet = [&] {
            w.click("tab:Commands");
            w.click(*WindowDriver::itemsWhere(&w.item("commandLog"), [](QQuickItem* item) {
                         return item->objectName().startsWith("replayCommand:") && item->isEnabled();
                     }).value(0, &w.item("commandLog")));
        };
        const auto bets = [&] {
            w.click("tab:Commands");
            return w.textsIn("commandLog").split('|').filter("PlaceBet").join("; ");
        };
        const auto inputsBeside = [&](const QString& branch) {
            w.press("Ctrl+B");
            w.click("compareBranch:" + branch);
            (void)QTest::qWaitFor([&] { return !w.find("cancelJob"); }, patience);
            w.settle();
            return w.textsIn("divergence").split('|').filter("The inputs").join("; ");
        };
        w.run({"PlaceBet amount=10", "tick 2"});
        replayTheBet();
        w.fill("amendedLine", "PlaceBet amount=70");
        w.press("Return");
        QCOMPARE(bets(), "PlaceBet amount=70");
        QCOMPARE(inputsBeside("1"), "The inputs differed: after tick 0, A had PlaceBet {\"amount\": 10} "
                                    "and B had PlaceBet {\"amount\": 70}");

        replayTheBet();
        w.click("skipCommand");
        QCOMPARE(bets(), "SkippedCommand command=\"PlaceBet {amount: 70}\"");
        QCOMPARE(inputsBeside("2"), "The inputs differed: after tick 0, A had PlaceBet {\"amount\": 70} "
                                    "and B had SkippedCommand {\"command\": \"PlaceBet {amount: 70}\"}");

        w.press("Ctrl+B");
        w.click("switchBranch:1");
        QCOMPARE(bets(), "PlaceBet amount=10");
    }

    void eventsAndCommandsLeadToTheirEntityAndTheirMoment() {
        Wood ui;
        ui.run("tick 3");
        for (const QString tab : {"Events", "Commands"}) {
            ui.inspector.selection()->select("");
            ui.press("Ctrl+End");
            ui.click("tab:" + tab);
            QCOMPARE(ui.text("named:2:v1"), "Bear");
            ui.click("named:2:v1");
            ui.click("tick:2");
            QCOMPARE(ui.where(), "PAST in tick 2");
            QCOMPARE(ui.text("field:Health.value"), tab == "Events" ? "9" : "8");
        }
    }
};

OECS_TEST_CLASS(CommandsPanelTest);
#include "commands_panel_test.moc"
