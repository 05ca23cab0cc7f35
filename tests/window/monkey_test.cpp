// Random input to the real window. OECS_MONKEY_ACTIONS and OECS_MONKEY_SEED choose another run.

#include <modules/fixtures.hpp>
#include <support/confinement.hpp>
#include <support/fountain.hpp>
#include <support/monkey.hpp>
#include <support/sample_world.hpp>
#include <support/window_driver.hpp>

#include <models/dock/dock.hpp>
#include <models/shell/console.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>
#include <models/timeline/time_travel.hpp>

#include <oecs/history/store_options.hpp>
#include <oecs/remote/attachment.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <QQmlContext>
#include <QSignalSpy>

#include <map>

namespace sample {
struct Chimed {
    int times = 0;
};
OECS_EVENT(Chimed, times);

struct Chime {
    int times = 0;
    void run(oecs::World& world) {
        world.emit(Chimed{++times});
        if (times % 50 == 0) {
            throw std::runtime_error("cracked");
        }
    }
};
OECS_SYSTEM(Chime, times);
} // namespace sample

namespace {

constexpr int patience = 60'000;

int setting(const char* variable, int usual) {
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
}

std::string atHome(const QString& name) {
    return QDir::home().filePath(name).toStdString();
}

/// Notes which of a window's panels, menus, dialogs and choosers have been shown.
class Tour {
public:
    explicit Tour(const QQuickWindow& view) {
        for (QObject* part : view.findChildren<QObject*>()) {
            const bool isPanel = part->inherits("QQuickItem") && part->metaObject()->indexOfSignal("raised()") >= 0;
            const bool isPopup = part->inherits("QQuickPopup") && part->property("focus").toBool();
            // These show only while work is slow.
            if ((isPanel || isPopup) && !QByteArray(part->metaObject()->className()).startsWith("WorkDialog")) {
                const QQmlContext* context = qmlContext(part);
                const QString id = context->nameForObject(part);
                const QString type = QString(part->metaObject()->className()).section('_', 0, 0);
                shown_.emplace(QStringList{context->baseUrl().fileName(), type, id, part->property("title").toString()}
                                   .mid(0, id.isEmpty() ? 4 : 3)
                                   .join(' '),
                               std::make_unique<QSignalSpy>(part, SIGNAL(visibleChanged())));
            }
        }
    }

    QStringList missed() const {
        QMap<QString, bool> shown;
        for (const auto& [name, spy] : shown_) {
            shown[name] |= !spy->isEmpty();
        }
        return shown.keys(false);
    }

private:
    std::multimap<QString, std::unique_ptr<QSignalSpy>> shown_;
};

/// The window, with the worlds that it is given in turn.
class Stage : public WindowDriver {
public:
    explicit Stage(unsigned seed) : WindowDriver({}, QDir::home().filePath("settings.ini")), monkey(view(), seed) {}

