#include "../fixtures.hpp"

#include <QTemporaryDir>

using namespace sample;

class SelectionPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void componentsAndRelationshipsAreAddedAndRemoved() {
        AnnAndBob ui;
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

    void relationshipsLeadBothWaysAndBack() {
        AnnAlone ui;
        spawn(ui.world, oecs::Name{"<b>Bob</b>"}, Follows{.target = ui.ann});
        publish(ui.inspector);
        ui.settle();
        ui.click("source:3:v1");
        QCOMPARE(ui.text("selectionLabel"), "<b>Bob</b>");
        QCOMPARE(ui.item("selectionLabel").property("textFormat").toInt(), Qt::PlainText);
        ui.click("link:Follows");
        QCOMPARE(ui.text("selectionLabel"), "Ann");
        ui.press("Alt+Left");
        QCOMPARE(ui.text("selectionLabel"), "<b>Bob</b>");
        ui.click("forward");
        QCOMPARE(ui.text("selectionLabel"), "Ann");
    }

    void aWriterIsNotDrawnBesideAValueThatFillsItsRow() {
        Wood ui;
        ui.run("set 2 Name.text=\"Bo\"");
        QCOMPARE(ui.item("writer:Name.text").opacity(), 1.0);
        const QPointer<QQuickItem> note = &ui.item("writer:Name.text");
        ui.run("set 2 Name.text=\"" + QString(70, 'o') + '"');
        QVERIFY(note && !note->property("text").toString().isEmpty());
        QCOMPARE(note->opacity(), 0.0);
    }

    void aValueLeadsToItsWritersAndToABreakpoint() {
        Wood ui;
        ui.run("tick 12");
        QCOMPARE(ui.text("writer:Health.value"), "tick 12 · Hurt · sting");
        ui.click("writer:Health.value");
        QCOMPARE(ui.item("historyPath").property("displayText"), "Health.value");
        ui.click("write:1");
        QCOMPARE(ui.text("field:Health.value"), "-1");
        QCOMPARE(ui.where() + ' ' + ui.text("presentTick"), "PAST in tick 11 of 12");

        ui.press("Ctrl+End");
        QTest::mouseClick(&ui.view(), Qt::RightButton, {}, ui.item("field:Health.value").mapToScene({8, 8}).toPoint());
        ui.settle();
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.clickText("Add element"));
        ui.clickText("Break when it changes");
        ui.runLine("tick 5");
        QTRY_VERIFY(!ui.find("stopLine"));
        QCOMPARE(ui.text("noticeText"), "Stopped in tick 13: Hurt changed Bear (2) Health.value: -2 -> -3");
        QCOMPARE(ui.text("consoleReply"), "tick 5 stopped at a breakpoint");
    }

    void anUnmarkedWriteShowsBesideItsValueAndInAnOpenedRecording() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("tester.oecsrec");
        Wood ui;
        oecs::Subscription label = ui.world.observe_component<Position>().subscribe([](const oecs::Change&) {});
        ui.run("tick 2");
        QVERIFY(ui.find("unmarked:Position.x"));
        QVERIFY(!ui.find("unmarked:Health.value"));

        ui.session.export_recording(file.toStdString(), 0, ui.session.moment());
        QVERIFY(ui.inspector.document()->openNow({.source = file}));
        ui.click("tab:Problems");
        QVERIFY(ui.textsIn("problemLog").contains("drift changed Position.x of Entity(2:v1) without marking it"));
    }
};

OECS_TEST_CLASS(SelectionPanelTest);
#include "selection_panel_test.moc"
