#include "../fixtures.hpp"

#include <support/drop_files.hpp>
#include <support/outdated_save.hpp>

#include <models/shell/file_names.hpp>
#include <models/shell/notices.hpp>

#include <QProcess>
#include <QTemporaryDir>

using namespace sample;

namespace {

void drop(WindowDriver& ui, const QString& path) {
    dropFiles(ui.view(), {path});
}

} // namespace

class FileFlowTest : public QObject {
    Q_OBJECT

    Folder folder_;

private Q_SLOTS:
    void aBadFileIsNamedAndTheOpenWorldStays() {
        WindowDriver ui("tictactoe");
        ui.press("F10");
        const QByteArray whole = contentsOf(savedBlackjack);
        for (const QString& path :
             {folder_.filePath("missing.oecs"), folder_.write("empty.oecs", ""),
              folder_.write("torn.oecs", whole.left(whole.size() / 2)), folder_.write("text.oecs", "hello")}) {
            drop(ui, path);
            QVERIFY(ui.text("noticeText").contains(QFileInfo(path).fileName()));
            QCOMPARE(ui.text("tick"), "1");
            ui.click("dismissNotice");
        }
    }

    void theSelectionOrTheMatchesAreSavedAsALevelAndMergedAsOneEdit() {
        WindowDriver ui("tictactoe");
        const auto choose = [&](const QString& item, const QString& name) {
            ui.clickText("&File");
            ui.clickText(item);
            ui.chooseFile(folder_.filePath(name));
            return ui.text("noticeText");
        };
        ui.click("entity:2:v1");
        QCOMPARE(choose("Save selection as a level…", "cell"), "Saved 1 entity as a level");
        ui.fill("query", "Cell.row == 0");
        QCOMPARE(choose("Save matches as a level…", "row"), "Saved 3 entities as a level");
        const oecs::World& world = ui.inspector.session()->world();
        QCOMPARE(choose("Merge a level…", "row.oecs"), "Merged 3 entities");
        folder_.write("prose.oecs", "hello");
        QVERIFY(choose("Merge a level…", "prose.oecs").contains("prose.oecs"));
        QCOMPARE(world.size(), 12U);
        ui.inspector.document()->undo();
        QCOMPARE(world.size(), 9U);
    }

    void leavingUnsavedEditsAsksFirst() {
        const QString path = folder_.write("my wörld #1.oecs", contentsOf(savedBlackjack));
        WindowDriver ui;
        drop(ui, path);
        ui.runLine("set singleton Autoplay.enabled=true");
        QVERIFY(ui.view().title().startsWith("my wörld #1.oecs *"));

        QVERIFY(!ui.view().close());
        ui.click("keepEdits");
        ui.press("Ctrl+W");
        ui.click("saveEdits");
        ui.click("recent:my wörld #1.oecs");
        ui.click("entity:singleton");
        QCOMPARE(ui.text("field:Autoplay.enabled"), "true");

        const QByteArray saved = contentsOf(path);
        ui.click("field:Autoplay.enabled");
        ui.press("Ctrl+W");
        ui.click("discardEdits");
        QVERIFY(ui.find("startPage"));
        QCOMPARE(contentsOf(path), saved);
    }

    void theFileDialogSavesOpensAndAsksBeforeReplacing() {
        const QString path = folder_.write("board.oecs", contentsOf(savedBlackjack));
        WindowDriver ui("tictactoe");
        ui.press("F10");
        ui.press("Ctrl+S");
        ui.chooseFile(folder_.path());
        ui.fill("fileNameTextField", "board");
        ui.press("Return");
        ui.clickText("Save");
        QVERIFY(ui.text("question").contains(path));
        QCOMPARE(contentsOf(path), contentsOf(savedBlackjack));
        ui.clickText("Replace");
        QTRY_VERIFY(ui.view().title().startsWith("board.oecs"));

        ui.press("Ctrl+W");
        ui.press("Ctrl+O");
        ui.chooseFile(path);
        QCOMPARE(ui.text("tick"), "1");
    }

    void savingOverWhatTheLoadDroppedOrAnotherProgramWroteAsksFirst() {
        const QString path = folder_.filePath("old.oecs");
        support::save_outdated(path.toStdString(), "tictactoe", "tictactoe::Cell");
        const QByteArray old = contentsOf(path);
        WindowDriver ui(path);
        ui.press("Ctrl+S");
        QVERIFY(ui.text("question").contains("Cell.colour"));
        ui.click("keepFile");
        QCOMPARE(contentsOf(path), old);
        ui.press("Ctrl+S");
        ui.clickText("Overwrite");
        QTRY_VERIFY(ui.inspector.document()->saving().isEmpty());
        QVERIFY(contentsOf(path) != old);

        folder_.write("old.oecs", contentsOf(savedBlackjack));
        ui.runLine("create");
        ui.press("Ctrl+W");
        ui.click("saveEdits");
        QVERIFY(ui.text("question").contains("another program has written to it"));
        ui.click("saveFile");
        ui.chooseFile(folder_.filePath("mine"));
        QTRY_VERIFY(ui.find("startPage"));
        QCOMPARE(contentsOf(path), contentsOf(savedBlackjack));
        QCOMPARE(oecs::read_snapshot_header(folder_.filePath("mine.oecs").toStdString()).game, "tictactoe");
    }

