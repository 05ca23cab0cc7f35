#include <support/sample_world.hpp>
#include <support/window_driver.hpp>

#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <QAccessible>
#include <QClipboard>
#include <QGuiApplication>
#include <QQmlExpression>
#include <QTemporaryDir>

#include <sstream>

using namespace sample;
using oecs::Entity;

namespace {

/// The window on a world whose one entity, Ann, is selected.
struct Editing : WindowDriver {
    template <class... Components>
    explicit Editing(const Components&... components)
        : WindowDriver(QString()), world(open(inspector)), ann(spawn(world, oecs::Name{"Ann"}, components...)) {
        publish(inspector);
        click("entity:2:v1");
    }

    std::string snapshot() const {
        std::ostringstream bytes;
        oecs::save(world, bytes);
        return bytes.str();
    }

    oecs::World& world;
    Entity ann;
};

double luminance(const QColor& colour) {
    const auto linear = [](double c) { return c <= 0.03928 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void enterCommitsEscapeRevertsAndAnEditCanBeUndone() {
        Editing ui(Health{10});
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
        Editing ui(Health{10});
        ui.fill("field:Health.value", "99999999999");
        ui.press("Return");
        QVERIFY(ui.text("fieldError").contains("2147483647"));
        QCOMPARE(ui.text("field:Health.value"), "99999999999");
        QCOMPARE(ui.world.read<Health>(ui.ann).value, 10);
    }

    void anUntouchedFieldSendsNothingEvenIfTheGameHasMovedOn() {
        Editing ui(Position{3.14159274F, 0});
        ui.click("field:Position.x");
        ui.press("F10");
        ui.press("Return");
        QCOMPARE(ui.world.read<Position>(ui.ann).x, 3.14159274F + 1);
        QCOMPARE(ui.inspector.session()->commands().size(), 0U);
    }

    void typingSurvivesTicksAndIsRefusedOnceTheEntityHasDied() {
        Editing ui(Position{});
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
        Editing ui(Bag{});
        ui.click("field:Bag.open");
        ui.click("field:Bag.mood");
        ui.clickText("Angry");
        QVERIFY(ui.world.read<Bag>(ui.ann).open);
        QCOMPARE(ui.world.read<Bag>(ui.ann).mood, Mood::Angry);
    }

    void theFormSendsWhatItShowsOrNothing() {
        Editing ui(Health{10});
        ui.click("tab:Commands");
        ui.fill("field:Hurt.who", "2");
        ui.fill("field:Hurt.amount", "lots");
        ui.click("enqueue");
        QVERIFY(ui.text("fieldError").contains("lots"));
        QCOMPARE(ui.world.commands().size(), 0U);

        ui.fill("field:Hurt.amount", "4");
        ui.click("enqueue");
        ui.click("drain");
        QCOMPARE(ui.text("field:Health.value"), "6");
    }

    void relationshipsLeadBothWaysAndBack() {
        Editing ui;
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

    void lookingAtEveryPanelChangesNothing() {
        Editing ui(Bag{}, Position{});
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

    void theLastOfAHundredThousandEntitiesIsOneKeyAway() {
        Editing ui;
        for (int i = 0; i < 100'000; ++i) {
            spawn(ui.world, Health{i});
        }
        publish(ui.inspector);
        QTRY_COMPARE(ui.text("entityCount"), "100,001 entities");
        ui.press("Ctrl+E");
        ui.press("End");
        QCOMPARE(ui.text("field:Health.value"), "99999");
        const QQuickItem& list = ui.item("entityList");
        QVERIFY(list.contains(ui.item("entity:100002:v1").mapToItem(&list, {5, 5})));
        QVERIFY(!ui.find("entity:2:v1"));

        open(ui.inspector);
        QVERIFY(ui.item("entity:singleton").isVisible());
    }

    void aLogFollowsItsTailUntilItIsScrolled() {
        Editing ui(Health{0});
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

    void theConsoleCompletesRecallsAndKeepsAWrongLine() {
        Editing ui(Health{10});
        ui.press("Ctrl+L");
        ui.type("set 2 Hea");
        QVERIFY(ui.textsIn("completions").contains("Health"));
        ui.press("Tab");
        QVERIFY(ui.text("console").startsWith("set 2 Health"));

        ui.runLine("set 2 Health.valu=4");
        QVERIFY(ui.text("consoleReply").contains("\"value\""));
        QCOMPARE(ui.text("console"), "set 2 Health.valu=4");
        ui.runLine("set 2 Health.value=4");
        QCOMPARE(ui.text("field:Health.value"), "4");
        QCOMPARE(ui.text("console"), "");
        QCOMPARE(ui.text("state"), "PAUSED");

        ui.press("Up");
        ui.press("Up");
        QCOMPARE(ui.text("console"), "set 2 Health.valu=4");
        ui.press("Down");
        QCOMPARE(ui.text("console"), "set 2 Health.value=4");
    }

    void aSnapshotOfAnUnknownGameOpensAndSaysWhyItCannotTick() {
        const QTemporaryDir folder;
        oecs::World world;
        world.set_game("dungeon");
        spawn(world, Health{4});
        oecs::save(world, std::filesystem::path(folder.filePath("cave.oecs").toStdString()));

        WindowDriver ui(folder.filePath("cave.oecs"));
        QVERIFY(ui.text("nextStep").contains("dungeon"));
        QVERIFY(!ui.item("play").isEnabled());
        ui.click("entity:2:v1");
        QCOMPARE(ui.text("field:Health.value"), "4");
    }

    void everyControlHasAnAccessibleName() {
        Editing ui(Bag{});
        ui.click("tab:Commands");
        const auto controls = WindowDriver::itemsWhere(ui.view().contentItem(), [](QQuickItem* item) {
            return item->inherits("QQuickAbstractButton") || item->inherits("QQuickTextField") ||
                   item->inherits("QQuickComboBox");
        });
        QVERIFY(controls.size() > 20);
        for (QQuickItem* control : controls) {
            const QAccessibleInterface* accessible = QAccessible::queryAccessibleInterface(control);
            QVERIFY2(accessible && !accessible->text(QAccessible::Name).isEmpty(), control->metaObject()->className());
        }
    }

    void textStandsOutFromEverySurfaceInBothThemes() {
        WindowDriver ui;
        const auto theme = [&](const QString& name) {
            return QQmlExpression(qmlContext(&ui.view()), &ui.view(), "Theme." + name).evaluate();
        };
        const auto brightness = [&](const char* name) { return luminance(theme(name).value<QColor>()) + 0.05; };
        for (const bool dark : {true, false}) {
            QCOMPARE(theme("dark").toBool(), dark);
            for (const char* text : {"text", "muted", "accent", "added", "removed", "modified"}) {
                for (const char* surface : {"window", "panel", "raised", "hover", "selection"}) {
                    const double ratio = brightness(text) / brightness(surface);
                    QVERIFY2(std::max(ratio, 1 / ratio) >= 4.5, qPrintable(QString("%1 on %2").arg(text, surface)));
                }
            }
            ui.press("Ctrl+Shift+T");
        }
    }
};

QTEST_MAIN(EditingTest)
#include "editing_test.moc"
