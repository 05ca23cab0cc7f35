#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

#include <QDir>
#include <QDirIterator>
#include <QTemporaryDir>

using namespace sample;

class GamePanelTest : public QObject {
    Q_OBJECT

    QTemporaryDir cache_;

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_CACHE_HOME", cache_.path().toUtf8()); }

    void everyGameAndSampleShowsItsViewAndPlays() {
        WindowDriver ui;
        const Document& document = *ui.inspector.document();
        QVERIFY(document.games().size() >= 2 && document.samples().size() >= 2);
        for (const QVariant& entry : document.games() + document.samples()) {
            QVERIFY(ui.inspector.document()->openNow({.source = entry.toMap()["source"].toString()}));
            ui.settle();
            QVERIFY(ui.find("gameView") ? ui.item("gameView").property("loaded").toBool() : !!ui.find("sceneMap"));
            ui.press("Shift+F10");
            ui.press("Ctrl+Shift+T");
            QVERIFY(!ui.find("notice"));
        }
    }

    void aViewIsScaledDownInATabSmallerThanItsLeastSize() {
        WindowDriver ui("blackjack");
        const QQuickItem& tab = ui.item("gameView");
        const QQuickItem& view = *tab.childItems().at(0);
        QCOMPARE(view.size(), tab.size());
        ui.view().resize(960, 500);
        ui.settle();
        QVERIFY(tab.height() < 290 && view.height() > 289.9 && view.width() > 439.9);
        QCOMPARE(view.mapRectToItem(&tab, view.boundingRect()).toRect(), tab.boundingRect().toRect());
    }

    void aViewsSwitchEditsTheWorld() {
        WindowDriver ui("tictactoe");
        ui.click("entity:singleton");
        ui.clickText("Autoplay");
        QCOMPARE(ui.text("field:Autoplay.enabled"), "true");
        QVERIFY(!ui.inspector.document()->undoText().isEmpty());
    }

    void aGamesViewLeavesNothingInTheUsersCache() {
        const auto cached = [this] {
            QStringList files;
            for (QDirIterator file(cache_.path(), {"*.qmlc"}, QDir::Files, QDirIterator::Subdirectories);
                 file.hasNext();) {
                files << file.next();
            }
            return files.size();
        };
        WindowDriver ui("tictactoe");
        const qsizetype before = cached();
        QVERIFY(ui.inspector.document()->openNow({.source = "tictactoe"}));
        QVERIFY(ui.item("gameView").property("loaded").toBool());
        QCOMPARE(cached(), before);
    }
};

OECS_TEST_CLASS(GamePanelTest);
#include "game_panel_test.moc"
