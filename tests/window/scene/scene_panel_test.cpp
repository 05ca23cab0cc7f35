#include "../fixtures.hpp"

#include <models/scene/scene_map.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QSignalSpy>

#include <cmath>

using namespace sample;

namespace {

SceneMap& mapIn(const WindowDriver& ui) {
    return static_cast<SceneMap&>(ui.item("sceneMap"));
}

/// Returns the point of the window that shows a place of the world.
QPoint pixelOfPlace(const WindowDriver& ui, QPointF place) {
    return mapIn(ui).mapToScene(mapIn(ui).camera().toPixel(place)).toPoint();
}

void dragOnMap(WindowDriver& ui, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
    QTest::mousePress(&ui.view(), Qt::LeftButton, keys, from);
    QTest::mouseMove(&ui.view(), (from + to) / 2);
    QTest::mouseMove(&ui.view(), to);
    QTest::mouseRelease(&ui.view(), Qt::LeftButton, keys, to);
    ui.settle();
}

/// The window on Ann at (0, 0), between two entities at (-10, -10) and (10, 10).
struct ThreeInARow : AnnAndBob {
    ThreeInARow() : AnnAndBob(Health{}, Position{0, 0}) {
        spawn(world, Health{1}, Position{-10, -10}, Frozen{});
        spawn(world, Health{2}, Position{10, 10});
        select({bob});
    }
};

} // namespace

class ScenePanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWorldWithNoViewOpensOnAMapOfWhatLooksLikeAPosition() {
        ThreeInARow ui;
        QCOMPARE(ui.item("sceneX").property("displayText"), "Position.x");
        QCOMPARE(ui.text("sceneCount"), "3 points");
        QTest::mouseMove(&ui.view(), pixelOfPlace(ui, {0, 0}) + QPoint(3, 0));
        ui.settle();
        QCOMPARE(ui.textsIn("sceneHover"), "Ann|Position.x  0\nPosition.y  0|");
        QTest::mouseClick(&ui.view(), Qt::LeftButton, {}, pixelOfPlace(ui, {0, 0}));
        QCOMPARE(ui.inspector.selection()->entity(), ui.ann);
        ui.click("sceneY");
        ui.clickText("Health.value");
        QCOMPARE(mapIn(ui).shownBounds().center(), QPointF(0, 5.5));
    }

    void itHasScalesAndCountsWhatItCannotDraw() {
        AnnAlone ui(Position{-200, 0}, Health{0});
        spawn(ui.world, Position{200, 0}, Health{3});
        spawn(ui.world, Position{std::nanf(""), 0}, Health{0});
        publish(ui.inspector);
        ui.click("sceneY");
        ui.clickText("Health.value");
        QCOMPARE(ui.text("sceneCount"), "2 points, 1 not finite");
        const QString scales = ui.item("sceneAxes").property("description").toString();
        QVERIFY2(scales.startsWith("Across -200, ") && scales.endsWith("200. Down 0, 1, 2, 3."), qPrintable(scales));
    }

    void aDragPansTheWheelZoomsAndFitBringsAllBack() {
        ThreeInARow ui;
        const QRectF fitted = mapIn(ui).shownBounds();
        const QPoint ann = pixelOfPlace(ui, {0, 0});
        dragOnMap(ui, ann + QPoint(30, 0), ann + QPoint(70, 20));
        const QPoint moved = ann + QPoint(40, 20);
        QCOMPARE(pixelOfPlace(ui, {0, 0}), moved);
        QCOMPARE(ui.inspector.selection()->entity(), ui.bob);

        QWheelEvent wheel(moved, ui.view().mapToGlobal(moved), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&ui.view(), &wheel);
        ui.settle();
        QCOMPARE(mapIn(ui).shownBounds().width(), fitted.width() / 1.25);
        QVERIFY((pixelOfPlace(ui, {0, 0}) - moved).manhattanLength() <= 2);
        ui.click("sceneFit");
        QCOMPARE(mapIn(ui).shownBounds(), fitted);

        ui.item("scenePointer").forceActiveFocus();
        ui.press("Right");
        QVERIFY(mapIn(ui).shownBounds().left() > fitted.left());
        ui.press("-");
        QCOMPARE(mapIn(ui).shownBounds().width(), fitted.width() * 1.5);
        ui.press("0");
        QCOMPARE(mapIn(ui).shownBounds(), fitted);
    }

    void aBoxSelectsWithShiftOrWithItsTool() {
        ThreeInARow ui;
        dragOnMap(ui, pixelOfPlace(ui, {2, 2}), pixelOfPlace(ui, {-10.5, -10.5}), Qt::ShiftModifier);
        QCOMPARE(ui.inspector.selection()->count(), 2);
        ui.click("sceneBox");
        dragOnMap(ui, pixelOfPlace(ui, {-2, -2}), pixelOfPlace(ui, {2, 2}));
        QVERIFY(ui.inspector.selection()->entities() == std::vector{ui.ann});
    }

    void aQueryColoursThePointsThatMatch() {
        ThreeInARow ui;
        ui.click("sceneColour");
        ui.clickText("By a query");
        ui.type("Frozen");
        QCOMPARE(ui.textsIn("sceneLegend"), "matches|others|");
        const QImage picture = ui.view().grabWindow();
        QVERIFY(picture.pixel(pixelOfPlace(ui, {-10, -10})) != picture.pixel(pixelOfPlace(ui, {10, 10})));
        QCOMPARE(picture.pixel(pixelOfPlace(ui, {0, 0})), picture.pixel(pixelOfPlace(ui, {10, 10})));
    }

    void itFollowsTheSelectionAndCopiesAPlace() {
        ThreeInARow ui;
        ui.select({ui.ann});
        ui.click("sceneFollow");
        ui.runLine("tick 5");
        QTRY_COMPARE(mapIn(ui).shownBounds().center(), QPointF(5, 0));
        QCOMPARE(mapIn(ui).trail().size(), 6);
        QTest::mouseClick(&ui.view(), Qt::RightButton, {}, pixelOfPlace(ui, {8, -4}));
        ui.settle();
        ui.clickText("Copy this place");
        const QStringList place = QGuiApplication::clipboard()->text().split(", ");
        QCOMPARE(QPointF(place.value(0).toDouble(), place.value(1).toDouble()).toPoint(), QPoint(8, -4));
    }

    void aGamesShapesAreHiddenByCategoryAndThatIsRemembered() {
        const QTemporaryDir folder;
        const QString settings = folder.filePath("settings.ini");
        QVariantList viewpoint;
        {
            WindowDriver ui("outpost", settings);
            ui.click("tab:Scene");
            ui.runLine("tick");
            QTRY_VERIFY(mapIn(ui).shapeCount() > 0);
            QCOMPARE(ui.item("sceneColour").property("displayText"), "Look.kind");
            ui.click("sceneLayers");
            ui.click("choice:shapes:ranges");
            ui.press("Escape");
            QCOMPARE(mapIn(ui).shapeCount(), 0);
            ui.item("scenePointer").forceActiveFocus();
            ui.press("+");
            viewpoint = mapIn(ui).viewpoint();
            QVERIFY(QSignalSpy(&mapIn(ui), &SceneMap::viewpointSettled).wait(patience));
        }
        WindowDriver ui("outpost", settings);
        ui.runLine("tick");
        QCOMPARE(mapIn(ui).property("switchedLayers").toStringList(), QStringList{"shapes:ranges"});
        QCOMPARE(mapIn(ui).viewpoint(), viewpoint);
    }
};

OECS_TEST_CLASS(ScenePanelTest);
#include "scene_panel_test.moc"
