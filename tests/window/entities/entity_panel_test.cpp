#include "../fixtures.hpp"
#include "../list_menu.hpp"

#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QTemporaryDir>

using namespace sample;
using oecs::Entity;

class EntityPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void entitiesAreCreatedDuplicatedCopiedAndDestroyed() {
        AnnAndBob ui(Health{4});
        const auto current = [&] { return ui.inspector.selection()->entity(); };
        ui.press("Ctrl+C");
        for (const char* keys : {"Ctrl+D", "Ctrl+V"}) {
            const Entity before = current();
            ui.press(keys);
            QVERIFY(current() != before);
            QCOMPARE(ui.world.read<Health>(current()).value, 4);
        }
        ui.press("Ctrl+N");
        QVERIFY(ui.world.components(current()).empty());
        ui.press("Ctrl+Shift+V");
        QCOMPARE(ui.text("field:Health.value"), "4");

        ui.click("field:Health.value");
        ui.press("Del");
        ui.press("Esc");
        QCOMPARE(ui.world.size(), 5U);
        ui.press("Del");
        QCOMPARE(ui.world.size(), 4U);

        QGuiApplication::clipboard()->setText("{\"Helth\": {}}");
        ui.press("Ctrl+V");
        QVERIFY(ui.inspector.notices()->text().contains("Health"));
        QCOMPARE(ui.world.size(), 4U);
    }

    void theLastOfAHundredThousandEntitiesIsOneKeyAway() {
        AnnAlone ui;
        for (int i = 0; i < 100'000; ++i) {
            spawn(ui.world, Health{i});
        }
        publish(ui.inspector);
        QTRY_COMPARE(ui.text("entityCount"), "100,001 entities");
        ui.press("Ctrl+E");
        ui.press("End");
        QCOMPARE(ui.text("field:Health.value"), "99999");
        const QQuickItem& list = ui.item("entityList");
        QVERIFY(list.contains(ui.item("entity:100002:v1").mapToItem(&list, {5, 5})));
        QVERIFY(!ui.find("entity:2:v1"));

        open(ui.inspector);
        QVERIFY(ui.item("entity:singleton").isVisible());
    }

    void theQueryBarCompletesAndKeepsItsResultsWhileTheTextIsWrong() {
        WindowDriver ui("blackjack");
        typeQuery(ui, "Car");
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
            typeQuery(ui, "Card, !InDeck");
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

    void theListSaysWhyTheSelectionIsNotInIt() {
        Wood ui;
        const auto reason = [&](const QString& query) {
            ui.press("Ctrl+F");
            ui.press("Ctrl+A");
            ui.type(query + ' ');
            ui.press("Ctrl+E");
            return ui.find("mismatch") ? ui.text("mismatchReason") : QString();
        };
        QCOMPARE(reason("wolf"), "");
        QCOMPARE(reason("Position, (Frozen | Bag)"), "(Frozen | Bag): 0 of 2 hold");
        QCOMPARE(reason("Position, Health.value < 10"), "Health.value is 10");
        QCOMPARE(ui.text("explainMismatch"), "Bear does not match");
        ui.click("explainMismatch");
        QVERIFY(ui.textsIn("matches").contains("Health.value < 10|Health.value is 10|"));
        ui.press("F10");
        QVERIFY(!ui.find("mismatch"));
    }

    void escapeClearsTheQueryAndThenLeavesItForTheList() {
        Crowd ui(3);
        typeQuery(ui, "Health.value > 1");
        ui.press("Escape");
        QVERIFY(ui.text("query").isEmpty() && ui.item("query").hasActiveFocus());
        ui.press("Escape");
        QVERIFY(ui.item("entityList").hasActiveFocus());
    }

    void theListCopiesRowsThatAlsoPasteAsEntitiesAndHasAMenu() {
        Crowd ui(3);
        ui.click("entity:3:v1");
        ui.pressEach("Shift+Down Ctrl+C");
        QCOMPARE(QGuiApplication::clipboard()->text(), "3\tHealth 1\n4\tHealth 2");
        ui.press("Ctrl+V");
        QCOMPARE(ui.world.size(), 5U);
        openMenuOn(ui, "entity:2:v1");
        QCOMPARE(ui.inspector.selection()->entityText(), "2:v1");
        ui.clickText("Copy");
        QCOMPARE(QGuiApplication::clipboard()->text(), "2\tHealth 0");
    }

    void theGroupingComesBackWithItsGame() {
        WindowDriver ui("blackjack");
        ui.click("groupBy");
        ui.clickText("By InDeck");
        ui.inspector.document()->openNow({.source = "tictactoe"});
        QCOMPARE(ui.item("groupBy").property("currentText").toString(), "No grouping");
        ui.inspector.document()->openNow({.source = "blackjack"});
        ui.settle();
        QCOMPARE(ui.item("groupBy").property("currentText").toString(), "By InDeck");
        QVERIFY(ui.find("fold:Deck"));
    }
};

OECS_TEST_CLASS(EntityPanelTest);
#include "entity_panel_test.moc"
