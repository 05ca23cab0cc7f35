// The steps of docs/bug-hunt.md.

#include "../fixtures.hpp"

#include <oecs/debug/console.hpp>

using namespace sample;

namespace {

struct Hunt : GameWindow {
    using GameWindow::GameWindow;

    /// Runs lines without drawing in between, as `-e` does.
    void play(const std::vector<std::string>& lines) {
        for (const std::string& line : lines) {
            oecs::Console{*inspector.session()}.run(line);
        }
        publish(inspector);
        settle();
    }

    RowModel& answer() const { return *item("whyRows").property("source").value<RowModel*>(); }
    QString cell(int row, const char* role) const { return answer().get(row, role).toString(); }
    /// "Health.hp 64 → -103 by curses · tick 500".
    QString line(int row) const {
        return cell(row, "subject") + ' ' + cell(row, "values") + " by " + cell(row, "origin");
    }

    void awaitAnswer() {
        QTRY_VERIFY_WITH_TIMEOUT(find("whyRows") && answer().count() > 0 && !find("whyBusy"), patience);
        settle();
    }

    void open(int row) {
        QMetaObject::invokeMethod(&item("whyRows"), "reveal", Q_ARG(int, row));
        settle();
        click("whyRow:" + QString::number(row));
        awaitAnswer();
    }

    /// The subjects of a row's first three inputs.
    QStringList firstInputs(int row) const {
        QStringList subjects;
        const int level = cell(row, "level").toInt();
        for (++row; row < answer().count() && cell(row, "level").toInt() > level; ++row) {
            if (cell(row, "level").toInt() == level + 1) {
                subjects << cell(row, "subject");
            }
        }
        return subjects.mid(0, 3);
    }
};

} // namespace

class BugHuntTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theNegativeHealthIsFourClicksFromItsFirstCause() {
        Hunt w("outpost", 1);
        w.view().resize(1600, 1000);
        w.play({"set singleton Bugs.negative_health=true", "tick 510"});
        typeQuery(w, "Health.hp < 0");
        QTRY_VERIFY(w.find("entity:63:v1"));
        w.click("entity:63:v1");

        w.click("menu:Health.hp");
        w.clickText("Why is this so?");
        w.awaitAnswer();
        QCOMPARE(w.line(0), "Health.hp 64 → -103.03999 by curses · tick 500");
        QVERIFY(w.textsIn("whySource").contains("health.hp -= health.hp * curse.damage;"));
        QCOMPARE(w.firstInputs(0), QStringList({"Curse.damage", "Health.hp", "Curse.ripe_at"}));

        w.open(1);
        QVERIFY(w.text("nextStep").startsWith("tick 300, after hexes"));
        QCOMPARE(w.text("whyLoop:21:v1"), "Shaman 21");
        QCOMPARE(w.line(2), "Shaman.power 0 → 261 by channel · tick 200");
        w.open(2);
        QCOMPARE(w.inspector.selection()->entityText(), "21:v1");
        QCOMPARE(w.line(3), "Totem.charges 0 → 255 by rituals · tick 100");
        QVERIFY(w.cell(3, "place").startsWith("magic.cpp:"));

        w.open(3);
        QVERIFY(w.textsIn("whySource").contains("--totem.charges;"));
        QCOMPARE(w.firstInputs(3), QStringList({"Totem.charges", "Bugs.negative_health", "Calendar.now"}));
        w.picture("hunt-why");
    }

    void aNaNIsOneClickFromItsOrigin() {
        Hunt w("outpost", 1);
        w.play({"set singleton Bugs.spreading_nan=true", "tick 300"});
        w.showPanel("Problems");
        const auto buttons = WindowDriver::itemsWhere(
            &w.item("problemLog"), [](const QQuickItem* item) { return item->objectName().startsWith("whyProblem:"); });
        QVERIFY(buttons.size() > 1);
        w.click(
            **std::ranges::max_element(buttons, {}, [](const QQuickItem* item) { return item->mapToScene({}).y(); }));
        w.awaitAnswer();
        const int last = w.answer().count() - 1;
        QVERIFY(last > 0);
        QVERIFY2(w.line(last).contains("→ nan by separate"), qPrintable(w.line(last)));
        QCOMPARE(w.cell(last, "badge"), "made from finite numbers");
        QVERIFY(w.text("nextStep").contains("after separate"));
        QVERIFY(w.textsIn("whySource").contains("glm::normalize(away)"));
        w.picture("hunt-nan");
    }

    void theBonusBugIsHuntedDown() {
        Hunt w("bonus-blackjack");
        w.dragLogsDown();
        w.run({"PlaceBet", "tick", "Hit", "tick", "Stand", "tick 3", "NewRound", "tick"});
        w.click("entity:3:v1");
        QVERIFY(w.textsIn("row:Chips.amount").contains("tick 5 · PayBonus · AwardBonus"));

        w.click("field:Chips.amount");
        QCOMPARE(w.text("field:Chips.amount"), "1030");
        w.press("Ctrl+H");
        QCOMPARE(w.textsIn("writes").count("PayBonus · AwardBonus"), 4);
        w.picture("hunt-history");

        w.click("why:3");
        w.awaitAnswer();
        QCOMPARE(w.line(1), "command PayBonus.amount 5 by AwardBonus · tick 3");
        w.click("whyToggle:1");
        w.awaitAnswer();
        QVERIFY2(w.firstInputs(1).contains("Hand.total") && w.firstInputs(1).contains("Hand.cards"),
                 qPrintable(w.firstInputs(1).join(' ')));
        QVERIFY(w.line(2).endsWith("tick 2"));

        w.showPanel("Breakpoints");
        w.click("write:3");
        w.choose("breakpointKind", "a command runs");
        w.fill("breakpointText", "PayBonus");
        w.press("Return");
        w.click("searchBack:0");
        QTRY_VERIFY(w.text("nextStep").startsWith("tick 2, after PayBonus"));
        w.click("breakpointOn:0");

        w.click("amend:3");
        QCOMPARE(w.text("amendedLine"), "PayBonus amount=5");
        w.click("skipCommand");
        QCOMPARE(w.where(), "PAUSED 6");
        QCOMPARE(w.text("field:Chips.amount"), "1025");

        w.press("Ctrl+B");
        w.click("compareBranch:1");
        QTRY_COMPARE(w.text("divergentTick"), "tick 3");
        QVERIFY(w.textsIn("divergence").contains("Chips.amount: 1000 in A, 995 in B"));
        w.picture("hunt-diff");
    }
};

OECS_TEST_CLASS(BugHuntTest);
#include "bug_hunt_test.moc"
