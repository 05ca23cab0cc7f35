#include <support/window_driver.hpp>

#include <models/shell/selection.hpp>

#include <oecs/debug/session.hpp>

#include <QTemporaryDir>

namespace {

void find(WindowDriver& ui, const QString& text) {
    ui.press("Ctrl+F");
    ui.type(text);
}

QPoint centreOf(const QQuickItem& item) {
    return item.mapToScene({item.width() / 2, item.height() / 2}).toPoint();
}

void drag(WindowDriver& ui, QPoint from, QPoint by) {
    QTest::mousePress(&ui.view(), Qt::LeftButton, {}, from);
    QTest::mouseMove(&ui.view(), from + by);
    QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, from + by);
    ui.settle();
}

} // namespace

class FindingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theQueryBarCompletesAndKeepsItsResultsWhileTheTextIsWrong() {
        WindowDriver ui("blackjack");
        find(ui, "Car");
        ui.press("Tab");
        ui.type(".ra");
        ui.press("Tab");
        ui.type(" == Qu");
        ui.press("Tab");
        QCOMPARE(ui.text("query"), "Card.rank == Queen");
        QCOMPARE(ui.text("entityCount"), "4 of 56 entities");
        ui.type(", Card.suti > 1");
        QVERIFY(ui.text("queryError").contains("did you mean \"suit\""));
        QVERIFY(ui.find("queryFault"));
        QCOMPARE(ui.text("entityCount"), "4 of 56 entities");
        ui.press("Escape");
        QCOMPARE(ui.text("entityCount"), "56 entities");
        ui.type("queen of h");
        ui.press("Return");
        QCOMPARE(ui.inspector.selection()->label(), "Queen of hearts");
    }

    void aSavedQueryIsRememberedAndExplained() {
        const QTemporaryDir folder;
        {
            WindowDriver ui("blackjack", folder.filePath("settings.ini"));
            find(ui, "Card, !InDeck");
            ui.click("savedQueries");
            ui.clickText("Save this query");
        }
        WindowDriver ui("blackjack", folder.filePath("settings.ini"));
        ui.click("entity:8:v1");
        ui.click("tab:Matches");
        QVERIFY(ui.textsIn("matches").contains("close|!InDeck|has InDeck|"));
        ui.click("savedQueries");
        ui.clickText("Card, !InDeck");
        QCOMPARE(ui.text("entityCount"), "0 of 56 entities");
    }

    void theKeysWalkATreeAndSelectSeveral() {
        WindowDriver ui("blackjack");
        const Selection& selection = *ui.inspector.selection();
        ui.click("groupBy");
        ui.clickText("By InDeck");
        QVERIFY(!ui.find("entity:8:v1"));
        ui.click("fold:Deck");
        ui.click("entity:8:v1");
        ui.press("Shift+Down");
        QTest::mouseClick(&ui.view(), Qt::LeftButton, Qt::ControlModifier, centreOf(ui.item("entity:12:v1")));
        QCOMPARE(selection.count(), 3);
        ui.press("Left");
        QCOMPARE(selection.label(), "Deck");
        ui.press("Left");
        QVERIFY(!ui.find("entity:8:v1"));
        ui.press("Ctrl+A");
        QCOMPARE(selection.count(), 56);
        ui.press("Escape");
        QCOMPARE(selection.count(), 1);
        ui.click("groupBy");
        ui.clickText("By components");
        ui.click("group:Card, InDeck, Name");
        QVERIFY(ui.find("entity:8:v1"));
    }

    void theTableSortsResizesSelectsAndExports() {
        WindowDriver ui("blackjack");
        ui.click("tab:Table");
        find(ui, "Card.suit == Hearts, InDeck");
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
        ui.fill("fileName", folder.filePath("hearts"));
        ui.press("Return");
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
        find(ui, "Holds.position == 0");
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

    void theGraphPansZoomsAndLeadsToEntitiesAndChangesNothing() {
        WindowDriver ui("blackjack");
        const quint64 revision = ui.inspector.session()->revision();
        ui.click("tab:Graph");
        ui.click("entity:8:v1");
        const QPoint fitted = centreOf(ui.item("node:Deck"));
        drag(ui, ui.item("graph").mapToScene({20, 20}).toPoint(), {30, 40});
        QCOMPARE(centreOf(ui.item("node:Deck")), fitted + QPoint(30, 40));
        ui.click("fitGraph");
        ui.click("zoomIn");
        QVERIFY(centreOf(ui.item("node:Deck")).x() > fitted.x());
        ui.click("node:Deck");
        QCOMPARE(ui.inspector.selection()->label(), "Deck");
        ui.click("node:52 entities");
        QCOMPARE(ui.text("entityCount"), "52 of 56 entities");
        QVERIFY(ui.text("query").startsWith("InDeck -> "));
        QCOMPARE(ui.inspector.session()->revision(), revision);
    }
};

QTEST_MAIN(FindingTest)
#include "finding_test.moc"