    void setScene(int number) {
        closePopups();
        monkey.note(QString("scene %1").arg(number));
        monkey.explorer.forgetLast();
        layOutFiles();
        fountain_.reset();
        // Each leads on to a dialog that chance alone takes thousands of actions to find.
        switch (number % 18) {
        case 0:
            playSample();
            // The first time, the monkey cannot have folded these rows away.
            lead({"pick:Bag.owner"});
            closePopups();
            return lead({"grow:Bag.prices"});
        case 1:
            play("blackjack", {"set singleton Autoplay.enabled=true", "Hit", "tick 30"});
            showPanel("Commands");
            return lead({"replayCommand:"});
        case 2:
            attach();
            closePopups();
            return lead({"resumeHere"});
        case 3:
            reloadModule();
            return lead({"&File", "Reload report…"});
        case 4:
            play(":/oecs/samples/swarm.oecs", {"tick 3"});
            return lead({"exportRange", "chooseExport"});
        case 5:
            playSampleInFullView();
            showPanel("Selection");
            return lead({"pick:Bag.owner"});
        case 6:
            play("tictactoe", {"PlaceMark row=0 column=0", "set singleton Autoplay.enabled=true", "tick 5"});
            showPanel("Table");
            lead({"exportTable"});
            if (find("fileDialogListView")) {
                chooseFile(QDir::home().filePath("items"));
            }
            return lead({"discardReplaced"});
        case 7:
            play(":/oecs/samples/blackjack.oecsrec", {"goto 3", "tick"});
            showPanel("Diff");
            return lead({"diffChoicesA", "File…"});
        case 8:
            playSample();
            return lead({"&File", "Open sample"});
        case 9:
            playSample();
            inspector.session()->save(atHome("gameless.oecs"));
            play(QDir::home().filePath("gameless.oecs"), {});
            return lead({"chooseGame"});
        case 10:
            play(QDir::home().filePath("tictactoe.oecs"), {});
            oecs::save(oecs::World{}, atHome("tictactoe.oecs"));
            return press("Ctrl+S");
        case 11:
            attach();
            fountain_.reset();
            await([&] { return inspector.remote()->holdsUnsavedHistory(); });
            press("Ctrl+W");
            return lead({"saveRecording"});
        case 12:
            playSampleInFullView();
            for (const QStringList& way : QList<QStringList>{{"&File", "New world"},
                                                             {"&File", "Open recent"},
                                                             {"&File", "Open sample"},
                                                             {"&File", "Attach to a running game"},
                                                             {"&Edit"},
                                                             {"&Run"},
                                                             {"&Time", "Go"},
                                                             {"&Help", "Manual"},
                                                             {"&Help", "Keys"},
                                                             {"&Help", "showHelp"},
                                                             {"&Help", "About oecs " + qApp->applicationVersion()},
                                                             {"&View", "Command palette…"},
                                                             {"bookmarks"},
                                                             {"branches"},
                                                             {"historySettings"}}) {
                lead(way);
                closePopups();
            }
            return lead({"&View", "Layout", "Name this layout…"});
        case 13:
            playSampleInFullView();
            glanceAtMenuOf("timeline");
            showPanel("Changes");
            glanceAtMenuOf("changeLog");
            QMetaObject::invokeMethod(dock_.show("Plots"), "pinCount", Q_ARG(QString, "Health"));
            glanceAtMenuOf("plots");
            showPanel("Scene");
            glanceAtMenuOf("scenePointer");
            return lead({"sceneLayers"});
        case 14:
            playSampleInFullView();
            showPanel("Diff");
            lead({"diffChoicesA"});
            closePopups();
            showPanel("Table");
            return lead({"chooseColumns"});
        case 15:
            playSampleInFullView();
            lead({"addComponent"});
            type("Follows");
            return press("Return");
        case 16:
            playSampleInFullView();
            return lead({"&File", "Import tables…"});
        default:
            fountain_.emplace();
            std::filesystem::create_directories(oecs::store_folder());
            fixtures::write((oecs::store_folder() / "left-1.oecsrec").native(),
                            fixtures::bytes_of(atHome("blackjack.oecsrec")));
            inspector.document()->close();
            return lead({"discard:"});
        }
    }

    /// What the event loop does between two inputs. Now and then they come too fast for a frame.
    void goOn() {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (monkey.below(10) > 0) {
            QCoreApplication::processEvents();
            QEvent draw(QEvent::UpdateRequest);
            QCoreApplication::sendEvent(&view(), &draw);
        }
        if (monkey.below(400) == 0) {
            monkey.note("rest");
            QTest::qWait(700);
        }
        if (monkey.below(30) == 0 && !monkey.explorer.uppermostPopup()) {
            monkey.note("play");
            inspector.transport()->setRunning(true);
        }
        if (monkey.below(100) == 0) {
            monkey.note("rebuild the module, and end the attached game");
            fixtures::install(monkey.below(2) ? "orchard_1" : "orchard_2", atHome("liborchard.so"));
            fountain_.reset();
        }
        if (!view().isVisible()) {
            view().setProperty("mayClose", false);
            view().show();
            view().requestActivate();
            settle();
        }
        if (!view().isActive()) {
            view().requestActivate();
            QCoreApplication::processEvents();
        }
        // Outside its home the monkey could load any library. At the root, Qt 6.4's stand-in dialog also selects the
        // folder that it came from as "//tmp", a URL with no path, and opening that leads to a warning.
        const QQuickItem* popup = monkey.explorer.uppermostPopup();
        if (QObject* dialog = popup ? popup->parent() : nullptr; dialog && dialog->inherits("QQuickFileDialogImpl")) {
            if (!dialog->property("currentFolder").toUrl().path().startsWith(QDir::homePath())) {
                dialog->setProperty("currentFolder", QUrl::fromLocalFile(QDir::homePath()));
            }
        }
    }

