#include "../fixtures.hpp"

#include <support/drop_files.hpp>
#include <support/packed_tables.hpp>

#include <models/shell/conversions.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/preferences.hpp>

#include <sys/stat.h>

using namespace sample;

namespace {

const QByteArray units = "Units of the northern campaign\n"
                         "id;Name.text;faction;hp;speed;upgrades to;colour;flying\n"
                         "1;Militia;Rangers;40;1,2;2;00e500;FALSE\n"
                         "2;Swordsman;Rangers;95;1,1;3;1f8a3c;FALSE\n"
                         "3;Champion;Rangers;180;1,05;;0b5d25;FALSE\n"
                         "4;Scout;Rangers;30;2,4;5;e5c100;FALSE\n"
                         "5;Outrider;Rangers;70;2,8;;b89b00;FALSE\n"
                         "\n"
                         "6;Fr\xF8stling;Jotnar;55;1,4;7;9ad1ff;FALSE\n"
                         "7;Ice giant;Jotnar;420;0,7;;4f9be0;FALSE\n"
                         "8;Raven;Jotnar;12;3,5;9;2b2b33;TRUE\n"
                         "9;Storm eagle;Jotnar;140;3,1;;6c6f8a;TRUE\n"
                         "10;Seer;Jotnar;45;1;;c39bff;FALSE\n";

class ImportDriver : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    void drop(const QStringList& paths) { dropFiles(view(), paths); }

    /// What the dialog says once its work is done.
    QString status() {
        if (!QTest::qWaitFor([&] { return !text("importStatus").endsWith("…"); }, 60'000)) {
            throw std::runtime_error("the dialog is still at work");
        }
        settle();
        return text("importStatus");
    }

    void enter(const QString& field, const QString& value) {
        fill(field, value);
        press("Return");
        status();
    }

    void choose(const QString& box, const QString& choice) {
        click(box);
        clickText(choice);
        status();
    }

    void toggle(const QString& box) {
        click(box);
        status();
    }

    void finish() {
        click("confirmImport");
        if (!QTest::qWaitFor([&] { return find("confirmImport") == nullptr; }, 60'000)) {
            throw std::runtime_error("the dialog stays open: " + textsIn("importFaults").toStdString());
        }
        settle();
    }

    const oecs::World& world() const { return inspector.session()->world(); }

    QString value(std::uint32_t id, const char* type) const {
        return toQt(oecs::preview(world().try_read(world().find(id), world().type_id(type)), 500));
    }

    /// For docs/screenshots, which names the folder.
    void picture(const QString& name) {
        if (const QString folder = qEnvironmentVariable("OECS_PICTURES"); !folder.isEmpty()) {
            QTest::mouseMove(&view(), {700, 66});
            settle();
            QVERIFY(view().grabWindow().save(folder + '/' + name + ".png"));
        }
    }
};

} // namespace

class ImportDialogTest : public QObject {
    Q_OBJECT

    Folder folder_;

private Q_SLOTS:
    void theStartPageImportsIntoANewWorldWithKeysLinksAndPrefabs() {
        QString notices;
        ImportDriver ui;
        ui.click("importFile");
        ui.chooseFile(folder_.write("units.csv", units));
        QVERIFY(ui.status().startsWith("Nothing can be imported"));
        QVERIFY2(ui.textsIn("fault:0").startsWith("units.csv, row 9, column 2:|the text is not UTF-8"),
                 qPrintable(ui.textsIn("fault:0")));
        QVERIFY(ui.textsIn("importColumn:1").contains("|Outrider|Fr\uFFFDstling|"));
        QCOMPARE(ui.item("encoding").property("displayText"), "Default: UTF-8");
        ui.choose("encoding", "Windows-1252");
        QCOMPARE(ui.status(), "Ready");
        QVERIFY2(ui.text("importSummary").startsWith("units.csv: 10 rows of 8 columns; Windows-1252, semicolons"),
                 qPrintable(ui.text("importSummary")));
        QCOMPARE(ui.item("decimal").property("displayText"), "Detect: comma");
        QCOMPARE(ui.text("columnFills:1"), "Name.text");
        QCOMPARE(ui.text("columnFills:2"), "a new field");
        QVERIFY(ui.textsIn("importColumn:1").contains("|Outrider|Frøstling|"));
        ui.toggle("columnKey:0");
        ui.choose("columnLink:5", "units.id");
        ui.toggle("importPrefabs");
        ui.picture("import");
        connect(ui.inspector.notices(), &Notices::changed, this, [&] { notices += ui.inspector.notices()->text(); });
        ui.finish();

        QVERIFY(ui.view().title().startsWith("units.csv *"));
        QCOMPARE(ui.world().size(), 10U);
        QCOMPARE(ui.value(2, "upgrades to"), "{source: 2:v1, target: 3:v1}");
        QVERIFY2(notices.startsWith("Imported units: 10 new prefabs"), qPrintable(notices));
        QVERIFY(ui.textsIn("entity:7:v1").contains("Frøstling|"));
        QVERIFY(ui.textsIn("entity:7:v1").contains("PREFAB|"));
        QVERIFY(ui.textsIn("row:3:v1").contains("|Swordsman|"));
    }

