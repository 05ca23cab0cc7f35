#include <support/sample_world.hpp>
#include <support/tested_model.hpp>
#include <support/window_driver.hpp>

#include <models/shell/notices.hpp>
#include <models/shell/row_model.hpp>
#include <models/shell/selection.hpp>
#include <models/systems/system_state_model.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QTemporaryDir>

using namespace sample;
using oecs::Entity;

namespace {

struct Pose {
    oecs::float3 place{1, 2, 3};
    oecs::quaternion turn{};
};
OECS_COMPONENT(Pose, place, turn);

struct Script {
    int line = 5;
};
OECS_MANAGED(Script, line);

struct Counter {
    int runs = 0;
    void run(oecs::World&) { ++runs; }
};
OECS_SYSTEM(Counter, runs);

/// The window on a world of Ann, who is selected, and Bob.
struct Changing : WindowDriver {
    template <class... Components>
    explicit Changing(const Components&... components)
        : WindowDriver(QString()), world(open(inspector)), ann(spawn(world, oecs::Name{"Ann"}, components...)),
          bob(spawn(world, oecs::Name{"Bob"})) {
        view().resize(1280, 900);
        select({ann});
    }

    void select(const std::vector<Entity>& entities) {
        publish(inspector);
        inspector.selection()->setEntities(entities);
        settle();
    }

    void enter(const QString& text) {
        type(text);
        press("Return");
    }

    void set(const QString& path, const QString& text) {
        fill("field:" + path, text);
        press("Return");
    }

    void fromMenu(const QString& path, const QString& text) {
        click("menu:" + path);
        clickText(text);
    }

    const Bag& bag() const { return world.read<Bag>(ann); }

    oecs::World& world;
    Entity ann;
    Entity bob;
};

} // namespace

class ChangingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDragIsOneStepToUndo() {
        Changing ui(Health{10});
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
        Changing ui(Bag{});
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
        Changing ui(Pose{});
        QVERIFY(!ui.find("row:Pose.place.y"));
        QCOMPARE(ui.text("field:Pose.turn.w"), "1");
        ui.set("Pose.place.y", "-7.5");
        QCOMPARE(ui.world.read<Pose>(ui.ann).place, (oecs::float3{1, -7.5F, 3}));
    }

    void listsAndMapsGrowAndShrink() {
        Changing ui(Bag{});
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
        Changing ui(Bag{});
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
        Changing ui(Bag{});
        ui.click("pick:Bag.owner");
        ui.enter("bo");
        QCOMPARE(ui.bag().owner, ui.bob);
        ui.click("pick:Bag.owner");
        ui.click("choice:No entity");
        QVERIFY(!ui.bag().owner);
    }

    void componentsAndRelationshipsAreAddedAndRemoved() {
        Changing ui;
        ui.press("Ctrl+Shift+A");
        QVERIFY(!ui.find("choice:Name"));
        ui.enter("froz");
        QVERIFY(ui.world.has<Frozen>(ui.ann));
        ui.click("addComponent");
        ui.enter("follows");
        ui.enter("3");
        QCOMPARE(ui.world.read<Follows>(ui.ann).target, ui.bob);
        ui.fromMenu("Follows", "Remove component");
        QVERIFY(!ui.world.has<Follows>(ui.ann));
    }

    void entitiesAreCreatedDuplicatedCopiedAndDestroyed() {
        Changing ui(Health{4});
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

    void aValueIsCopiedAndPastedAsJson() {
        Changing ui(Pose{});
        ui.fromMenu("Pose.place", "Copy as JSON");
        ui.fromMenu("Pose.turn", "Paste JSON");
        QCOMPARE(ui.world.read<Pose>(ui.ann).turn, (oecs::quaternion{1, 2, 3, 1}));
        ui.fromMenu("Pose", "Copy as JSON");
        ui.select({ui.bob});
        ui.press("Ctrl+Shift+V");
        QCOMPARE(ui.text("field:Pose.turn.z"), "3");
    }

    void severalEntitiesAreEditedAtOnce() {
        Changing ui(Position{1, 5}, Health{});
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
        Changing ui(full);
        ui.click("toggle:Bag.items");
        auto* tree = ui.item("components").property("tree").value<RowModel*>();
        QVERIFY(tree->count() > 100);
        ui.settle();
        const qint64 before = tree->rowsFormatted();
        ui.inspector.deliverFrame();
        QVERIFY(tree->rowsFormatted() - before < 40);
    }

    void aPendingCommandIsRemovedAndAPastOneSentAgain() {
        Changing ui(Health{10});
        const auto serial = QString::number(ui.inspector.session()->send(oecs::ValueView::of(Hurt{ui.ann, 3})));
        ui.click("tab:Commands");
        ui.click("removeCommand:" + serial);
        QCOMPARE(ui.world.commands().size(), 0U);
        ui.click("recallCommand:" + serial);
        QCOMPARE(ui.text("field:Hurt.amount"), "3");
        ui.set("Hurt.amount", "4");
        ui.click("enqueue");
        ui.press("F8");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 6);
    }

    void thePaletteReachesActionsPanelsCommandsAndEntities() {
        Changing ui;
        const auto run = [&](const QString& text) {
            ui.press("Ctrl+K");
            ui.enter(text);
        };
        run("logical tick");
        QCOMPARE(ui.world.tick(), 1U);
        run("commands");
        QVERIFY(ui.find("commandLog"));
        run("bob");
        QCOMPARE(ui.text("selectionLabel"), "Bob");
        ui.click("tab:Changes");
        run("hurt");
        QVERIFY(ui.item("field:Hurt.who").hasActiveFocus());
        run("keys");
        QVERIFY(ui.textsIn("keyList").contains("Duplicate|Ctrl+D|"));
    }

    void aWorldWithNoViewIsDrawnByWhatLooksLikeAPosition() {
        Changing ui(Health{}, Position{0, 0});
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

    void aCancelledOpenLeavesTheWorldAsItWas() {
        Changing ui;
        int answers = 0;
        ui.inspector.document()->open({"swarm"}, [&](bool) { ++answers; });
        QCOMPARE(ui.inspector.document()->opening(), "swarm");
        ui.inspector.document()->cancelOpening();
        // Files are read in turn, so this failure comes after any answer to the first.
        ui.inspector.document()->open("no such file.oecs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().contains("no such file.oecs"), 60'000);
        QCOMPARE(answers, 0);
        QCOMPARE(ui.text("selectionLabel"), "Ann");
    }

    void anEditMadeWhileSavingIsStillUnsaved() {
        Changing ui(Health{1});
        const QTemporaryDir folder;
        Document& document = *ui.inspector.document();
        document.saveAs(folder.filePath("a.oecs"));
        QCOMPARE(document.saving(), "a.oecs");
        ui.inspector.session()->edit().set({ui.ann}, ui.world.type_id<Health>(), "value", "2");
        QTRY_COMPARE(document.saving(), "");
        QVERIFY(document.hasFile() && document.isModified());
        document.undo();
        QVERIFY(!document.isModified());
    }

    void aCancelledSaveLeavesNoFile() {
        Changing ui;
        const QTemporaryDir folder;
        const std::filesystem::path place = folder.path().toStdString();
        const oecs::PendingSave pending = ui.inspector.session()->begin_save(place / "a.oecs");
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, pending.write([](double) { return false; }));
        QVERIFY(std::filesystem::is_empty(place));
    }

    void theStateOfASystemIsShownAndEdited() {
        Inspector inspector;
        open(inspector);
        inspector.session()->systems().add<Counter>();
        Tested<SystemStateModel> state(&inspector);
        state.setSystem("Counter");
        QCOMPARE(state.commit(0, "7"), "");
        inspector.session()->tick();
        inspector.deliverFrame();
        QCOMPARE(state.table({"name", "value"}), "runs 8");
        state.setSystem("drift");
        QCOMPARE(state.count(), 0);
    }

    void aPanelIsShownByItsTitle() {
        Changing ui;
        ui.window.showPanel("commands");
        QVERIFY(ui.item("commandLog").isVisible());
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.window.showPanel("nothing"));
    }
};

QTEST_MAIN(ChangingTest)
#include "changing_test.moc"
