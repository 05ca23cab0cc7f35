#include "../fixtures.hpp"

#include <QGuiApplication>
#include <QSettings>

using namespace sample;

namespace {

/// A point at these shares of the item's width and height.
QPoint within(const QQuickItem& item, double across, double down) {
    return item.mapToScene({item.width() * across, item.height() * down}).toPoint();
}

void dragTab(WindowDriver& ui, const QString& tab, QPoint to) {
    const QPoint from = centreOf(ui.item("tab:" + tab));
    drag(ui, from, to - from);
    ui.settle();
}

void fromTabMenu(WindowDriver& ui, const QString& tab, const QString& choice) {
    QTest::mouseClick(&ui.view(), Qt::RightButton, {}, centreOf(ui.item("tab:" + tab)));
    ui.settle();
    ui.clickText(choice);
    ui.settle();
}

QQuickWindow* panelWindow() {
    for (QWindow* window : QGuiApplication::topLevelWindows()) {
        if (window->objectName() == "panelWindow" && window->isVisible()) {
            return qobject_cast<QQuickWindow*>(window);
        }
    }
    return nullptr;
}

/// Each tab of the window with its place, and whether it is in front.
QStringList tabsOf(const QQuickWindow& window) {
    QStringList tabs;
    for (const QQuickItem* tab : WindowDriver::itemsWhere(
             window.contentItem(), [](QQuickItem* item) { return item->objectName().startsWith("tab:"); })) {
        const QPoint corner = tab->mapToScene({}).toPoint();
        tabs << QString("%1 at %2,%3 %4")
                    .arg(tab->objectName())
                    .arg(corner.x())
                    .arg(corner.y())
                    .arg(tab->property("current").toBool() ? "in front" : "behind");
    }
    tabs.sort();
    return tabs;
}

QStringList selectionLabels(const WindowDriver& ui) {
    QStringList labels;
    for (const QQuickItem* label : WindowDriver::itemsWhere(
             ui.view().contentItem(), [](QQuickItem* item) { return item->objectName() == "selectionLabel"; })) {
        labels << label->property("text").toString();
    }
    return labels;
}

} // namespace

class DockingTest : public QObject {
    Q_OBJECT

    Folder folder_;

private Q_SLOTS:
    void panelsThatWereRearrangedAreAsTheyWereAfterARestart() {
        const QString settings = folder_.filePath("restart.ini");
        QStringList usual;
        QStringList arranged;
        QRect popped;
        {
            WindowDriver ui("blackjack", settings);
            usual = tabsOf(ui.view());
            ui.click("entity:3:v1");
            dragTab(ui, "Table", within(ui.item("gameView"), 0.5, 0.95));
            QVERIFY(ui.find("gameView") && ui.find("exportTable"));
            QVERIFY(ui.item("tab:Table").mapToScene({}).y() > ui.item("tab:Game").mapToScene({}).y());
            dragTab(ui, "Events", within(ui.item("tab:Entities"), 0.1, 0.5));
            QVERIFY(!ui.find("entityList"));
            QCOMPARE(ui.item("eventLog").mapToScene({}).x(), 0);
            ui.click("tab:Entities");
            drag(ui, within(ui.item("entityList"), 1, 0.5), {40, 0});
            fromTabMenu(ui, "Diff", "Close panel");
            QVERIFY(!ui.find("tab:Diff"));
            fromTabMenu(ui, "Selection", "Open another below it");
            ui.click("lock:Selection#2");
            ui.click("entity:2:v1");
            QCOMPARE(selectionLabels(ui), (QStringList{"Deck", "Player"}));
            fromTabMenu(ui, "Systems", "Move to a new window");
            QTRY_VERIFY(panelWindow());
            panelWindow()->setGeometry(120, 80, 500, 300);
            ui.settle();
            popped = panelWindow()->geometry();
            arranged = tabsOf(ui.view());
            QVERIFY(ui.view().close());
            QTRY_VERIFY(!panelWindow());
        }
        WindowDriver ui("tictactoe", settings);
        QCOMPARE(tabsOf(ui.view()), usual);
        QVERIFY(!panelWindow());
        ui.inspector.document()->openNow({.source = "blackjack"});
        ui.inspector.selection()->select("2");
        ui.settle();
        QTRY_COMPARE(tabsOf(ui.view()), arranged);
        QCOMPARE(ui.item("entityList").width(), 300);
        QCOMPARE(selectionLabels(ui), (QStringList{"Deck", "Player"}));
        QVERIFY(panelWindow());
        QCOMPARE(panelWindow()->geometry(), popped);
        QTRY_COMPARE(tabsOf(*panelWindow()), QStringList{"tab:Systems at 4,0 in front"});
    }

