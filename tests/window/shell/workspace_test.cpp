#include "../fixtures.hpp"

#include <models/entities/search.hpp>
#include <models/shell/console.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

using namespace sample;

class WorkspaceTest : public QObject {
    Q_OBJECT

    Folder folder_;

private Q_SLOTS:
    void aSavedBlackjackWorldIsOpenedSteppedWatchedAndHitByHand() {
        WindowDriver ui;
        ui.click("sample:blackjack.oecs");
        QCOMPARE(ui.text("state"), "PAUSED");
        QVERIFY(!ui.find("noGameView"));
        const int start = ui.text("tick").toInt();
        ui.click("stepLogical");
        ui.click("stepTimed");
        ui.press("F10");
        ui.press("Shift+F10");
        QCOMPARE(ui.text("tick").toInt(), start + 4);

        ui.click("tab:Commands");
        ui.click("commandChoice");
        ui.clickText("Hit");
        ui.click("enqueue");
        QVERIFY(ui.textsIn("commandLog").contains("pending|schedule|delete_outline|call_split|Hit|"));
        ui.press("F10");
        QVERIFY(ui.textsIn("commandLog").contains("done|check|replay|call_split|Hit|"));

        ui.click("tab:Changes");
        ui.fill("logFilter", "Hit + Holds");
        const auto links = WindowDriver::itemsWhere(
            &ui.item("changeLog"), [](QQuickItem* item) { return item->objectName().startsWith("changed:"); });
        QCOMPARE(links.size(), 1);
        ui.click(*links[0]);
        const QString card = ui.text("selectionLabel");
        ui.click("link:Holds");
        QVERIFY(ui.textsIn("references").contains(card));
    }

    void spacePlaysAndAStepPausesAfterOneSystem() {
        WindowDriver ui("blackjack");
        const QString first = ui.text("nextStep");
        ui.press("F11");
        QVERIFY(ui.text("nextStep") != first);
        ui.press("Space");
        QCOMPARE(ui.text("state"), "RUNNING");
        QTRY_VERIFY(ui.text("tick").toInt() > 5);
        ui.click("stepSystem");
        QCOMPARE(ui.text("state"), "PAUSED");

        ui.fill("deltaTime", "-1");
        ui.press("Return");
        QVERIFY(ui.text("fieldError").contains("seconds"));
    }

    void menusReachGamesAndHelp() {
        WindowDriver ui;
        ui.clickText("&File");
        ui.clickText("New world");
        ui.clickText("Blackjack");
        QTRY_VERIFY(ui.view().title().startsWith("Blackjack"));
        ui.clickText("&Help");
        ui.click("showHelp");
        QVERIFY(ui.text("helpText").contains("drain"));
    }

    void sizeSplittersThemeAndFilesAreRemembered() {
        const QString settings = folder_.filePath("settings.ini");
        {
            WindowDriver ui(savedBlackjack, settings);
            ui.view().resize(1400, 800);
            ui.press("Ctrl+Shift+T");
            const QPoint edge(static_cast<int>(ui.item("entityList").width()), 300);
            QTest::mousePress(&ui.view(), Qt::LeftButton, {}, edge);
            QTest::mouseMove(&ui.view(), edge + QPoint(40, 0));
            QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, edge + QPoint(40, 0));
            QVERIFY(ui.view().close());
        }
        WindowDriver ui({}, settings);
        QCOMPARE(ui.view().size(), QSize(1400, 800));
        QVERIFY(ui.view().color().lightness() > 200);
        ui.click("recent:blackjack.oecs");
        QTRY_COMPARE(ui.item("entityList").width(), 300);
    }

    void twoWindowsKeepEachOthersQueriesFilesAndLines() {
        const QString settings = folder_.filePath("both.ini");
        WindowDriver first({}, settings);
        WindowDriver second({}, settings);
        const auto searchOf = [](WindowDriver& ui) { return ui.view().findChild<Search*>(); };
        for (const auto& [ui, name] : {std::pair{&first, "Card"}, {&second, "Hand"}}) {
            QVERIFY(ui->inspector.document()->openNow({.source = folder_.write(name, contentsOf(savedBlackjack))}));
            searchOf(*ui)->setQuery(name);
            searchOf(*ui)->toggleSaved();
            Console console;
            console.setInspector(&ui->inspector);
            QVERIFY(console.run(QString("# ") + name));
        }
        WindowDriver third("blackjack", settings);
        QCOMPARE(searchOf(third)->saved(), (QStringList{"Hand", "Card"}));
        QCOMPARE(third.inspector.document()->recent().size(), 2);
        Console console;
        console.setInspector(&third.inspector);
        QCOMPARE(console.earlier({}), "# Hand");
        QCOMPARE(console.earlier({}), "# Card");
        searchOf(first)->toggleSaved();
        QCOMPARE(searchOf(first)->saved(), QStringList{"Hand"});
    }

    void thePaletteReachesActionsPanelsCommandsAndEntities() {
        AnnAndBob ui;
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

    void aPanelIsShownByItsTitle() {
        AnnAndBob ui;
        ui.window.showPanel("commands");
        QVERIFY(ui.item("commandLog").isVisible());
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.window.showPanel("nothing"));
    }

    void lookingAtEveryPanelChangesNothing() {
        AnnAlone ui(Bag{}, Position{});
        ui.world.set_singleton(Health{});
        publish(ui.inspector);
        const std::string before = ui.snapshot();
        int events = 0;
        const oecs::Subscription watch =
            ui.world.observe_component<Health>().subscribe([&](const oecs::Change&) { ++events; });
        for (int round = 0; round < 10; ++round) {
            for (const char* name : {"tab:Commands", "entity:singleton", "tab:Changes", "entity:2:v1"}) {
                ui.click(name);
            }
        }
        ui.world.post_changes();
        QCOMPARE(events, 0);
        QVERIFY(ui.snapshot() == before);
    }

    void openingEveryPanelChangesNothing() {
        WindowDriver ui("blackjack");
        ui.press("F10");
        const oecs::World& world = ui.inspector.session()->world();
        ui.inspector.selection()->setEntity(world.entities().back());
        ui.settle();
        int events = 0;
        const oecs::Subscription watch = world.observe_entities().as_tool().subscribe([&](const auto&) { ++events; });
        const std::string before = oecs::save_to_bytes(world);
        const auto tabs = WindowDriver::itemsWhere(
            ui.view().contentItem(), [](QQuickItem* item) { return item->objectName().startsWith("tab:"); });
        QVERIFY(tabs.size() >= 8);
        for (int frame = 0; frame < 100; ++frame) {
            frame < tabs.size() ? ui.click(*tabs[frame]) : ui.settle();
        }
        QCOMPARE(events, 0);
        QVERIFY(world.pending_changes().empty());
        QVERIFY(oecs::save_to_bytes(world) == before);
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
};

OECS_TEST_CLASS(WorkspaceTest);
#include "workspace_test.moc"
