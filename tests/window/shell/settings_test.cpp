#include "../fixtures.hpp"

#include <models/entities/search.hpp>
#include <models/shell/console.hpp>

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

class SettingsTest : public QObject {
    Q_OBJECT

    sample::Folder folder_;

private Q_SLOTS:
    void theFileThatVersionOneWroteOpensWhole() {
        const QString settings = folder_.filePath("inspector.ini");
        QVERIFY(QFile::copy(OECS_SOURCE_DIR "/tests/compatibility/fixtures/1.0/inspector.ini", settings));
        WindowDriver ui("blackjack", settings);

        QCOMPARE(ui.view().size(), QSize(1400, 800));
        QVERIFY(ui.view().color().lightness() > 200);
        QTRY_COMPARE(ui.item("entityList").width(), 310);
        QCOMPARE(ui.item("components").mapToScene({}).x(), 1400 - 379);
        const QQuickItem& area = ui.item("dockArea");
        QCOMPARE(ui.item("tab:Commands").mapToItem(&area, {}).y(), area.height() - 230);

        QCOMPARE(ui.inspector.session()->timeline().max_bytes(), size_t{96} << 20U);
        QCOMPARE(ui.view().findChild<Search*>()->saved(), (QStringList{R"(Name.text == "Dealer")", "Card, !InDeck"}));
        Console console;
        console.setInspector(&ui.inspector);
        QCOMPARE(console.earlier({}), R"(# a "note", with; marks)");
        QCOMPARE(console.earlier({}), "expect 52 Card");

        ui.press("Ctrl+W");
        ui.item("recent:König, 2.oecs");
        QCOMPARE(ui.inspector.document()->recent().size(), 2);
        QVERIFY(ui.find("recent:tictactoe.oecsrec"));
    }

    void whatVersionOnePointOneRememberedOfAGameComesBack() {
        const QString settings = folder_.filePath("remembered.ini");
        QVERIFY(QFile::copy(OECS_SOURCE_DIR "/tests/compatibility/fixtures/1.1/inspector.ini", settings));
        WindowDriver ui("blackjack", settings);

        QCOMPARE(ui.inspector.preferences()->fontSize(), 13);
        QVERIFY(ui.find("fold:Deck") && !ui.find("tab:Diff"));
        QCOMPARE(ui.text("watchValue:Card"), "52");
        ui.showPanel("Plots");
        QCOMPARE(ui.text("plotValue:Card, !InDeck"), "0");
        oecs::Session& session = *ui.inspector.session();
        QCOMPARE(session.breakpoints().all().size(), 1U);
        QVERIFY(session.breakpoints().all().front().condition.subject == "Chips.amount < 0");
        ui.runLine("PlaceBet amount=10");
        ui.runLine("tick 5");
        QTRY_COMPARE(session.history().bookmarks().size(), 1U);
        QVERIFY(session.history().bookmarks().front().note == "after the deal");

        ui.inspector.document()->openNow({.source = "tictactoe"});
        ui.item("tab:Diff");
        for (const QString& text : QStringList{"&View", "Layout", "No diff"}) {
            ui.clickText(text);
        }
        QVERIFY(!ui.find("tab:Diff"));
    }
};

OECS_TEST_CLASS(SettingsTest);
#include "settings_test.moc"