    void exportingOverConsoleLinesAsksFirst() {
        const QString lines = folder_.write("bug.oecs.txt", "expect 1 Mark");
        WindowDriver ui("tictactoe");
        ui.press("F10");
        ui.click("exportRange");
        ui.item("exportForm").setProperty("currentIndex", 1);
        ui.click("chooseExport");
        ui.chooseFile(folder_.filePath("bug"));
        QCOMPARE(ui.text("question"), lines + " is there already.");
        QCOMPARE(contentsOf(lines), "expect 1 Mark");
        ui.clickText("Replace");
        QTRY_VERIFY(contentsOf(lines).endsWith("tick\n"));
    }

    void aNameThatIsNotUtf8IsDroppedOpenedSavedAndRemembered() {
        const QTemporaryDir place;
        const std::filesystem::path root = place.path().toStdString();
        const std::filesystem::path file = root / "d\xE9j\xE0" / "K\xF6nig.oecs";
        std::filesystem::create_directory(file.parent_path());
        // Qt cannot remove such names.
        const auto cleanUp = qScopeGuard([&] { std::filesystem::remove_all(file.parent_path()); });
        oecs::Session::open({.name = "tictactoe"})->save(file);
        const QString settings = place.filePath("settings.ini");
        const auto tickAndSave = [&](WindowDriver& ui) {
            ui.item("tick");
            ui.press("F10");
            ui.press("Ctrl+S");
            QTRY_VERIFY(ui.inspector.document()->saving().isEmpty());
            ui.press("Ctrl+W");
        };
        {
            WindowDriver ui({}, settings);
            dropUrls(ui.view(), {QUrl("file://" + place.path() + "/d%E9j%E0/K%F6nig.oecs")});
            tickAndSave(ui);
        }
        WindowDriver ui({}, settings);
        ui.click("recent:" + pathText(file.filename()));
        tickAndSave(ui);
        QCOMPARE(oecs::read_snapshot_header(file).tick, 2U);

        QProcess shell;
        shell.start("sh", {"-c", "cd \"$1\"/d* && \"$0\" K*.oecs --screenshot `printf '\\351.png'`", OECS_INSPECTOR,
                           place.path()});
        QVERIFY(shell.waitForFinished(120'000));
        QVERIFY2(std::filesystem::exists(file.parent_path() / "\xE9.png"), shell.readAllStandardError());
    }

    void aCancelledOpenLeavesTheWorldAsItWas() {
        AnnAndBob ui;
        int answers = 0;
        ui.inspector.document()->open({"swarm"}, [&](bool) { ++answers; });
        QCOMPARE(ui.inspector.document()->opening(), "swarm");
        ui.inspector.document()->cancelOpening();
        // Files are read in turn, so this failure comes after any answer to the first.
        ui.inspector.document()->open("no such file.oecs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.inspector.notices()->text().contains("no such file.oecs"), 60'000);
        QCOMPARE(answers, 0);
        QCOMPARE(ui.text("selectionLabel"), "Ann");
    }

    void anEditMadeWhileSavingIsStillUnsaved() {
        AnnAndBob ui(Health{1});
        const QTemporaryDir folder;
        Document& document = *ui.inspector.document();
        document.saveAs(folder.filePath("a.oecs"));
        QCOMPARE(document.saving(), "a.oecs");
        ui.inspector.session()->edit().set({ui.ann}, ui.world.type_id<Health>(), "value", "2");
        QTRY_COMPARE(document.saving(), "");
        QVERIFY(document.hasFile() && document.isModified());
        document.undo();
        QVERIFY(!document.isModified());
    }

    void aCancelledSaveLeavesNoFile() {
        AnnAndBob ui;
        const QTemporaryDir folder;
        const std::filesystem::path place = folder.path().toStdString();
        const oecs::PendingSave pending = ui.inspector.session()->begin_save(place / "a.oecs");
        QVERIFY_THROWS_EXCEPTION(oecs::Cancelled, pending.write([](double) { return false; }));
        QVERIFY(std::filesystem::is_empty(place));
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

    void theSampleRecordingOpensFromTheStartPage() {
        WindowDriver w;
        w.click("sample:blackjack.oecsrec");
        QTRY_COMPARE(w.text("tick"), "120");
        QCOMPARE(w.inspector.document()->title(), "blackjack.oecsrec");
        QVERIFY(!w.inspector.document()->hasFile());
        w.click("toStart");
        QCOMPARE(w.text("state") + w.text("tick"), "PAST0");
    }
};

OECS_TEST_CLASS(FileFlowTest);
#include "file_flow_test.moc"
