#include "../fixtures.hpp"

#include <QClipboard>
#include <QGuiApplication>

using namespace sample;

namespace {

/// The window on a world that logs about Ann in every tick, and warns in the second.
struct LoggingWindow : AnnAndBob {
    LoggingWindow() {
        inspector.session()->systems().add("greet", [this](oecs::Tick tick) {
            oecs::Pen{"talk", ann}.log("<b>Hello</b> ", tick.number);
            if (tick.number == 2) {
                oecs::Pen{"weather"}.warn("Rain");
            }
        });
        select({bob});
        click("tab:Log");
    }

    int rows() const { return item("messageLog").property("log").value<RowModel*>()->count(); }

    void openMenuOn(const QString& name) {
        QTest::mouseClick(&view(), Qt::RightButton, {}, item(name).mapToScene({-20, 8}).toPoint());
        settle();
    }
};

} // namespace

class LogPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMessageLeadsToItsEntityAndItsMoment() {
        LoggingWindow ui;
        QVERIFY(ui.textsIn("emptyLog").contains("No messages yet"));
        ui.runLine("tick 3");
        QTRY_COMPARE(ui.rows(), 4);
        ui.click("about:2:v1");
        QCOMPARE(ui.inspector.selection()->entity(), ui.ann);
        QVERIFY(ui.textsIn("messageLog").contains("1|greet|talk|Ann|<b>Hello</b> 1|"));
        ui.click("tick:1");
        QCOMPARE(ui.inspector.travel()->position(), "tick 1, after greet");
        QCOMPARE(ui.rows(), 1);
    }

    void messagesAreFilteredByWordsCategoryAndSelection() {
        LoggingWindow ui;
        ui.runLine("tick 3");
        QTRY_COMPARE(ui.rows(), 4);
        ui.fill("messageFilter", "rain");
        QCOMPARE(ui.rows(), 1);
        ui.press("Escape");
        ui.openMenuOn("tick:1");
        ui.clickText("Hide this category");
        QCOMPARE(ui.rows(), 1);
        ui.click("messageCategories");
        ui.click("choice:talk");
        ui.press("Escape");
        QCOMPARE(ui.rows(), 4);
        ui.click("messagesOfSelection");
        QVERIFY(ui.textsIn("emptyLog").contains("No message passes the filter"));
        ui.select({ui.ann});
        QCOMPARE(ui.rows(), 3);
    }

    void theLogIsCopiedAsATable() {
        LoggingWindow ui;
        ui.runLine("tick 2");
        QTRY_COMPARE(ui.rows(), 3);
        ui.openMenuOn("tick:1");
        ui.clickText("Copy all");
        QCOMPARE(QGuiApplication::clipboard()->text().trimmed(), "Tick\tWriter\tCategory\tEntity\tMessage\n"
                                                                 "1\tgreet\ttalk\tAnn\t<b>Hello</b> 1\n"
                                                                 "2\tgreet\ttalk\tAnn\t<b>Hello</b> 2\n"
                                                                 "2\tgreet\tweather\t\tRain");
    }
};

OECS_TEST_CLASS(LogPanelTest);
#include "log_panel_test.moc"
