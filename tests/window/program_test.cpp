#include <support/drop_files.hpp>
#include <support/outdated_save.hpp>
#include <support/window_driver.hpp>

#include <models/entities/search.hpp>
#include <models/shell/console.hpp>
#include <models/shell/file_names.hpp>
#include <oecs/debug/session.hpp>

#include <QProcess>
#include <QTemporaryDir>

namespace {

const QString savedBlackjack = OECS_SOURCE_DIR "/resources/samples/blackjack.oecs";

struct Outcome {
    int status = -1;
    QString output;
    QString errors;
};

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void drop(WindowDriver& ui, const QString& path) {
    dropFiles(ui.view(), {path});
}

} // namespace

class ProgramTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(folder_.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : QString();
    }

    Outcome run(const QStringList& arguments, bool offscreen = true) const {
        QProcessEnvironment environment;
        environment.insert("HOME", folder_.filePath("home"));
        environment.insert("XDG_RUNTIME_DIR", folder_.path());
        environment.insert("LANG", "C.UTF-8");
        if (offscreen) {
            environment.insert("QT_QPA_PLATFORM", "offscreen");
        }
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(OECS_INSPECTOR, arguments);
        program.waitForFinished(120'000);
        return {program.exitCode(), program.readAllStandardOutput(), program.readAllStandardError()};
    }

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

    void anIllegalCommandIsShownWithItsReason() {
        WindowDriver ui("blackjack");
        ui.runLine("Hit");
        ui.press("F8");
        QVERIFY(ui.text("noticeText").contains("Hit"));
        ui.click("tab:Commands");
        QVERIFY(ui.textsIn("commandLog").contains("failed"));
    }

    void everyGameAndSampleShowsItsViewAndPlays() {
        WindowDriver ui;
        const Document& document = *ui.inspector.document();
        QVERIFY(document.games().size() >= 2 && document.samples().size() >= 2);
        for (const QVariant& entry : document.games() + document.samples()) {
            QVERIFY(ui.inspector.document()->openNow({.source = entry.toMap()["source"].toString()}));
            ui.settle();
            QCOMPARE(ui.item("gameView").property("error").toString(), "");
            ui.press("Shift+F10");
            ui.press("Ctrl+Shift+T");
            QVERIFY(!ui.find("notice"));
        }
    }

    void aViewsSwitchEditsTheWorld() {
        WindowDriver ui("tictactoe");
        ui.click("entity:singleton");
        ui.clickText("Autoplay");
        QCOMPARE(ui.text("field:Autoplay.enabled"), "true");
        QVERIFY(!ui.inspector.document()->undoText().isEmpty());
    }

    void aBadFileIsNamedAndTheOpenWorldStays() {
        WindowDriver ui("tictactoe");
        ui.press("F10");
        const QByteArray whole = contentsOf(savedBlackjack);
        for (const QString& path : {folder_.filePath("missing.oecs"), write("empty.oecs", ""),
                                    write("torn.oecs", whole.left(whole.size() / 2)), write("text.oecs", "hello")}) {
            drop(ui, path);
            QVERIFY(ui.text("noticeText").contains(QFileInfo(path).fileName()));
            QCOMPARE(ui.text("tick"), "1");
            ui.click("dismissNotice");
        }
    }

    void leavingUnsavedEditsAsksFirst() {
        const QString path = write("my wörld #1.oecs", contentsOf(savedBlackjack));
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
        const QString path = write("board.oecs", contentsOf(savedBlackjack));
        WindowDriver ui("tictactoe");
        ui.press("F10");
        ui.press("Ctrl+S");
        ui.type(folder_.path());
        ui.press("Return");
        ui.type("board");
        ui.press("Return");
        QVERIFY(ui.text("replaceWarning").contains(path));
        QCOMPARE(contentsOf(path), contentsOf(savedBlackjack));
        ui.clickText("Replace");
        QTRY_VERIFY(ui.view().title().startsWith("board.oecs"));

        ui.press("Ctrl+W");
        ui.press("Ctrl+O");
        ui.type("board.oecs");
        ui.click("chooseFile");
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

        write("old.oecs", contentsOf(savedBlackjack));
        ui.runLine("create");
        ui.press("Ctrl+W");
        ui.click("saveEdits");
        QVERIFY(ui.text("question").contains("another program has written to it"));
        ui.click("saveFile");
        ui.fill("fileName", folder_.filePath("mine"));
        ui.press("Return");
        QTRY_VERIFY(ui.find("startPage"));
        QCOMPARE(contentsOf(path), contentsOf(savedBlackjack));
        QCOMPARE(oecs::read_snapshot_header(folder_.filePath("mine.oecs").toStdString()).game, "tictactoe");
    }

    void noOutputOfTheWindowReplacesAFileOfAnotherKind() {
        const QString notes = write("notes.oecs", "precious");
        const QString table = write("table.csv", contentsOf(savedBlackjack));
        WindowDriver ui("tictactoe");
        const auto replace = [&](const QString& path) {
            ui.fill("fileName", path);
            ui.press("Return");
            ui.clickText("Replace");
        };
        ui.press("Ctrl+S");
        replace(notes);
        QVERIFY(ui.text("noticeText").contains("it holds text, not a snapshot"));
        ui.click("dismissNotice");
        ui.click("tab:Table");
        ui.click("exportTable");
        replace(table);
        QVERIFY(ui.text("noticeText").contains("it holds a snapshot, not text"));
        const Outcome shot = run({table, "--screenshot", table});
        QVERIFY2(shot.status == 2 && shot.errors.contains("it holds a snapshot, not a picture"),
                 qPrintable(shot.errors));
        QCOMPARE(contentsOf(notes), "precious");
        QCOMPARE(contentsOf(table), contentsOf(savedBlackjack));
    }

    void exportingOverConsoleLinesAsksFirst() {
        const QString lines = write("bug.oecs.txt", "expect 1 Mark");
        WindowDriver ui("tictactoe");
        ui.press("F10");
        ui.click("exportRange");
        ui.item("exportForm").setProperty("currentIndex", 1);
        ui.click("chooseExport");
        ui.fill("fileName", folder_.filePath("bug"));
        ui.press("Return");
        QCOMPARE(ui.text("replaceWarning"), lines + " is there already.");
        QCOMPARE(contentsOf(lines), "expect 1 Mark");
        ui.clickText("Replace");
        QTRY_VERIFY(contentsOf(lines).endsWith("tick\n"));
    }

    void aNameThatIsNotUtf8IsListedOpenedSavedAndRemembered() {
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
            ui.press("Ctrl+O");
            ui.type(place.path());
            for (const char* key : {"Return", "Down", "Return", "Down", "Return"}) {
                ui.press(key);
            }
            tickAndSave(ui);
        }
        WindowDriver ui({}, settings);
        ui.click("recent:" + pathText(file.filename()));
        tickAndSave(ui);
        dropUrls(ui.view(), {QUrl("file://" + place.path() + "/d%E9j%E0/K%F6nig.oecs")});
        tickAndSave(ui);
        QCOMPARE(oecs::read_snapshot_header(file).tick, 3U);

        QProcess shell;
        shell.start("sh", {"-c", "cd \"$1\"/d* && \"$0\" K*.oecs --screenshot `printf '\\351.png'`", OECS_INSPECTOR,
                           place.path()});
        QVERIFY(shell.waitForFinished(120'000));
        QVERIFY2(std::filesystem::exists(file.parent_path() / "\xE9.png"), shell.readAllStandardError());
    }

    void everyNameComesBackFromItsText() {
        for (const char* name :
             {"", "/a//b/", "wörld 😀", "\xFF", "é/\xE9", "\xF4\x8F\xBA\x80", "\xED\xA0\x80", "\xEF\xBB\xBFx"}) {
            QCOMPARE(toPath(pathText(name)).native(), name);
        }
        QCOMPARE(pathText("wörld 😀"), "wörld 😀");
    }

    void twoWindowsKeepEachOthersQueriesFilesAndLines() {
        const QString settings = folder_.filePath("both.ini");
        WindowDriver first({}, settings);
        WindowDriver second({}, settings);
        const auto searchOf = [](WindowDriver& ui) { return ui.view().findChild<Search*>(); };
        for (const auto& [ui, name] : {std::pair{&first, "Card"}, {&second, "Hand"}}) {
            QVERIFY(ui->inspector.document()->openNow({.source = write(name, contentsOf(savedBlackjack))}));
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

    void aScreenshotIsWrittenWithoutTouchingSettings() {
        const QString path = folder_.filePath("shot.png");
        const Outcome outcome = run({savedBlackjack, "-e", "Hit", "-e", "tick", "--screenshot", path});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(QImage(path).size(), QSize(1280, 720));
        QVERIFY(!QFile::exists(folder_.filePath("home/.config/oecs")));
    }

    void badUsageGetsOneLineAndNoPicture_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("option") << QStringList{"--colour"} << "colour";
        QTest::newRow("seed") << QStringList{"blackjack", "--seed", "x"} << "--seed";
        QTest::newRow("source") << QStringList{"nowhere.oecs"} << "nowhere.oecs";
        QTest::newRow("line") << QStringList{"blackjack", "-e", "Hitt"} << "\"Hit\"";
    }
    void badUsageGetsOneLineAndNoPicture() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        const Outcome outcome = run(arguments << "--screenshot" << folder_.filePath("none.png"));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains(cause) && outcome.errors.count('\n') == 1, qPrintable(outcome.errors));
        QVERIFY(!QFile::exists(folder_.filePath("none.png")));
    }

    void withNoDisplayHelpWorksAndTheWindowSaysWhatToDo() {
        QVERIFY(run({"--help"}, false).output.contains("Examples:"));
        QVERIFY(run({"--version"}, false).output.startsWith("oecs-inspector 1."));
        const Outcome outcome = run({"blackjack"}, false);
        QCOMPARE(outcome.status, 2);
        QVERIFY(outcome.errors.contains("QT_QPA_PLATFORM=offscreen"));
    }
};

QTEST_MAIN(ProgramTest)
#include "program_test.moc"
