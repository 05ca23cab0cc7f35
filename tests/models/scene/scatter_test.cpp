#include "../fixtures.hpp"

#include <models/scene/game_context.hpp>
#include <models/scene/scatter.hpp>
#include <models/scene/tile_map.hpp>

#include <QQuickWindow>

using namespace sample;

namespace tiles {
struct Slab {
    int stone = 0;
};
OECS_STRUCT(Slab, stone);
struct Floor {
    std::vector<Slab> slabs;
    std::string room;
};
OECS_COMPONENT(Floor, slabs, room);
} // namespace tiles

class ScatterTest : public QObject {
    Q_OBJECT

    /// Shows the item on black, at 100 by 100 pixels.
    static QImage pictureOf(QQuickItem& item) {
        QQuickWindow& window = *item.window();
        window.setColor(Qt::black);
        window.resize(100, 100);
        item.setSize({100, 100});
        window.show();
        return QTest::qWaitForWindowExposed(&window) ? window.grabWindow() : QImage();
    }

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
        Scatter scatter(window.contentItem());
        scatter.setGame(&game);
        scatter.setProperty("xField", "Position.x");
        scatter.setProperty("yField", "Position.y");
        scatter.setProperty("query", "!Frozen");
        scatter.setProperty("colourField", "Health.value");
        scatter.setProperty("colours", QVariantList{"red", "blue"});
        scatter.setProperty("bounds", QRectF(0, 0, 100, 100));

        const QImage picture = pictureOf(scatter);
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

    void aSymbolIsPickedAsTheColourIs() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        spawn(world, Position{25, 50}, Health{0});
        spawn(world, Position{75, 50}, Health{1});
        GameContext game(&inspector);
        QQuickWindow window;
        Scatter scatter(window.contentItem());
        scatter.setGame(&game);
        scatter.setProperty("xField", "Position.x");
        scatter.setProperty("yField", "Position.y");
        scatter.setProperty("colourField", "Health.value");
        scatter.setProperty("colours", QVariantList{"red", "blue"});
        scatter.setProperty("symbols", QStringList{"lens", "crop_square"});
        scatter.setProperty("pointSize", 48);
        scatter.setProperty("bounds", QRectF(0, 0, 100, 100));

        const QImage picture = pictureOf(scatter);
        QCOMPARE(picture.pixelColor(25, 50), QColor("red"));
        QCOMPARE(picture.pixelColor(8, 33), QColor("black"));
        QCOMPARE(picture.pixelColor(75, 50), QColor("black"));
        QCOMPARE(picture.pixelColor(61, 50), QColor("blue"));
    }

    void aTileMapDrawsASingletonsListRowByRowAndFollowsIt() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        world.set_singleton(tiles::Floor{{{0}, {1}, {2}, {1}}, "hall"});
        GameContext game(&inspector);
        QQuickWindow window;
        TileMap map(window.contentItem());
        map.setGame(&game);
        map.setProperty("field", "Floor.slabs");
        map.setProperty("colourField", "stone");
        map.setProperty("colours", QVariantList{"red", "blue", "white"});
        const auto corners = [&] {
            inspector.deliverFrame();
            const QImage picture = pictureOf(map);
            QStringList names;
            for (const QPoint corner : {QPoint{10, 10}, {90, 10}, {10, 90}, {90, 90}}) {
                names << picture.pixelColor(corner).name();
            }
            return names.join(' ');
        };
        QCOMPARE(corners(), "#ff0000 #0000ff #ffffff #0000ff");
        QCOMPARE(map.property("tiles").toSize(), QSize(2, 2));

        world.get_singleton<tiles::Floor>().slabs[3].stone = 0;
        map.setProperty("columns", 3);
        QCOMPARE(corners(), "#ff0000 #ffffff #ff0000 #000000");
        map.setProperty("bounds", QRectF(-1, 0, 2, 1));
        QCOMPARE(corners(), "#000000 #ff0000 #000000 #ff0000");

        map.setProperty("field", "Floor.room");
        QCOMPARE(corners(), "#000000 #000000 #000000 #000000");
        QCOMPARE(map.property("error").toString(), "Floor.room is not an array or a vector");
    }
};

OECS_TEST_CLASS(ScatterTest);
#include "scatter_test.moc"
