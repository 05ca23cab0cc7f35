#include "../fixtures.hpp"

#include <models/scene/game_context.hpp>
#include <models/scene/scatter.hpp>

#include <QQuickWindow>

using namespace sample;

class ScatterTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aScatterDrawsEachMatchInItsColourAndPicksTheNearest() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        spawn(world, Position{10, 20}, Health{0});
        spawn(world, Position{70, 50}, Health{1});
        spawn(world, Position{40, 40}, Health{1}, Frozen{});
        spawn(world, Position{std::numeric_limits<float>::quiet_NaN(), 1e30F}, Health{1});
        GameContext game(&inspector);
        QQuickWindow window;
        window.setColor(Qt::black);
        window.resize(100, 100);
        Scatter scatter(window.contentItem());
        scatter.setSize({100, 100});
        scatter.setGame(&game);
        scatter.setProperty("xField", "Position.x");
        scatter.setProperty("yField", "Position.y");
        scatter.setProperty("query", "!Frozen");
        scatter.setProperty("colourField", "Health.value");
        scatter.setProperty("colours", QVariantList{"red", "blue"});
        scatter.setProperty("bounds", QRectF(0, 0, 100, 100));
        window.show();
        QVERIFY(QTest::qWaitForWindowExposed(&window));

        const QImage picture = window.grabWindow();
        QCOMPARE(scatter.count(), 2);
        QCOMPARE(picture.pixelColor(10, 20), QColor("red"));
        QCOMPARE(picture.pixelColor(70, 50), QColor("blue"));
        QCOMPARE(picture.pixelColor(40, 40), QColor("black"));
        QCOMPARE(scatter.entityAt(40, 40), "");
        QTest::mouseClick(&window, Qt::LeftButton, {}, {73, 52});
        QCOMPARE(game.selected(), "3:v1");

        scatter.setProperty("xField", "Position.z");
        window.grabWindow();
        QVERIFY(scatter.error().contains("\"z\""));
        QCOMPARE(scatter.count(), 0);
    }
};

OECS_TEST_CLASS(ScatterTest);
#include "scatter_test.moc"
