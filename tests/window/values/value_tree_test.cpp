#include "../fixtures.hpp"

#include <models/shell/row_model.hpp>

#include <set>
#include <variant>

using namespace sample;

namespace {

struct Pose {
    oecs::float3 place{1, 2, 3};
    oecs::quaternion turn{};
};
OECS_COMPONENT(Pose, place, turn);

enum class Element : std::uint8_t { Fire = 1, Ice = 2, Shock = 4, Storm = 6 };
OECS_FLAGS(Element, Fire, Ice, Shock, Storm);

struct Walking {
    float speed = 1;
};
OECS_STRUCT(Walking, speed);

struct Hunting {
    std::set<int> tried;
};
OECS_STRUCT(Hunting, tried);

struct Beast {
    std::variant<std::monostate, Walking, Hunting> state;
    Element weak = Element::Ice;
    char name[8] = "Bo\0x";
};
OECS_COMPONENT(Beast, state, weak, name);

struct Script {
    int line = 5;
};
OECS_MANAGED(Script, line);

} // namespace

class ValueTreeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDragIsOneStepToUndo() {
        AnnAndBob ui(Health{10});
        const QPoint from = ui.item("field:Health.value").mapToScene({20, 8}).toPoint();
        QTest::mousePress(&ui.view(), Qt::LeftButton, {}, from);
        for (const int pixels : {8, 16, 40}) {
            QTest::mouseMove(&ui.view(), from + QPoint(pixels, 0));
        }
        QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, from + QPoint(40, 0));
        ui.settle();
        QCOMPARE(ui.text("field:Health.value"), "20");
        QVERIFY(ui.inspector.document()->undoText().contains("Health.value=20"));
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text("field:Health.value"), "10");
        QCOMPARE(ui.inspector.document()->undoText(), "");
    }

    void stepsAreExactAndStopAtTheEndsOfTheRange() {
        AnnAndBob ui(Bag{});
        const auto stepped = [&](const QString& path, const QString& from, const QString& key) {
            ui.set(path, from);
            ui.click("field:" + path);
            ui.press(key);
            return ui.text("field:" + path);
        };
        QCOMPARE(stepped("Bag.big", "9007199254740992", "Up"), "9007199254740993");
        QCOMPARE(stepped("Bag.big", "-9223372036854775805", "Shift+Down"), "-9223372036854775808");
        QCOMPARE(stepped("Bag.huge", "18446744073709551615", "Up"), "18446744073709551615");
        QCOMPARE(stepped("Bag.huge", "0", "Down"), "0");
        QCOMPARE(stepped("Bag.ratio", "0.1", "Up"), "0.11");
        QCOMPARE(stepped("Bag.ratio", "nan", "Up"), "nan");
    }

    void aVectorHasItsPartsOnOneRow() {
        AnnAndBob ui(Pose{});
        QVERIFY(!ui.find("row:Pose.place.y"));
        QCOMPARE(ui.text("field:Pose.turn.w"), "1");
        ui.set("Pose.place.y", "-7.5");
        QCOMPARE(ui.world.read<Pose>(ui.ann).place, (oecs::float3{1, -7.5F, 3}));
    }

    void flagsHaveCheckBoxesAndAVariantHasAChooser() {
        AnnAndBob ui(Beast{});
        const auto beast = [&]() -> const Beast& { return ui.world.read<Beast>(ui.ann); };
        QCOMPARE(ui.text("field:Beast.name"), "Bo");
        ui.click("field:Beast.weak|Fire");
        QCOMPARE(ui.text("field:Beast.weak"), "Fire|Ice");
        ui.click("field:Beast.weak|Ice");
        QVERIFY(beast().weak == Element::Fire && !ui.find("field:Beast.weak|Storm"));

        ui.click("field:Beast.state");
        ui.press("Down");
        ui.press("Return");
        ui.set("Beast.state.Walking.speed", "4");
        QCOMPARE(std::get<Walking>(beast().state).speed, 4.0F);
        ui.click("field:Beast.state");
        ui.press("Down");
        ui.press("Return");
        QVERIFY(!ui.find("row:Beast.state.Walking.speed"));
        ui.click("grow:Beast.state.Hunting.tried");
        ui.set("Beast.state.Hunting.tried[0]", "7");
        ui.click("grow:Beast.state.Hunting.tried");
        QCOMPARE(std::get<Hunting>(beast().state).tried, (std::set{0, 7}));
    }

    void listsAndMapsGrowAndShrink() {
        AnnAndBob ui(Bag{});
        ui.click("grow:Bag.items");
        ui.click("grow:Bag.items");
        ui.click("toggle:Bag.items[1]");
        ui.set("Bag.items[1].name", "key");
        ui.fromMenu("Bag.items[0]", "Remove element");
        QCOMPARE(ui.bag().items.size(), 1U);
        QCOMPARE(ui.bag().items[0].name, "key");
        ui.fromMenu("Bag.items", "Make empty");
        QVERIFY(ui.bag().items.empty());

        for (const char* key : {"red gem", "axe", "axe"}) {
            ui.click("grow:Bag.prices");
            ui.enter(key);
        }
        QVERIFY(ui.text("fieldError").contains("already"));
        ui.press("Esc");
        ui.fromMenu("Bag.prices[\"red gem\"]", "Remove element");
        QCOMPARE(ui.bag().prices, (std::map<std::string, int>{{"axe", 0}}));
    }

    void anOptionalOrAManagedObjectIsFilledAndEmptied() {
        AnnAndBob ui(Bag{});
        ui.click("grow:Bag.spare");
        QCOMPARE(ui.bag().spare, 0);
        ui.fromMenu("Bag.spare", "Make empty");
        QVERIFY(!ui.bag().spare);

        ui.world.add<Script>(ui.bob, nullptr);
        ui.select({ui.bob});
        ui.click("grow:Script");
        ui.set("Script.line", "6");
        QCOMPARE(ui.world.read<Script>(ui.bob)->line, 6);
        ui.fromMenu("Script", "Make empty");
        QVERIFY(!ui.world.read<Script>(ui.bob));
        QVERIFY(!ui.find("row:Script.line"));
    }

    void anEntityIsPickedByItsLabel() {
        AnnAndBob ui(Bag{});
        ui.click("pick:Bag.owner");
        ui.enter("bo");
        QCOMPARE(ui.bag().owner, ui.bob);
        ui.click("pick:Bag.owner");
        ui.click("choice:No entity");
        QVERIFY(!ui.bag().owner);
    }

    void aValueIsCopiedAndPastedAsJson() {
        AnnAndBob ui(Pose{});
        ui.fromMenu("Pose.place", "Copy as JSON");
        ui.fromMenu("Pose.turn", "Paste JSON");
        QCOMPARE(ui.world.read<Pose>(ui.ann).turn, (oecs::quaternion{1, 2, 3, 1}));
        ui.fromMenu("Pose", "Copy as JSON");
        ui.select({ui.bob});
        ui.press("Ctrl+Shift+V");
        QCOMPARE(ui.text("field:Pose.turn.z"), "3");
    }

    void severalEntitiesAreEditedAtOnce() {
        AnnAndBob ui(Position{1, 5}, Health{});
        ui.world.add(ui.bob, Position{2, 5});
        ui.select({ui.ann, ui.bob});
        QCOMPARE(ui.text("selectionLabel"), "2 entities");
        QVERIFY(ui.textsIn("row:Position.x").contains("mixed"));
        QCOMPARE(ui.text("field:Position.y"), "5");
        QVERIFY(ui.textsIn("row:Health").contains("1 of 2"));
        ui.set("Position.x", "9");
        QCOMPARE(ui.world.read<Position>(ui.bob).x, 9);
        QCOMPARE(ui.text("field:Position.x"), "9");
        ui.press("Ctrl+Z");
        QCOMPARE(ui.world.read<Position>(ui.ann).x, 1);
        QCOMPARE(ui.world.read<Position>(ui.bob).x, 2);
    }

    void onlyTheRowsInSightAreFormatted() {
        Bag full;
        full.items.resize(1000);
        AnnAndBob ui(full);
        ui.click("toggle:Bag.items");
        auto* tree = ui.item("components").property("tree").value<RowModel*>();
        QVERIFY(tree->count() > 100);
        ui.settle();
        const qint64 before = tree->rowsFormatted();
        ui.inspector.deliverFrame();
        QVERIFY(tree->rowsFormatted() - before < 40);
    }
};

OECS_TEST_CLASS(ValueTreeTest);
#include "value_tree_test.moc"