    Monkey monkey;

private:
    void closePopups() {
        for (int popups = 0; popups < 8; ++popups) {
            const QQuickItem* popup = monkey.explorer.uppermostPopup();
            if (!popup) {
                return;
            }
            // Qt 6.4's stand-in for the file dialog can lose the focus, and Escape with it.
            if (popup->parent()->inherits("QQuickFileDialogImpl")) {
                QMetaObject::invokeMethod(popup->parent(), "reject");
            } else {
                monkey.press("Escape");
            }
            settle();
        }
    }

    /// Opens the item's context menu, and closes it again.
    void glanceAtMenuOf(const QString& name) {
        settle();
        if (const QQuickItem* target = find(name)) {
            monkey.note("lead to the menu of " + name);
            QTest::mouseClick(&view(), Qt::RightButton, {},
                              target->mapToScene(target->boundingRect().center()).toPoint());
            settle();
            closePopups();
        }
    }

    /// Undoes what the monkey has closed or moved away in this game, and opens the next panel of all from the menu.
    void tidyPanels() {
        dock_.resetLayout();
        const QVariantList panels = dock_.panels();
        const QObject* next = panels[panelsOpened_++ % panels.size()].value<QObject*>();
        lead({"&View", "Panels", next->property("title").toString()});
    }

    static void layOutFiles() {
        QDir::home().mkpath("folder");
        for (const QString name : {"blackjack.oecs", "blackjack.oecsrec", "tictactoe.oecs"}) {
            fixtures::write(atHome(name),
                            fixtures::bytes_of(OECS_SOURCE_DIR "/resources/samples/" + name.toStdString()));
        }
        fixtures::write(atHome("broken.oecs"), "not a snapshot");
        fixtures::write(atHome("items.csv"), "id,name,price,part of\n1,sword,2.5,\n2,hilt,1,1\n3,<b>gem,,2\n");
        fixtures::write(atHome("faulty.csv"), "id;size\nint;int\n1;2\n2;large\n3;4;5\n");
    }

    /// Presses the buttons whose names or texts start so, for as long as the monkey has left them within reach.
    void lead(const QStringList& starts) {
        for (const QString& start : starts) {
            settle();
            QQuickItem* popup = monkey.explorer.uppermostPopup();
            const auto buttons = itemsWhere(popup ? popup : view().contentItem(), [&](const QQuickItem* item) {
                return item->isEnabled() && item->inherits("QQuickAbstractButton") &&
                       (item->objectName().startsWith(start) || item->property("text") == start);
            });
            if (buttons.isEmpty()) {
                return;
            }
            monkey.note("lead to " + start);
            // One in a list or a long menu may be out of sight.
            const QRectF box = buttons.first()->mapRectToScene(buttons.first()->boundingRect());
            if (start.contains(':') || !QRectF({}, view().size()).contains(box)) {
                buttons.first()->forceActiveFocus();
                press("Return");
            } else {
                click(*buttons.first());
            }
        }
    }

    void open(const Document::Request& request) {
        if (!inspector.document()->openNow(request)) {
            throw std::runtime_error(inspector.notices()->text().toStdString());
        }
    }

    void begin(const QStringList& lines) {
        if (!Console::runAll(inspector, lines) || !inspector.selection()->select("2")) {
            throw std::runtime_error(inspector.notices()->text().toStdString());
        }
        inspector.deliverFrame();
        tidyPanels();
        inspector.transport()->setRunning(true);
    }

    void play(const QString& source, const QStringList& lines) {
        open({.source = source});
        begin(lines);
    }