    void aTabDroppedOutsideGetsAWindowWhereKeysWorkAndComesBackWhenThatCloses() {
        WindowDriver ui("blackjack");
        ui.click("tab:Events");
        const QStringList before = tabsOf(ui.view());
        QTest::mousePress(&ui.view(), Qt::LeftButton, {}, centreOf(ui.item("tab:Events")));
        const QPoint outside(ui.view().width() + 50, 100);
        for (int event = 0; event < 2; ++event) {
            QTest::ignoreMessage(QtWarningMsg, QRegularExpression("occurs outside target window"));
        }
        QTest::mouseMove(&ui.view(), outside);
        QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, outside);
        QTRY_VERIFY(panelWindow());
        QVERIFY(!ui.find("tab:Events"));
        panelWindow()->requestActivate();
        QVERIFY(QTest::qWaitForWindowActive(panelWindow()));
        QTest::keyClick(panelWindow(), Qt::Key_F10);
        QCOMPARE(ui.inspector.session()->world().tick(), 1U);
        panelWindow()->close();
        QTRY_COMPARE(tabsOf(ui.view()), before);
        QVERIFY(ui.find("eventLog"));
    }

    void escapeGivesUpADrag() {
        WindowDriver ui("blackjack");
        const QStringList before = tabsOf(ui.view());
        const QPoint target = centreOf(ui.item("entityList"));
        QTest::mousePress(&ui.view(), Qt::LeftButton, {}, centreOf(ui.item("tab:Game")));
        QTest::mouseMove(&ui.view(), target);
        QVERIFY(ui.find("dropZone"));
        ui.press("Escape");
        QVERIFY(!ui.find("dropZone"));
        QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, target);
        ui.settle();
        QCOMPARE(tabsOf(ui.view()), before);
    }

    void aMaximisedPanelFillsTheWindowUntilAnotherIsWanted() {
        WindowDriver ui("blackjack");
        QTest::mouseDClick(&ui.view(), Qt::LeftButton, {}, centreOf(ui.item("tab:Game")));
        ui.settle();
        QCOMPARE(ui.item("gameView").width(), ui.view().width());
        QVERIFY(!ui.find("entityList") && !ui.find("tab:Changes"));
        ui.press("Ctrl+F");
        QVERIFY(ui.item("query").hasActiveFocus());
        QVERIFY(ui.find("tab:Changes"));
        ui.press("Ctrl+M");
        QCOMPARE(ui.item("entityList").width(), ui.view().width());
    }

    void aNamedLayoutServesEveryGameAndResetGivesTheDefault() {
        WindowDriver ui("blackjack");
        const auto fromLayoutMenu = [&](const QString& choice) {
            for (const QString& text : QStringList{"&View", "Layout", choice}) {
                ui.clickText(text);
            }
        };
        const QStringList usual = tabsOf(ui.view());
        fromTabMenu(ui, "Changes", "Close panel");
        const QStringList hunt = tabsOf(ui.view());
        fromLayoutMenu("Name this layout…");
        ui.type("Hunt/<b>%1");
        ui.press("Return");
        ui.inspector.document()->openNow({.source = "tictactoe"});
        ui.settle();
        QCOMPARE(tabsOf(ui.view()), usual);
        fromLayoutMenu("Hunt/<b>%1");
        QCOMPARE(tabsOf(ui.view()), hunt);
        fromLayoutMenu("Reset layout");
        QCOMPARE(tabsOf(ui.view()), usual);
    }

    void whatCannotBeReadGivesTheDefaultAndANoticeAndIsNotOverwritten_data() {
        QTest::addColumn<QByteArray>("stored");
        QTest::newRow("a layout that is cut short") << QByteArray("[game-blackjack]\nlayout=[{version\n");
        QTest::newRow("a layout of a later version")
            << QByteArray("[game-blackjack]\nlayout=\"[{\\\"version\\\":2}]\"\n");
        QTest::newRow("prose") << QByteArray("[General]\ntheme=light\nnot a setting\n");
        QTest::newRow("bytes") << QByteArray("a=\0\xFF\n", 5);
    }

    void whatCannotBeReadGivesTheDefaultAndANoticeAndIsNotOverwritten() {
        QFETCH(QByteArray, stored);
        const QString settings = folder_.write("damaged.ini", stored);
        {
            WindowDriver ui("blackjack", settings);
            QVERIFY(ui.text("noticeText").contains("cannot be read") && ui.text("noticeText").contains(settings));
            QCOMPARE(ui.item("entityList").width(), 260);
            fromTabMenu(ui, "Changes", "Close panel");
        }
        QCOMPARE(contentsOf(settings), stored);
    }

    void aWindowThatChangedNothingLeavesAnothersLayoutAlone() {
        const QString settings = folder_.filePath("two.ini");
        {
            const WindowDriver idle("blackjack", settings);
            WindowDriver busy("blackjack", settings);
            fromTabMenu(busy, "Changes", "Close panel");
        }
        const WindowDriver ui("blackjack", settings);
        QVERIFY(ui.find("tab:Events") && !ui.find("tab:Changes"));
    }

    void aLockedSelectionEditsItsOwnEntity() {
        AnnAndBob ui(Health{10});
        ui.click("lock:Selection");
        ui.select({ui.bob});
        QCOMPARE(ui.text("selectionLabel"), "Ann");
        ui.set("Health.value", "7");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 7);
        ui.click("lock:Selection");
        QCOMPARE(ui.text("selectionLabel"), "Bob");
    }
};

OECS_TEST_CLASS(DockingTest);
#include "docking_test.moc"
