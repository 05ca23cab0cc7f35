// What the kit and the views of rows promise to every panel.

#include <support/sample_world.hpp>
#include <support/window_driver.hpp>

#include <models/shell/row_model.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <QClipboard>
#include <QDirIterator>
#include <QGuiApplication>
#include <QQmlComponent>
#include <QSignalSpy>

using namespace sample;

namespace {

/// The window on entities that each have a Health and a Position.
struct Crowd : WindowDriver {
    explicit Crowd(int size) : world(open(inspector)) {
        for (int value = 0; value < size; ++value) {
            spawn(world, Health{value}, Position{});
        }
        publish(inspector);
        settle();
    }

    RowModel& modelOf(const QString& list) const { return *item(list).property("source").value<RowModel*>(); }

    void pressEach(const QString& keys) {
        for (const QString& key : keys.split(' ')) {
            press(key);
        }
    }

    oecs::World& world;
};

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

    QTemporaryDir cache_;

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_CACHE_HOME", cache_.path().toUtf8()); }

    void aTooltipDoesNotOpenOnceItsOwnerHasLeftTheWindow() {
        WindowDriver ui;
        QQmlComponent owner(qmlEngine(&ui.view()));
        owner.setData("import QtQuick; import Oecs.Kit; Item { Tip { text: parent.objectName; wanted: true } }", {});
        const auto make = [&](const QString& name) {
            return std::unique_ptr<QObject>(owner.createWithInitialProperties(
                {{"objectName", name}, {"parent", QVariant::fromValue(ui.view().contentItem())}}));
        };
        const auto tips = [&](const QString& text) {
            QQuickItem* root = ui.view().contentItem();
            return WindowDriver::itemsWhere(root, [&](QQuickItem* i) { return i->property("text") == text; }).size();
        };
        const auto leaving = make("leaving");
        const auto staying = make("staying");
        const qsizetype closed = tips("staying");
        qobject_cast<QQuickItem*>(leaving.get())->setParentItem(nullptr);
        QTRY_COMPARE(tips("staying"), closed + 1);
        QCOMPARE(tips("leaving"), 0);
    }

    void aButtonInAFieldHasTheOnlyTipUntilItIsClicked() {
        Crowd ui(1);
        ui.click("tab:Diff");
        const auto tips = [&] {
            QStringList texts;
            for (const QQuickItem* tip : WindowDriver::itemsWhere(&ui.item("diffSideA"), [](QQuickItem* item) {
                     return item->inherits("QQuickRepeater") && item->property("wanted").toBool();
                 })) {
                texts << tip->property("text").toString();
            }
            return texts.join('|');
        };
        const QQuickItem& button = ui.item("diffChoicesA");
        QTest::mouseMove(&ui.view(), button.mapToScene(button.boundingRect().center()).toPoint());
        QTRY_COMPARE(tips(), "Choose side A");
        ui.click(button);
        QCOMPARE(tips(), "");
    }

    void valuesAreDrawnWithoutLigatures() {
        const Crowd ui(1);
        for (const char* name : {"console", "tick"}) {
            QVERIFY2(ui.item(name).property("font").value<QFont>().styleStrategy() & QFont::PreferNoShaping, name);
        }
    }

    void headingsOutliveAChangeInTheNumberOfColumns() {
        Crowd ui(3);
        ui.click("tab:Table");
        ui.fill("query", "Health");
        const QPointer<QQuickItem> third = &ui.item("heading:Health.value");
        ui.fill("query", "Health, Position");
        const QPointer<QQuickItem> fourth = &ui.item("heading:Position.x");
        ui.fill("query", "Health");
        QVERIFY(third && third->isVisible());
        QVERIFY(fourth && !fourth->isVisible());
    }

    void aTableThatIsScrolledSidewaysGoesBackWhenItsColumnsGo() {
        Crowd ui(3);
        spawn(ui.world, Bag{});
        publish(ui.inspector);
        ui.click("tab:Table");
        ui.click("row:2:v1");
        ui.pressEach("Right Right Right");
        QVERIFY(!ui.find("heading:Id"));
        spawn(open(ui.inspector), Health{});
        publish(ui.inspector);
        ui.view().grabWindow();
        ui.settle();
        QTRY_VERIFY(ui.find("heading:Id"));
    }

    void aRowsCellsEndWithIt() {
        Crowd ui(1);
        ui.click("tab:Table");
        const QPointer<QQuickItem> row = &ui.item("row:2:v1");
        const QPointer<QQuickItem> cell =
            WindowDriver::itemsWhere(row, [](QQuickItem* item) { return item->inherits("QQuickText"); }).value(0);
        QVERIFY(cell);
        open(ui.inspector);
        for (int frame = 0; row && frame < 10; ++frame) {
            ui.view().grabWindow();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        QVERIFY(!row);
        QVERIFY(!cell);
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

    void spacePlaysOnceTheFieldWithTheFocusIsBehindAnotherTab() {
        Crowd ui(1);
        ui.click("tab:Breakpoints");
        ui.fill("breakpointText", "Health");
        const QQuickItem& field = ui.item("breakpointText");
        ui.click("tab:Systems");
        QTRY_VERIFY(!field.hasActiveFocus());
        ui.press("Space");
        QVERIFY(ui.inspector.transport()->isRunning());
        QCOMPARE(field.property("text"), "Health");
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

    void theKeypadsEnterPressesAButton() {
        Crowd ui(1);
        ui.item("stepLogical").forceActiveFocus();
        ui.press("Enter");
        QCOMPARE(ui.text("tick"), "1");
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

    void aFarRowIsRevealedAfterAResetWithoutReadingThoseBeforeIt() {
        Crowd ui(5000);
        ui.inspector.selection()->select("4900");
        ui.fill("query", "Health.value < 5");
        const qint64 before = ui.modelOf("entityList").rowsFormatted();
        ui.pressEach("Ctrl+A Del");
        QTRY_VERIFY(ui.find("entity:4900:v1"));
        const qint64 formatted = ui.modelOf("entityList").rowsFormatted() - before;
        QVERIFY2(formatted < 500, qPrintable(QString::number(formatted)));
    }

    void aFrameInWhichNoRowComesOrGoesDoesNotSignalTheCount() {
        Crowd ui(3);
        const QSignalSpy counts(&ui.modelOf("entityList"), &RowModel::countChanged);
        ui.press("F10");
        QCOMPARE(counts.size(), 0);
        ui.press("Ctrl+N");
        QCOMPARE(counts.size(), 1);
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
};

QTEST_MAIN(ViewsTest)
#include "views_test.moc"
