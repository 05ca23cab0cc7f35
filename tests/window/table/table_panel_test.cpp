#include "../fixtures.hpp"
#include "../list_menu.hpp"

#include <models/shell/selection.hpp>

#include <QClipboard>
#include <QTemporaryDir>

#include <cmath>

using namespace sample;

class TablePanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTableSortsResizesSelectsAndExports() {
        WindowDriver ui("blackjack");
        ui.click("tab:Table");
        typeQuery(ui, "Card.suit == Hearts, InDeck");
        ui.click("heading:Card.rank");
        ui.click("heading:Card.rank");
        ui.click("table");
        ui.press("Home");
        QCOMPARE(ui.inspector.selection()->label(), "King of hearts");
        const double width = ui.item("heading:Entity").width();
        drag(ui, centreOf(ui.item("edge:Entity")), {-30, 0});
        QVERIFY(std::abs(ui.item("heading:Entity").width() - (width - 30)) <= 1);

        const QTemporaryDir folder;
        ui.click("exportTable");
        ui.chooseFile(folder.filePath("hearts"));
        QFile file(folder.filePath("hearts.csv"));
        QTRY_VERIFY(file.exists());
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(file.readLine(), "entity,Card.rank,Card.suit,InDeck.target,InDeck.position\r\n");
        QVERIFY(file.readLine().contains(",King,Hearts,"));
    }

    void theListAndTheTableShowThePast() {
        WindowDriver ui("blackjack");
        ui.runLine("tick");
        ui.runLine("add 8 Holds target=4");
        ui.runLine("tick");
        typeQuery(ui, "Holds.position == 0");
        ui.click("groupBy");
        ui.clickText("By Holds");
        ui.click("tab:Table");
        ui.click("heading:Entity");
        QVERIFY(ui.find("fold:Player hand") && ui.find("row:8:v1"));
        ui.runLine("goto 0");
        QVERIFY(!ui.find("fold:Player hand") && !ui.find("row:8:v1"));
        ui.runLine("goto 2");
        QVERIFY(ui.find("fold:Player hand") && ui.find("row:8:v1"));
    }

    void headingsOutliveAChangeInTheNumberOfColumns() {
        Crowd ui(3);
        ui.click("tab:Table");
        ui.fill("query", "Health");
        const QPointer<QQuickItem> third = &ui.item("heading:Health.value");
        ui.fill("query", "Health, Position");
        const QPointer<QQuickItem> fourth = &ui.item("heading:Position.x");
        ui.fill("query", "Health");
        QVERIFY(third && third->isVisible());
        QVERIFY(fourth && !fourth->isVisible());
    }

    void aTableThatIsScrolledSidewaysGoesBackWhenItsColumnsGo() {
        Crowd ui(3);
        spawn(ui.world, Bag{});
        publish(ui.inspector);
        ui.click("tab:Table");
        ui.click("row:2:v1");
        for (int step = 0; step < 16; ++step) {
            ui.press("Right");
        }
        QVERIFY(ui.find("heading:Bag.prices") && !ui.find("heading:Health.value"));
        QCOMPARE(ui.item("heading:Entity").x(), ui.item("heading:Id").width());
        spawn(open(ui.inspector), Health{});
        publish(ui.inspector);
        ui.view().grabWindow();
        ui.settle();
        QTRY_VERIFY(ui.find("heading:Health.value"));
    }

    void cellsAreEditedAndCopiedAndColumnsChosen() {
        Crowd ui(3);
        ui.click("tab:Table");
        QTest::mouseDClick(&ui.view(), Qt::LeftButton, {}, centreOf(ui.item("cell:3:v1:Health.value")));
        QCOMPARE(ui.text("cellEditor"), "1");
        ui.type("many");
        ui.press("Return");
        QVERIFY(ui.find("fieldError"));
        ui.fill("cellEditor", "42");
        ui.press("Return");
        QTRY_VERIFY(!ui.find("cellEditor"));
        QCOMPARE(ui.world.read<Health>(ui.world.find(3)).value, 42);
        ui.pressEach("Down Right Return 7 Return");
        QCOMPARE(ui.world.read<Position>(ui.world.find(4)).x, 7.0F);
        QTRY_VERIFY(!ui.find("cellEditor"));
        ui.press("Ctrl+Z");
        QCOMPARE(ui.world.read<Position>(ui.world.find(4)).x, 0.0F);

        ui.click("chooseColumns");
        ui.click("column:Position.x");
        ui.press("Escape");
        QVERIFY(!ui.find("heading:Position.x") && ui.find("heading:Position.y"));
        ui.click("row:3:v1");
        ui.press("Ctrl+C");
        QCOMPARE(QGuiApplication::clipboard()->text(), "3\tHealth 42\t42\t0");
        openMenuOn(ui, "cell:4:v1:Position.y");
        ui.clickText("Hide this column");
        openMenuOn(ui, "row:2:v1");
        ui.clickText("Copy all");
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "Id\tEntity\tHealth.value\n2\tHealth 0\t0\n3\tHealth 42\t42\n4\tHealth 2\t2");
    }

    void aRowsCellsEndWithIt() {
        Crowd ui(1);
        ui.click("tab:Table");
        const QPointer<QQuickItem> row = &ui.item("row:2:v1");
        const QPointer<QQuickItem> cell =
            WindowDriver::itemsWhere(row, [](QQuickItem* item) { return item->inherits("QQuickText"); }).value(0);
        QVERIFY(cell);
        ui.fill("query", "Frozen");
        for (int frame = 0; row && frame < 10; ++frame) {
            ui.view().grabWindow();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        QVERIFY(!row);
        QVERIFY(!cell);
    }
};

OECS_TEST_CLASS(TablePanelTest);
#include "table_panel_test.moc"
