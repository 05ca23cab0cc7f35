#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

#include <QDir>
#include <QDirIterator>
#include <QTemporaryDir>

#include <cmath>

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
            QCOMPARE(ui.item("gameView").property("error").toString(), "");
            ui.press("Shift+F10");
            ui.press("Ctrl+Shift+T");
            QVERIFY(!ui.find("notice"));
        }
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

    void aWorldWithNoViewIsDrawnByWhatLooksLikeAPosition() {
        AnnAndBob ui(Health{}, Position{0, 0});
        spawn(ui.world, Health{}, Position{-10, -10});
        spawn(ui.world, Health{}, Position{10, 10});
        ui.select({ui.bob});
        const QQuickItem& points = ui.item("defaultScatter");
        QCOMPARE(points.property("xField"), "Position.x");
        QCOMPARE(points.property("count"), 3);
        QTest::mouseClick(&ui.view(), Qt::LeftButton, {}, points.mapToScene(points.boundingRect().center()).toPoint());
        QCOMPARE(ui.inspector.selection()->entity(), ui.ann);
        ui.click("scatterY");
        ui.clickText("Health.value");
        QCOMPARE(points.property("yField"), "Health.value");
    }

    void theScatterHasScalesAndCountsWhatItCannotDraw() {
        WindowDriver ui;
        auto session = std::make_unique<oecs::Session>();
        for (const Position at : {Position{-200, 0}, Position{200, 0.5F}, Position{std::nanf(""), 0}}) {
            spawn(session->world(), at);
        }
        ui.inspector.setSession(std::move(session));
        ui.settle();
        QCOMPARE(ui.text("scatterCount"), "2 points, 1 not finite");
        QCOMPARE(ui.item("scatterAxes").property("description"),
                 "Across -200, -100, 0, 100, 200. Down 0, 0.1, 0.2, 0.3, 0.4, 0.5.");
    }
};

OECS_TEST_CLASS(GamePanelTest);
#include "game_panel_test.moc"