    void whatWasDetectedCanBeOverruledAndColumnsNamed() {
        ImportDriver ui;
        ui.drop({folder_.write("odd ü.csv", "a;b\n1,5;\xC0\n2;N/A\n")});
        ui.status();
        ui.choose("encoding", "Windows-1251");
        QVERIFY(ui.textsIn("importColumn:1").contains("|А|N/A|"));
        ui.enter("blanks", "N/A");
        QCOMPARE(ui.text("columnType:1"), "string?");
        ui.choose("decimal", "comma");
        QCOMPARE(ui.text("columnType:0"), "double");
        ui.toggle("keepAsText");
        QCOMPARE(ui.text("columnType:0"), "string");
        ui.choose("delimiter", "tab");
        QVERIFY(!ui.find("importColumn:1"));
        ui.choose("delimiter", "semicolon");
        ui.enter("headerRow", "first");
        QVERIFY(ui.item("headerRow").property("invalid").toBool());
        ui.enter("headerRow", "0");
        QCOMPARE(ui.text("columnName:0"), "column1");

        ui.enter("tableName", "Odd");
        ui.enter("columnName:0", "column2");
        QVERIFY(!ui.item("confirmImport").isEnabled());
        ui.enter("columnName:0", "<b>");
        ui.fill("columnName:1", "typed last");
        ui.finish();
        QCOMPARE(ui.value(3, "Odd"), "{<b>: \"1,5\", typed last: \"А\"}");
    }

    void rowsThatMayBeCommentsOrCaptionsOrTooLongAreTheUsersToDecide() {
        ImportDriver ui;
        ui.drop({folder_.write("tiles.csv", "glyph,cost,weight\n@,priceless,varies\n#,1,2\n.,3,4,x\n")});
        ui.status();
        QCOMPARE(ui.text("faultCount"), "2 errors");
        ui.enter("firstRow", "3");
        ui.toggle("extraColumns");
        QCOMPARE(ui.status(), "Ready");
        QVERIFY(ui.textsIn("importColumn:0").contains("|#|.|"));
        ui.enter("comment", "#");
        ui.finish();
        QCOMPARE(ui.world().size(), 1U);
        QCOMPARE(ui.value(2, "tiles"), "{glyph: \".\", cost: 3, weight: 4, column4: \"x\"}");
    }

    void twentyErrorsAreListedWithTheirPlacesAndNothingIsImported() {
        QByteArray cards = "Card.rank,Card.suit\nAce,Hearts\n";
        for (int row = 0; row < 25; ++row) {
            cards += "Queen,Harts\n";
        }
        ImportDriver ui("blackjack");
        const std::uint64_t revision = ui.inspector.session()->revision();
        ui.drop({folder_.write("cards.csv", cards)});
        QVERIFY(ui.status().startsWith("Nothing can be imported"));
        QCOMPARE(ui.text("columnFills:1"), "Card.suit");
        QCOMPARE(ui.text("faultCount"), "The first 20 of 25 errors");
        QVERIFY2(ui.textsIn("fault:0").startsWith("cards.csv, row 3, column 2 (Card.suit):|"),
                 qPrintable(ui.textsIn("fault:0")));
        QVERIFY(!ui.item("confirmImport").isEnabled());
        ui.click("fault:1");

        folder_.write("cards.csv", cards.replace("Harts", "Hearts"));
        ui.click("readAgain");
        QCOMPARE(ui.status(), "Ready");
        QVERIFY(!ui.find("importFaults"));
        ui.press("Esc");
        QVERIFY(!ui.find("confirmImport"));
        QCOMPARE(ui.inspector.session()->revision(), revision);
    }

