#include "../fixtures.hpp"

#include <models/shell/row_model.hpp>
#include <models/shell/selection.hpp>

#include <QClipboard>
#include <QGuiApplication>

using namespace sample;

class ChangesPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLogFollowsItsTailUntilItIsScrolled() {
        AnnAlone ui(Health{0});
        const auto count = [&](int from, int to) {
            for (int value = from; value <= to; ++value) {
                ui.inspector.session()->send(oecs::ValueView::of(Hurt{ui.ann, -1}));
                ui.inspector.session()->tick();
            }
            ui.settle();
        };
        count(1, 40);
        QTRY_VERIFY(ui.textsIn("changeLog").contains("39 → 40"));
        ui.item("changeLog").forceActiveFocus();
        ui.press("Home");
        count(41, 80);
        QTRY_VERIFY(ui.textsIn("changeLog").contains("|0 → 1|"));
        ui.click("followTail");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("79 → 80"));

        ui.fill("logFilter", "ann 79 80");
        ui.click("copyLog");
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("Health.value\tAnn\t79 → 80\t\n"));
        QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), 1);
        ui.click("clearLog");
        QCOMPARE(ui.item("changeLog").property("rows").toInt(), 0);
    }

    void theLogsShowTheMomentShownHoweverFarBackItIs() {
        Wood ui;
        ui.run("tick 6000");
        ui.run("goto 1500");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("|1499 → 1500|"));
        ui.run("goto 1300");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("|1299 → 1300|"));
        ui.click("tab:Events");
        QTRY_VERIFY(ui.textsIn("eventLog").contains("1300|sting|"));
        ui.press("Ctrl+End");
        QTRY_VERIFY(ui.textsIn("eventLog").contains("6000|sting|"));
    }

    void changesOpenNarrowAndLeadToTheirMoment() {
        WindowDriver ui;
        oecs::World& world = open(ui.inspector);
        world.clone(spawn(world, Position{}), 19);
        publish(ui.inspector);
        ui.settle();
        ui.click("clearLog");
        ui.press("F10");
        ui.click("fold:Position");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("x: 0 → 1"));
        ui.click("changed:3:v1");
        QCOMPARE(ui.inspector.selection()->entityText(), "3:v1");

        ui.press("F10");
        ui.click("narrowChanges");
        ui.click("changeEntity");
        QTRY_VERIFY(ui.textsIn("changeLog").contains("|1 → 2|"));
        ui.click("tick:1");
        QVERIFY(ui.inspector.session()->in_past());
        QCOMPARE(world.read<Position>(world.find(3)).x, 1.0F);
    }

    void theChangesLogShowsItsTailAfterABranchOfTheSameLength() {
        GameWindow w("blackjack");
        w.run({"set singleton Autoplay.enabled=true", "tick 9"});
        const QQuickItem& log = w.item("changeLog");
        QTRY_VERIFY(log.property("contentY").toDouble() > 0);
        w.run({"goto 8"});
        w.press("F10");
        QCOMPARE(w.where(), "PAUSED 9");
        QVERIFY(WindowDriver::itemsWhere(log.parentItem(), [](QQuickItem* item) {
                    return item->property("text") == "No changes yet";
                }).isEmpty());
        QTRY_COMPARE(log.property("contentY").toDouble(), log.property("tail").toDouble());
    }

    void aLongLogThatArrivesAtOnceFormatsOnlyItsEnds() {
        GameWindow w("blackjack");
        auto session = oecs::Session::open({"blackjack"});
        session->world().patch(oecs::Entity::singleton, session->world().type_id("blackjack::Autoplay"),
                               [](oecs::ValueRef autoplay) { autoplay.field("enabled").set_bool(true); });
        for (int tick = 0; tick < 300; ++tick) {
            session->tick();
        }
        const QQuickItem& log = w.item("changeLog");
        const auto* model = log.property("log").value<RowModel*>();
        const qint64 before = model->rowsFormatted();
        w.inspector.setSession(std::move(session));
        QTRY_VERIFY(model->count() > 1000 && log.property("bottomRow").toInt() == model->count() - 1);
        QVERIFY2(model->rowsFormatted() - before < 200, qPrintable(QString::number(model->rowsFormatted() - before)));
    }

    void theLinksOfALogAreFollowedByKeyboard() {
        Crowd ui(2);
        for (const char* line : {"tick", "Hurt who=2", "tick", "Hurt who=3", "drain"}) {
            ui.runLine(line);
        }
        ui.item("changeLog").forceActiveFocus();
        ui.pressEach("Up Right Return");
        QCOMPARE(ui.inspector.selection()->entityText(), "3:v1");
        ui.pressEach("Up Up Return");
        QCOMPARE(ui.inspector.selection()->entityText(), "2:v1");
        QCOMPARE(ui.text("state"), "PAUSED");
        ui.pressEach("Left Return");
        QCOMPARE(ui.text("state"), "PAST");
        QVERIFY(ui.find("followTail"));
        ui.press("End");
        QVERIFY(!ui.find("followTail"));
    }

    void aScrolledLogReadsNoRowOfTheOldWorldFromTheNewOne() {
        Crowd ui(1);
        ui.click("tab:Changes");
        while (ui.modelOf("changeLog").count() < 11) {
            ui.press("F10");
        }
        QTRY_VERIFY(ui.item("changeLog").property("topRow").toInt() > 0);
        ui.settle();
        const RowModel& log = ui.modelOf("changeLog");
        const qint64 before = log.rowsFormatted();
        ui.inspector.setSession(std::make_unique<oecs::Session>());
        QCOMPARE(log.rowsFormatted(), before);
        QCOMPARE(log.count(), 0);
    }

    void aWorldClosesWhileItsChangesAreNarrowedToTheSelection() {
        Crowd ui(1);
        ui.click("entity:2:v1");
        ui.click("narrowChanges");
        ui.click("changeEntity");
        ui.press("F10");
        const RowModel& log = ui.modelOf("changeLog");
        QVERIFY(log.count() > 0);
        ui.inspector.document()->close();
        ui.settle();
        QVERIFY(ui.find("startPage"));
        QCOMPARE(log.count(), 0);
    }
};

OECS_TEST_CLASS(ChangesPanelTest);
#include "changes_panel_test.moc"
