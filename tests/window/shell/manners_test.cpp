#include "../fixtures.hpp"

#include <oecs/history/store_options.hpp>

#include <QClipboard>
#include <QGuiApplication>

using namespace sample;

class MannersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anEntityIsNotYetCreatedBeforeItWasMadeAndDestroyedAfterItsEnd() {
        WindowDriver ui("tictactoe");
        for (const char* line : {"tick 2", "create", "tick"}) {
            ui.runLine(line);
        }
        const QString entity = ui.inspector.selection()->entityText();
        ui.runLine("add " + entity + " Name");
        QVERIFY(ui.find("field:Name.text"));
        ui.runLine("destroy " + entity);
        QVERIFY(ui.find("destroyed"));
        ui.runLine("goto 1");
        QVERIFY(ui.find("unborn") && !ui.find("destroyed") && !ui.find("field:Name.text"));
    }

    void aNoticeCoversNoPanelAndUsesLabelsAndTheWindowsWords() {
        AnnAndBob ui;
        ui.inspector.notices()->show(Notices::Error, "entity 2:v1 hit 3:v1, not 9:v1;\nadd the rest, or give --pad");
        ui.settle();
        QCOMPARE(ui.text("noticeText"), "Ann (2) hit Bob (3), not 9:v1;\nadd the rest, or tick Pad short rows");
        const QQuickItem& notice = ui.item("notice");
        QVERIFY(notice.mapToScene({0, notice.height()}).y() <= ui.item("stepLogical").mapToScene({}).y());
    }

    void aMenuOpensAfterAnotherWasClosedWithEscape() {
        WindowDriver ui;
        const auto pointAndClick = [&](const QString& title) {
            const auto found = WindowDriver::itemsWhere(
                ui.view().contentItem(), [&](QQuickItem* item) { return item->property("text") == title; });
            QTest::mouseMove(&ui.view(), centreOf(*found.at(0)));
            ui.settle();
            ui.clickText(title);
        };
        pointAndClick("&File");
        ui.press("Escape");
        pointAndClick("&Help");
        QVERIFY(ui.find("showHelp"));
    }

    void escapePutsAnAnswerAwayAndTheScrollbackKeepsIt() {
        AnnAlone ui(Health{10});
        ui.runLine("set 2 Health.valu=4");
        const QString refusal = ui.text("consoleReply");
        ui.runLine("help");
        QCOMPARE(ui.text("showScrollback"), "Show all");
        ui.press("Escape");
        QCOMPARE(ui.text("consoleReply"), "");
        ui.click("showScrollback");
        QVERIFY(ui.text("scrollback").startsWith("> set 2 Health.valu=4\n" + refusal + "\n> help\n"));
        QVERIFY(ui.text("scrollback").contains("drain"));
    }

    void controlCCopiesWhatHasTheFocus() {
        AnnAlone ui(Health{10});
        ui.click("toggle:Health");
        ui.item("toggle:Health").forceActiveFocus();
        ui.press("Ctrl+C");
        const QString component = QGuiApplication::clipboard()->text();
        QVERIFY(component.contains("10") && !component.contains("Ann"));
        ui.press("Ctrl+Shift+C");
        QVERIFY(QGuiApplication::clipboard()->text().contains("Ann"));
    }

    void theFontSizeIsRememberedAndRowsGrowWithIt() {
        const Folder folder;
        const QString settings = folder.filePath("font.ini");
        {
            WindowDriver ui("blackjack", settings);
            for (int step = 0; step < 6; ++step) {
                ui.press("Ctrl+=");
            }
            QTRY_COMPARE(ui.item("entity:3:v1").height(), 33);
        }
        WindowDriver ui("blackjack", settings);
        QCOMPARE(ui.item("entity:3:v1").height(), 33);
        ui.press("Ctrl+0");
        QTRY_COMPARE(ui.item("entity:3:v1").height(), 22);
    }

    void aHistoryLeftByACrashIsOfferedOpenedAndDiscarded() {
        const QDir stores(QString::fromStdString(oecs::store_folder().native()));
        const QString left = stores.filePath("blackjack-1.oecsrec");
        QVERIFY(stores.mkpath(".") && QFile::copy(OECS_SOURCE_DIR "/resources/samples/blackjack.oecsrec", left));
        WindowDriver ui;
        ui.click("left:blackjack-1.oecsrec");
        QVERIFY(ui.text("tick").toInt() > 0);
        ui.press("Ctrl+W");
        ui.click("discard:blackjack-1");
        QVERIFY(QFile::exists(left));
        ui.click("discardHistory");
        QVERIFY(!QFile::exists(left) && !ui.find("left:blackjack-1.oecsrec"));
    }

    void helpHasTheManual() {
        WindowDriver ui;
        ui.clickText("&Help");
        ui.clickText("Manual");
        QVERIFY(ui.text("manualText").startsWith("# The inspector"));
        ui.click("page:contributing.md");
        QVERIFY(ui.text("manualText").contains("Adding a panel"));
    }
};

OECS_TEST_CLASS(MannersTest);
#include "manners_test.moc"