    void aRunningGameTakesAnImportAsOneStepAndTheNextUpdatesByKey() {
        const QString path = folder_.write("extra.csv", "Name.text,Chips.amount\nGuest,5\nRival,6\n");
        ImportDriver ui("blackjack");
        const std::size_t before = ui.world().size();
        const auto guest = static_cast<std::uint32_t>(before + 2);
        ui.press("Space");
        ui.press("Ctrl+K");
        ui.type("import tab");
        ui.press("Return");
        ui.chooseFile(path);
        ui.status();
        ui.toggle("columnKey:0");
        ui.toggle("importPrefabs");
        ui.finish();
        QCOMPARE(ui.value(guest, "Chips"), "{amount: 5}");

        folder_.write("extra.csv", "Name.text,Chips.amount\nGuest,50\nRival,6\n");
        ui.clickText("&File");
        ui.clickText("Import tables…");
        ui.chooseFile(path);
        ui.finish();
        QCOMPARE(ui.value(guest, "Chips"), "{amount: 50}");
        QCOMPARE(ui.world().size(), before + 2);
        const std::uint64_t tick = ui.world().tick();
        QVERIFY(QTest::qWaitFor([&] { return ui.world().tick() > tick; }, 60'000));

        ui.press("Ctrl+Z");
        QCOMPARE(ui.value(guest, "Chips"), "{amount: 5}");
        ui.press("Ctrl+Z");
        QCOMPARE(ui.world().size(), before);
    }

    void aDatabaseAndACsvFileAreLinkedAndADamagedTableIsLeftOut() {
        using support::pack;
        const std::string bytes = support::database({{"Item", pack(R"([[1, "Sword", [1.5f, 2.0f]], [2, "Bow", []]])")},
                                                     {"Broken", pack("[[1], [xc1]]")},
                                                     {"Empty", pack("[]")}});
        ImportDriver ui("tictactoe");
        ui.runLine("create");
        ui.inspector.preferences()->setDark(false);
        ui.inspector.document()->open(folder_.write("master.dat", QByteArray::fromStdString(bytes)));
        ui.status();
        QVERIFY(ui.textsIn("fault:0").startsWith("master.dat, table Broken, row 2, column 1:|"));
        QVERIFY(!ui.find("encoding"));
        ui.toggle("include:Broken");
        ui.enter("columnName:0", "id");
        ui.click("addImportFile");
        ui.chooseFile(folder_.write("drops.csv", "chance,item\n0.5,2\n"));
        ui.status();
        QTest::mouseClick(&ui.view(), Qt::LeftButton, {}, ui.item("importTable:drops").mapToScene({90, 9}).toPoint());
        ui.settle();
        ui.choose("columnLink:1", "Item.id");
        ui.choose("importInto", "a new world");
        ui.click("confirmImport");
        ui.click("discardEdits");
        QVERIFY(QTest::qWaitFor([&] { return ui.view().title().startsWith("master.dat"); }, 60'000));
        QCOMPARE(ui.world().size(), 3U);
        QCOMPARE(ui.value(2, "Item"), "{id: 1, column2: \"Sword\", column3: [1.5, 2]}");
        QCOMPARE(ui.value(4, "item"), "{source: 4:v1, target: 3:v1}");
    }

    void readingLeavesTheWindowFreeAndCanBeStopped() {
        // A pipe that nobody has written to yet stands for a slow file.
        const QString slow = folder_.filePath("slow.csv");
        QCOMPARE(mkfifo(qPrintable(slow), 0600), 0);
        ImportDriver ui;
        ui.drop({folder_.write("first.csv", "a\n1\n"), slow});
        ui.settle();
        const QString during = ui.text("importStatus");
        const bool showsProgress = ui.find("importProgress") != nullptr;
        ui.click("stopReading");
        QFile pipe(slow);
        QVERIFY(pipe.open(QIODevice::WriteOnly) && pipe.write("b\n2\n") > 0);
        pipe.close();
        QCOMPARE(during, "Reading…");
        QVERIFY(showsProgress);
        QCOMPARE(ui.status(), "Stopped");
        QVERIFY(!ui.item("confirmImport").isEnabled());

        QVERIFY(QFile::remove(slow));
        ui.click("readAgain");
        ui.status();
        QVERIFY(ui.textsIn("fault:0").startsWith("slow.csv:|"));
        ui.click("fault:0");
        ui.click("removeImportFile");
        QCOMPARE(ui.status(), "Ready");
    }
};

OECS_TEST_CLASS(ImportDialogTest);
#include "import_dialog_test.moc"
