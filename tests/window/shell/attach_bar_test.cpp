#include "../fixtures.hpp"

#include <support/fountain.hpp>

#include <models/shell/notices.hpp>
#include <models/shell/remote_game.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/remote/attachment.hpp>

#include <QTemporaryDir>

#include <csignal>

using namespace sample;

namespace {

struct Attached : WindowDriver {
    Attached() {
        if (!inspector.document()->openNow({.source = "fountain", .attach = true})) {
            throw std::runtime_error(inspector.notices()->text().toStdString());
        }
        settle();
    }

    oecs::Attachment& game() const { return *inspector.session()->attachment(); }
    quint64 tick() const { return text("tick").toULongLong(); }
    /// Returns once the game has, and all that it did before is shown.
    void pause() {
        click("play");
        press("F8");
    }
};

/// Runs `action` from within the call that waits for the game.
void whenTheDialogShows(Attached& window, const std::function<void()>& action) {
    QTimer::singleShot(20, &window.inspector, [&window, action] {
        window.find("cancelWork") ? action() : whenTheDialogShows(window, action);
    });
}

} // namespace

class AttachBarTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

private Q_SLOTS:
    void init() { qputenv("OECS_SOCKET_DIR", folder_.emplace().filePath("sockets").toUtf8()); }

    void theStartPageListsGamesAsTheyComeAndGoAndAttachesToOne() {
        WindowDriver window;
        Fountain first;
        Fountain second;
        QTRY_VERIFY_WITH_TIMEOUT(window.find("running:attach:" + second.id), patience);
        QCOMPARE(window.text("running:attach:" + first.id), first.id);
        first.kill();
        QTRY_VERIFY_WITH_TIMEOUT(!window.find("running:attach:" + first.id), patience);
        window.settle();
        QCOMPARE(window.text("running:attach:" + second.id), "fountain");
        window.click("running:attach:" + second.id);
        QTRY_VERIFY_WITH_TIMEOUT(window.find("attachBar"), patience);
        QTRY_COMPARE_WITH_TIMEOUT(window.text("attachStatus"),
                                  "Attached to fountain, process " + second.id.section('@', 1), patience);
        QCOMPARE(window.text("state"), "RUNNING");
        const QString tick = window.text("tick");
        QTRY_VERIFY_WITH_TIMEOUT(window.text("tick") != tick, patience);
    }

    void pauseStepEditUndoAndBreakpointsReachTheGame() {
        const Fountain game;
        Attached window;
        window.pause();
        QCOMPARE(window.text("state"), "PAUSED");
        const quint64 tick = window.tick();
        window.press("F11");
        QCOMPARE(window.text("nextStep"), "next: Fall");
        window.press("F10");
        QCOMPARE(window.tick(), tick + 1);

        const auto count = [&](const char* query) {
            return oecs::TextQuery(window.inspector.session()->world(), query).count();
        };
        window.runLine("add 2 Name text=\"mine\"");
        QCOMPARE(count("Name.text == \"mine\""), 1U);
        window.inspector.document()->undo();
        QCOMPARE(count("Name"), 0U);

        window.runLine("break system splash");
        window.click("play");
        QTRY_COMPARE_WITH_TIMEOUT(window.text("state"), "PAUSED", patience);
        QTRY_COMPARE_WITH_TIMEOUT(window.text("noticeText"),
                                  QString("Stopped in tick %1: splash is about to run").arg(tick + 2), patience);
        for (const char* title : {"Table", "Graph", "Commands", "Systems", "Observers", "Problems"}) {
            window.window.showPanel(title);
            window.settle();
        }

        window.click("detach");
        QVERIFY(window.find("startPage"));
        QCOMPARE(oecs::attach("fountain")->attachment()->state(), oecs::Attachment::State::Running);
    }

    void thePastIsLeftOnlyByResumingTheGameFromIt() {
        const Fountain game;
        Attached window;
        QTRY_VERIFY_WITH_TIMEOUT(window.tick() > 5, patience);
        window.pause();
        const quint64 tick = window.tick();
        QVERIFY(!window.find("resumeHere"));
        window.press("Ctrl+Left");
        window.press("Ctrl+Left");
        QCOMPARE(window.text("state"), "PAST");
        window.press("F10");
        QVERIFY(window.text("noticeText").endsWith("resume the game from here"));
        window.click("resumeHere");
        window.click("confirmResume");
        QCOMPARE(window.text("state"), "PAUSED");
        QCOMPARE(window.tick(), tick - 2);
        window.press("F10");
        QCOMPARE(window.tick(), tick - 1);
    }

    void aRequestIsWaitedForAsLongAsItTakes() {
        const Fountain game;
        Attached window;
        window.pause();
        const quint64 tick = window.tick();
        game.signal(SIGSTOP);
        auto* doomed = new QObject;
        const QPointer<QObject> watched = doomed;
        whenTheDialogShows(window, [&] {
            doomed->deleteLater();
            window.settle();
            game.signal(SIGCONT);
            // An item whose handler made the request has to outlast the wait.
            QVERIFY(watched);
        });
        window.press("F10");
        QCOMPARE(window.tick(), tick + 1);
        QCOMPARE(window.inspector.notices()->text(), "");
        QTRY_VERIFY(!window.find("cancelWork") && !watched);
    }

    void aGameThatHangsOrDiesLeavesTheWindowAliveAndCanBeReconnectedTo() {
        Fountain game;
        Attached window;
        QTRY_VERIFY_WITH_TIMEOUT(window.tick() > 5, patience);
        game.signal(SIGSTOP);
        QTRY_VERIFY_WITH_TIMEOUT(window.text("attachStatus").contains("has not answered for"), patience);
        whenTheDialogShows(window, [&] { window.click("cancelWork"); });
        window.press("F10");
        QCOMPARE(window.text("noticeText"), "cancelled; the game will not do this, unless it has begun to");
        QTRY_VERIFY(!window.find("cancelWork"));

        game.kill();
        QTRY_COMPARE_WITH_TIMEOUT(window.text("attachStatus"),
                                  "The game has died. Its history stays here, and can be saved.", patience);
        QVERIFY(!window.item("stepLogical").isEnabled() && !window.find("reconnect"));
        QVERIFY(window.item("play").isEnabled());
        window.press("Ctrl+Left");
        QCOMPARE(window.text("state"), "PAST");
        window.click("saveHistory");
        QVERIFY(window.find("chooseExport"));
        window.press("Escape");

        const Fountain again;
        QTRY_VERIFY_WITH_TIMEOUT(window.find("reconnect"), patience);
        window.settle();
        window.click("reconnect");
        QTRY_COMPARE_WITH_TIMEOUT(window.text("state"), "RUNNING", patience);
        QCOMPARE(QString::fromStdString(window.game().game().id), again.id);
        window.click("detach");
        window.click("discardRecording");
        QVERIFY(window.find("startPage"));
    }

    void theHistoryOfAGameThatHasDiedIsNotDroppedUnasked() {
        Fountain game;
        Attached window;
        QTRY_VERIFY_WITH_TIMEOUT(window.tick() > 5, patience);
        game.kill();
        QTRY_VERIFY_WITH_TIMEOUT(window.find("saveHistory"), patience);
        const quint64 tick = window.inspector.session()->world().tick();
        window.press("Ctrl+Q");
        window.click("keepRecording");
        QVERIFY(window.view().isVisible());
        window.press("Ctrl+W");
        window.click("saveRecording");
        window.chooseFile(folder_->filePath("crash"));
        QTRY_VERIFY_WITH_TIMEOUT(window.find("startPage"), patience);
        QCOMPARE(oecs::Session::open({.name = folder_->filePath("crash.oecsrec").toStdString()})->world().tick(), tick);
    }
};

OECS_TEST_CLASS(AttachBarTest);
#include "attach_bar_test.moc"
