#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

using namespace sample;

class GraphPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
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

OECS_TEST_CLASS(GraphPanelTest);
#include "graph_panel_test.moc"
