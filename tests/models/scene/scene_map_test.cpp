#include "../fixtures.hpp"

#include <models/scene/scene_map.hpp>

#include <QQuickWindow>

using namespace sample;

namespace {

/// A map of 200 by 200 pixels on black. Its series of colours starts with blue, red, green and yellow.
struct ShownMap {
    ShownMap() {
        fields.setInspector(&inspector);
        map.setFields(&fields);
        map.setProperty("colours", QVariantMap{{"series", QVariantList{"blue", "red", "lime", "yellow", "cyan"}},
                                               {"muted", "gray"},
                                               {"text", "white"},
                                               {"ground", "black"}});
        window.setColor(Qt::black);
        window.resize(200, 200);
        map.setSize({200, 200});
        window.show();
    }

    /// Shows the world from 0 to 200 along both axes.
    void lookStraight() { map.setViewpoint({100, 100, 1, 1}); }
    QImage picture() {
        publish(inspector);
        return drawn();
    }
    QImage drawn() {
        inspector.deliverFrame();
        QImage image = window.grabWindow();
        while (map.isDrawing()) {
            map.polish();
            image = window.grabWindow();
        }
        return image;
    }
    QString colours(std::initializer_list<QPoint> pixels) {
        const QImage image = picture();
        QStringList names;
        for (const QPoint pixel : pixels) {
            names << image.pixelColor(pixel).name();
        }
        return names.join(' ');
    }
    QString legend() const {
        QStringList texts;
        for (const QVariant& entry : map.property("legend").toList()) {
            texts << entry.toMap()["text"].toString();
        }
        return texts.join(", ");
    }
    QString trail() {
        drawn();
        QStringList places;
        for (const QPointF place : map.trail()) {
            places << QString::number(place.x());
        }
        return places.join(' ');
    }

    Inspector inspector;
    oecs::World& world = open(inspector);
    SceneFields fields;
    QQuickWindow window;
    SceneMap map{window.contentItem()};
};

} // namespace

class SceneMapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theMapGrowsToHoldAFarPointAndShrinksWhenThatIsUndone() {
        ShownMap scene;
        const oecs::Entity stray = spawn(scene.world, Position{0, 0});
        spawn(scene.world, Position{90, 45});
        scene.picture();
        const QRectF snug(-5, -27.5, 100, 100);
        QCOMPARE(scene.map.shownBounds(), snug);
        edit(scene.inspector, stray, "Position", "x", "5000");
        scene.drawn();
        QVERIFY(scene.map.shownBounds().contains(5000, 0));
        scene.inspector.session()->edit().undo();
        scene.drawn();
        QCOMPARE(scene.map.shownBounds(), snug);
    }

    void aCameraThatWasMovedStaysUntilItIsFitted() {
        ShownMap scene;
        const oecs::Entity stray = spawn(scene.world, Position{0, 0});
        spawn(scene.world, Position{90, 90});
        scene.picture();
        scene.map.zoom(2, {10, 10});
        scene.map.pan({40, 0});
        edit(scene.inspector, stray, "Position", "x", "-90");
        scene.drawn();
        QCOMPARE(scene.map.shownBounds(), QRectF(-12.5, -2.5, 50, 50));
        scene.map.fit();
        scene.drawn();
        QCOMPARE(scene.map.shownBounds(), QRectF(-100, -55, 200, 200));
    }

    void fieldsOfDifferentValuesEachFillTheirAxis() {
        ShownMap scene;
        spawn(scene.world, Position{0, 0}, Health{0});
        spawn(scene.world, Position{90, 0}, Health{9000});
        scene.fields.setProperty("wantedY", "Health.value");
        scene.picture();
        QCOMPARE(scene.map.shownBounds(), QRectF(-5, -500, 100, 10'000));
        scene.map.switchLayer("y up");
        scene.drawn();
        QCOMPARE(scene.map.shownBounds(), QRectF(-5, 9500, 100, -10'000));
    }

    void extremePlacesAndZoomsLeaveAUsableCamera() {
        ShownMap scene;
        for (const float x : {-3e38F, 3e38F, std::nanf(""), std::numeric_limits<float>::infinity()}) {
            spawn(scene.world, Position{x, 1});
        }
        QCOMPARE(scene.colours({{10, 100}, {190, 100}}), "#0000ff #0000ff");
        QCOMPARE(scene.map.count(), 2);
        QCOMPARE(scene.map.notFinite(), 2);
        for (const double factor : {1e-30, 1e30}) {
            for (int turn = 0; turn < 30; ++turn) {
                scene.map.zoom(factor, {30, 40});
            }
            scene.drawn();
            QVERIFY(std::isfinite(scene.map.camera().x.centre) && std::isnormal(scene.map.camera().x.scale));
        }
        scene.map.setViewpoint({"nonsense", 0, 0});
        QCOMPARE(scene.colours({{10, 100}, {190, 100}}), "#0000ff #0000ff");
    }

    void pointsAreColouredByAnEnumANumberOrAQuery() {
        ShownMap scene;
        Bag angry;
        angry.mood = Mood::Angry;
        spawn(scene.world, Position{20, 20}, angry, Health{0});
        spawn(scene.world, Position{60, 20}, Bag{}, Health{30}, Frozen{});
        spawn(scene.world, Position{100, 20});
        spawn(scene.world, Position{140, 20}, oecs::Prefab{});
        scene.lookStraight();
        const auto shown = [&] {
            const QString colours = scene.colours({{20, 20}, {60, 20}, {100, 20}, {140, 20}});
            return colours + " | " + scene.legend();
        };
        QCOMPARE(shown(), "#ff0000 #0000ff #808080 #000000 | Calm, Angry, no value");
        scene.fields.setProperty("wantedColour", "Health.value");
        QCOMPARE(shown(), "#0000ff #ffff00 #808080 #000000 | 0, 10, 20, 30, no value");
        scene.map.setProperty("query", "Frozen");
        QCOMPARE(shown(), "#808080 #0000ff #808080 #000000 | matches, others");
        scene.map.setProperty("query", "Health.hp > 3");
        QCOMPARE(shown(), "#0000ff #0000ff #0000ff #000000 | ");
        QVERIFY(scene.map.note().contains("\"hp\""));
    }

    void aWorldDrawnInSlicesHasExactlyThePixelsOfItsPoints() {
        ShownMap scene;
        oecs::Random random{7};
        std::vector<oecs::Entity> all;
        for (int made = 0; made < 80'000; ++made) {
            // Thin stretches make pages whose rows are not side by side.
            const auto at = [&] { return static_cast<float>(random.below(400)) - 99.5F; };
            const bool thin = made / 5000 % 3 == 1;
            all.push_back(!thin || made % 50 == 0 ? spawn(scene.world, Position{at(), at()}) : scene.world.create());
        }
        publish(scene.inspector);
        QImage expected(200, 200, QImage::Format_RGB32);
        expected.fill(Qt::black);
        int count = 0;
        for (auto [entity, at] : scene.world.select<const Position>()) {
            ++count;
            if (at.x >= 0 && at.x < 200 && at.y >= 0 && at.y < 200) {
                expected.setPixelColor(static_cast<int>(at.x), static_cast<int>(at.y), Qt::blue);
            }
        }
        scene.lookStraight();
        QCOMPARE(scene.picture().convertToFormat(QImage::Format_RGB32), expected);
        QCOMPARE(scene.map.count(), count);
    }

    void aClickPicksTheNearestPointAndABoxAllWithinIt() {
        ShownMap scene;
        const oecs::Entity a = spawn(scene.world, Position{20, 20}, oecs::Name{"Ann"});
        const oecs::Entity b = spawn(scene.world, Position{26, 20});
        const oecs::Entity c = spawn(scene.world, Position{150, 150});
        const Selection& selection = *scene.inspector.selection();
        scene.lookStraight();
        scene.map.pointAt({21, 22});
        scene.picture();
        QCOMPARE(scene.map.property("hovered").toMap(),
                 QVariantMap({{"label", "Ann"}, {"values", "Position.x  20\nPosition.y  20"}, {"x", 20}, {"y", 20}}));
        scene.map.selectAt({24, 20}, false);
        scene.map.selectAt({80, 80}, false);
        QVERIFY(selection.entities() == std::vector{b});
        scene.map.selectAt({150, 150}, true);
        QVERIFY(selection.entities() == std::vector({b, c}));
        scene.map.selectWithin({30, 30, -30, -30}, false);
        QVERIFY(selection.entities() == std::vector({a, b}));
        QCOMPARE(scene.colours({{20, 20}, {26, 20}, {150, 150}}), "#ffffff #ffffff #0000ff");
        scene.map.selectWithin({100, 100, 99, 99}, true);
        QCOMPARE(selection.count(), 3);
    }

    void theCameraFollowsTheSelectionUntilItIsPanned() {
        ShownMap scene;
        scene.inspector.selection()->setEntity(spawn(scene.world, Position{500, 7}));
        scene.lookStraight();
        scene.map.setProperty("following", true);
        tick(scene.inspector, 3);
        scene.drawn();
        QCOMPARE(scene.map.shownBounds().center(), QPointF(503, 7));
        scene.map.pan({10, 0});
        tick(scene.inspector);
        scene.drawn();
        QCOMPARE(scene.map.shownBounds().center(), QPointF(493, 7));
    }

    void theTrailLeadsBackFromTheMomentShownInAnyBranch() {
        ShownMap scene;
        const oecs::Entity walker = spawn(scene.world, Position{10, 0});
        scene.inspector.selection()->setEntity(walker);
        oecs::Session& session = *scene.inspector.session();
        tick(scene.inspector, 4);
        QCOMPARE(scene.trail(), "14 13 12 11 10");
        session.go_to_tick(2);
        QCOMPARE(scene.trail(), "12 11 10");
        edit(scene.inspector, walker, "Position", "x", "50");
        tick(scene.inspector);
        QCOMPARE(scene.trail(), "51 50 12 11 10");
        scene.map.switchLayer("trail");
        QCOMPARE(scene.trail(), "");
    }

    void theTrailIsTheLastTicksWhereverTheMomentJumps() {
        ShownMap scene;
        const oecs::Entity walker = spawn(scene.world, Position{});
        scene.inspector.selection()->setEntity(walker);
        oecs::Session& session = *scene.inspector.session();
        tick(scene.inspector, 2000);
        oecs::Random random{3};
        std::uint64_t shown = 2000;
        for (int jump = 0; jump < 60; ++jump) {
            shown = jump % 5 == 0 ? random.below(2001)
                                  : std::clamp<std::uint64_t>(shown + random.below(400), 200, 2200) - 200;
            session.go_to_tick(shown);
            // Tick 0 is the world as it was first recorded, before the entity was made.
            QCOMPARE(scene.world.is_alive(walker), shown > 0);
            QStringList expected;
            for (std::uint64_t back = 0; shown > 0 && back <= std::min(shown, SceneTrail::ticks); ++back) {
                expected << QString::number(shown - back);
            }
            QCOMPARE(scene.trail(), expected.join(' '));
        }
    }

    void theSelectionsLinksAreArrowsAndSoAreAllOfAKindThatIsSwitchedOn() {
        ShownMap scene;
        const oecs::Entity a = spawn(scene.world, Position{20, 50.5F});
        const oecs::Entity b = spawn(scene.world, Position{100, 50.5F}, Follows{.target = a});
        spawn(scene.world, Position{100.5F, 150}, Follows{.target = b});
        spawn(scene.world, Follows{.target = a});
        scene.lookStraight();
        const auto arrows = [&] {
            scene.picture();
            return scene.map.arrowCount();
        };
        QCOMPARE(arrows(), 0);
        scene.inspector.selection()->setEntity(a);
        QCOMPARE(arrows(), 1);
        QCOMPARE(scene.colours({{60, 50}}), "#00ffff");
        scene.inspector.selection()->setEntities({a, b});
        QCOMPARE(arrows(), 2);
        scene.map.switchLayer("selected links");
        QCOMPARE(arrows(), 0);
        scene.map.switchLayer("links:Follows");
        QCOMPARE(arrows(), 2);

        for (size_t more = 0; more < SceneLinks::mostArrows; ++more) {
            spawn(scene.world, Position{1, 1}, Follows{.target = a});
        }
        QCOMPARE(arrows(), 2000);
        QCOMPARE(scene.map.note(), "Too many links to draw them all.");
    }

    void anEntityInAFieldIsAnArrowToo() {
        ShownMap scene;
        const oecs::Entity owner = spawn(scene.world, Position{20, 50.5F});
        Bag bag;
        bag.owner = owner;
        const oecs::Entity carried = spawn(scene.world, Position{100, 50.5F}, bag);
        spawn(scene.world, Position{150, 150}, bag);
        spawn(scene.world, Position{10, 10}, Bag{});
        scene.lookStraight();
        scene.inspector.selection()->setEntity(carried);
        QCOMPARE(scene.colours({{60, 50}}), "#00ffff");
        QCOMPARE(scene.map.arrowCount(), 1);
        scene.map.switchLayer("links:Bag.owner");
        scene.picture();
        QCOMPARE(scene.map.arrowCount(), 2);
    }

    void shapesAreThoseOfTheMomentShownByCategory() {
        ShownMap scene;
        const oecs::Entity hero = spawn(scene.world, Position{}, Health{});
        oecs::Session& session = *scene.inspector.session();
        session.systems().add("sketch", [hero](oecs::Tick tick) {
            const double y = 20.5 * static_cast<double>(2 * tick.number - 1);
            oecs::Pen{"ground"}.line({-1e30, y}, {1e30, y});
            oecs::Pen{"ground"}.line({50.5, -1e9}, {50.5, 1e9});
            oecs::Pen{"zone", hero, 0xFF00FF}.box({100.5, 100.5}, {150.5, 150.5});
            oecs::Pen{"zone"}.circle({std::nan(""), 0}, 5);
            oecs::Pen{"zone"}.circle({-500, 0}, 5);
        });
        scene.lookStraight();
        tick(scene.inspector, 2);
        const auto shown = [&] {
            const QImage image = scene.drawn();
            return QString("%1 %2 %3")
                .arg(scene.map.shapeCount())
                .arg(image.pixelColor(50, 180).name(), image.pixelColor(120, 100).name());
        };
        QCOMPARE(shown(), "3 #ff0000 #ff00ff");
        scene.map.switchLayer("shapes:ground");
        QCOMPARE(shown(), "1 #000000 #ff00ff");
        scene.map.switchLayer("shapes:ground");
        scene.map.switchLayer("selected shapes");
        QCOMPARE(shown(), "0 #000000 #000000");
        scene.map.switchLayer("selected shapes");
        session.go_to_tick(0);
        QCOMPARE(shown(), "0 #000000 #000000");
        session.go_to_tick(1);
        QCOMPARE(shown(), "3 #ff0000 #ff00ff");
        scene.fields.setProperty("wantedY", "Health.value");
        QCOMPARE(shown(), "0 #000000 #000000");
    }

    void aWorldWithOnlyShapesIsFittedToThem() {
        ShownMap scene;
        scene.inspector.session()->systems().add("sketch", [] { oecs::Pen{}.circle({1000, 0}, 45); });
        tick(scene.inspector);
        scene.drawn();
        QCOMPARE(scene.map.shownBounds(), QRectF(950, -50, 100, 100));
        QCOMPARE(scene.map.shapeCount(), 1);
    }
};

OECS_TEST_CLASS(SceneMapTest);
#include "scene_map_test.moc"
