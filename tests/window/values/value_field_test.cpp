#include "../fixtures.hpp"

#include <models/shell/selection.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QQmlComponent>

using namespace sample;
using oecs::Entity;

class ValueFieldTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void enterCommitsEscapeRevertsAndAnEditCanBeUndone() {
        AnnAlone ui(Health{10});
        ui.fill("field:Health.value", "3");
        ui.press("Esc");
        QCOMPARE(ui.text("field:Health.value"), "10");

        ui.fill("field:Health.value", "7");
        ui.press("Return");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 7);
        QVERIFY(ui.textsIn("changeLog").contains("10 → 7"));
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text("field:Health.value"), "10");
        ui.press("Ctrl+Shift+Z");
        QCOMPARE(ui.text("field:Health.value"), "7");
    }

    void aBadValueIsRefusedInPlace() {
        AnnAlone ui(Health{10});
        ui.fill("field:Health.value", "99999999999");
        ui.press("Return");
        QVERIFY(ui.text("fieldError").contains("2147483647"));
        QCOMPARE(ui.text("field:Health.value"), "99999999999");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 10);
    }

    void anUntouchedFieldSendsNothingEvenIfTheGameHasMovedOn() {
        AnnAlone ui(Position{3.14159274F, 0});
        ui.click("field:Position.x");
        ui.press("F10");
        ui.press("Return");
        QCOMPARE(ui.world.read<Position>(ui.ann).x, 3.14159274F + 1);
        QCOMPARE(ui.inspector.session()->commands().size(), 0U);
    }

    void typingSurvivesTicksAndIsRefusedOnceTheEntityHasDied() {
        AnnAlone ui(Position{});
        ui.fill("field:Position.x", "125");
        ui.press("Left");
        ui.world.add(ui.ann, Health{});
        ui.press("F10");
        ui.world.destroy(ui.ann);
        const Entity newcomer = spawn(ui.world, Position{});
        QCOMPARE(newcomer.id(), ui.ann.id());
        publish(ui.inspector);
        ui.type("0");
        QCOMPARE(ui.text("field:Position.x"), "1205");
        QVERIFY(ui.find("destroyed"));

        ui.press("Return");
        QVERIFY(ui.text("fieldError").contains("gone"));
        QCOMPARE(ui.world.read<Position>(newcomer).x, 0);
    }

    void boolsAndEnumsAreEditedByClicks() {
        AnnAndBob ui(Bag{}); // Its window is tall enough to show both rows.
        ui.click("field:Bag.open");
        ui.click("field:Bag.mood");
        ui.clickText("Angry");
        QVERIFY(ui.world.read<Bag>(ui.ann).open);
        QCOMPARE(ui.world.read<Bag>(ui.ann).mood, Mood::Angry);
    }

    void aFieldThatIsNoLongerNeededIsHiddenAndLetsGoOfTheKeys() {
        Crowd ui(0);
        const oecs::Entity ann = spawn(ui.world, Bag{});
        ui.inspector.selection()->setEntity(ann);
        publish(ui.inspector);
        ui.fill("field:Bag.note", "typed");
        const QPointer<QQuickItem> field = &ui.item("field:Bag.note");
        const std::string tooLongToEdit(5000, 'x');
        ui.world.get<Bag>(ann).note = tooLongToEdit;
        ui.settle();
        QVERIFY(field && !field->isVisible());
        QTRY_VERIFY(!field->hasActiveFocus());
        ui.press("Return");
        QVERIFY(ui.world.read<Bag>(ann).note == tooLongToEdit);
    }

    void aTextThatAFieldWouldCutShortIsRefused() {
        Crowd ui(0);
        const oecs::Entity ann = spawn(ui.world, oecs::Name{"Ann"});
        ui.inspector.selection()->setEntity(ann);
        publish(ui.inspector);
        QGuiApplication::clipboard()->setText(QString(40'000, 'x'));
        ui.click("field:Name.text");
        ui.pressEach("Ctrl+A Ctrl+V Return");
        QCOMPARE(ui.text("fieldError"),
                 "This field holds fewer than 32767 characters. Use Paste JSON for a longer text");
        QCOMPARE(ui.world.read<oecs::Name>(ann).text, "Ann");
    }

    void aFieldsErrorShowsOnlyWhileItIsInAWindow() {
        WindowDriver ui;
        QQmlComponent component(qmlEngine(&ui.view()));
        component.setData("import Oecs.Window; ValueField { value: '' }", {});
        const std::unique_ptr<QObject> field(component.create());
        QVERIFY2(field, qPrintable(component.errorString()));
        field->setProperty("error", "refused");
        QVERIFY(!ui.find("fieldError"));
        field->setProperty("parent", QVariant::fromValue(ui.view().contentItem()));
        QCOMPARE(ui.text("fieldError"), "refused");
    }
};

OECS_TEST_CLASS(ValueFieldTest);
#include "value_field_test.moc"