    void playSample() {
        using namespace sample;
        oecs::World& world = sample::open(inspector);
        Bag bag;
        bag.items = {{"rope", {1, 2}}};
        bag.prices = {{"rope", 3}};
        const oecs::Entity ann = spawn(world, bag, Health{});
        for (int follower = 0; follower < 40; ++follower) {
            spawn(world, Position{}, Health{follower}, Follows{.target = follower < 20 ? ann : world.find(3)});
        }
        inspector.session()->systems().add("chime", Chime{});
        begin({"Hurt who=2", "Hurt", "tick 3"});
    }

    /// For a scene that needs every control in sight, whatever the monkey has done to the sizes of window and text.
    void playSampleInFullView() {
        view().resize(fullSize_);
        press("Ctrl+0");
        playSample();
        closePopups();
    }

    void attach() {
        open({.source = fountain_.emplace().id, .attach = true});
        inspector.session()->attachment()->set_patience(std::chrono::milliseconds(patience));
        await([&] { return inspector.session() && inspector.session()->world().tick() > 2; });
        inspector.travel()->moveByTick(false);
    }

    void reloadModule() {
        fixtures::install("orchard_1", atHome("liborchard.so"));
        play(QDir::home().filePath("liborchard.so"), {"tick 3"});
        fixtures::install("orchard_2", atHome("liborchard.so"));
        await([&] { return inspector.notices()->text().startsWith("Reloaded"); });
    }

    /// What the monkey set going earlier may spoil a scene. The tour then waits for its next turn.
    void await(const std::function<bool()>& condition) {
        if (!QTest::qWaitFor(condition, 10'000)) {
            monkey.note("the scene did not come about");
        }
    }

    std::optional<Fountain> fountain_;
    int panelsOpened_ = 0;
    QSize fullSize_ = view().size();
    Dock& dock_ = *view().findChild<Dock*>();
};

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

    static inline std::optional<Confinement> confinement_;

public:
    static void initMain() {
        confinement_.emplace();
        // Qt Test would end a long run after five minutes.
        qputenv("QTEST_FUNCTION_TIMEOUT", "86400000");
    }

private Q_SLOTS:
    void initTestCase() {
        if (!confinement_ || !confinement_->enforced) {
            QSKIP("This kernel has no Landlock, which keeps random clicks from writing to your files");
        }
    }

    void nothingCanBeSavedOutsideTheTemporaryHome() {
        Inspector inspector;
        sample::open(inspector);
        QSignalSpy ended(inspector.document(), &Document::saveEnded);
        const QString outside = confinement_.value().outside + "/out.oecs";
        for (const QString& path : {outside, QDir::home().filePath("in.oecs")}) {
            ended.clear();
            inspector.document()->saveAs(path);
            QTRY_COMPARE_WITH_TIMEOUT(ended.size(), 1, patience);
            QCOMPARE(QFile::exists(path), path != outside);
        }
    }

    void randomInputReachesEveryPartOfTheWindowWithNoCrashOrWarning() {
        const int actions = setting("OECS_MONKEY_ACTIONS", 500);
        const int seed = setting("OECS_MONKEY_SEED", 1);
        constexpr int mostForTheTour = 15'000;
        qInfo("seed %d", seed);
        Stage stage(static_cast<unsigned>(seed));
        const Tour tour(stage.view());
        for (const char* part : {"PlotsPanel", "&File", "ValueMenu", "AmendDialog", "Chooser"}) {
            QVERIFY2(tour.missed().join(", ").contains(part), part);
        }

        int done = 0;
        bool traced = false;
        for (int scene = 0; done < actions || (done < mostForTheTour && !tour.missed().isEmpty()); ++scene) {
            stage.setScene(scene);
            stage.settle();
            for (const int end = done + 40 + stage.monkey.below(std::min(actions / 20, 300)); done < end; ++done) {
                stage.monkey.act();
                stage.goOn();
                if (QTest::currentTestFailed() && !std::exchange(traced, true)) {
                    qInfo("that came after:\n%s", qUtf8Printable(stage.monkey.trail.join('\n')));
                }
            }
            stage.monkey.note("not yet shown: " + tour.missed().join(", "));
        }
        qInfo("%d actions on %lld kinds of control", done, static_cast<long long>(stage.monkey.explorer.kindsTried()));
        QCOMPARE(tour.missed().join(", "), QString());
    }
};

QTEST_MAIN(MonkeyTest)
#include "monkey_test.moc"
