#include "../fixtures.hpp"

#include <models/messages/message_log_model.hpp>

#include <QTemporaryDir>

using namespace sample;

namespace {

/// Ann is greeted in every tick, and every second tick has a warning.
struct GreetedWorld : RecordedWorld {
    GreetedWorld() {
        inspector.session()->systems().add("greet", [this](oecs::Tick tick) {
            oecs::Pen{"talk", ann}.log("Hello ", tick.number, " at ", health());
            oecs::Pen{}.line({0, 0}, {1, 1});
            if (tick.number % 2 == 0) {
                oecs::Pen{"weather"}.warn("Rain");
            }
        });
    }

    QString shown(const QStringList& roles = {"message"}) {
        do {
            inspector.deliverFrame();
        } while (log.property("busy").toBool());
        return log.table(roles);
    }

    Tested<MessageLogModel> log{&inspector};
};

} // namespace

class MessageLogModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itListsTheMessagesUpToTheMomentShownInTheBranchShown() {
        GreetedWorld game;
        game.run({"tick 3"});
        QCOMPARE(game.shown({"tick", "writer", "category", "label", "message", "warns"}),
                 "1 greet talk Ann Hello 1 at 10 false; 2 greet talk Ann Hello 2 at 10 false; "
                 "2 greet weather  Rain true; 3 greet talk Ann Hello 3 at 10 false");
        game.log.visit(0);
        QCOMPARE(game.shown(), "Hello 1 at 10");
        QCOMPARE(game.travel.position(), "tick 1, after greet");
        game.run({"goto 1", "set 2 Health.value=7", "tick"});
        QCOMPARE(game.shown(), "Hello 1 at 10; Hello 2 at 7; Rain");
        game.travel.switchTo(1);
        QCOMPARE(game.shown(), "Hello 1 at 10; Hello 2 at 10; Rain; Hello 3 at 10");
    }

    void itFiltersByWordsCategoriesAndTheSelection() {
        GreetedWorld game;
        game.run({"tick 2"});
        game.log.setProperty("filter", "TALK 2 gree");
        QCOMPARE(game.shown(), "Hello 2 at 10");
        game.log.setProperty("filter", "");
        game.log.setProperty("hiddenCategories", QStringList{"talk", "Absent"});
        QCOMPARE(game.shown(), "Rain");
        QCOMPARE(game.log.property("categories").toStringList(), QStringList({"Absent", "talk", "weather"}));
        game.log.setProperty("hiddenCategories", QStringList());
        game.log.setProperty("onlySelected", true);
        QCOMPARE(game.shown(), "Hello 1 at 10; Hello 2 at 10");
        game.inspector.selection()->setEntity({});
        QCOMPARE(game.shown(), "");
    }

    void itSaysWhenItHasOnlyTheLatest() {
        RecordedWorld game;
        game.inspector.session()->systems().add("babble", [] {
            for (int line = 0; line < 2500; ++line) {
                oecs::Pen{}.log(line);
            }
        });
        game.run({"tick 6"});
        MessageLogModel log;
        log.setInspector(&game.inspector);
        while (log.property("busy").toBool()) {
            game.inspector.deliverFrame();
        }
        QCOMPARE(log.get(0, "tick"), "3");
        QCOMPARE(log.property("note"), "These are the latest 10,000. Filter, or go back in time, for older ones.");
    }

    void itSaysWhereTheHistoryIsLight() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("light.oecsrec").toStdString();
        {
            oecs::World world;
            oecs::SystemGroup systems{world};
            systems.add("greet", [] { oecs::Pen{}.log("Hello"); });
            const oecs::Recorder recorder{world, {.file = file, .light = true}};
            for (int tick = 0; tick < 5; ++tick) {
                systems.run_logical();
            }
        }
        GreetedWorld game;
        game.inspector.setSession(oecs::Session::open({.name = file}));
        QCOMPARE(game.shown(), "");
        QCOMPARE(game.log.property("note"), "The history is light from tick 0 to 5, and keeps no messages there.");
    }

    void aWindowReadInTheSmallestSlicesHasTheLatestMessagesWhereverTheMomentGoes() {
        constexpr size_t most = 20;
        GreetedWorld game;
        oecs::Session& session = *game.inspector.session();
        MessageWindow window({}, most);
        oecs::Random random{5};
        for (int round = 0; round < 200; ++round) {
            if (round % 4 == 0) {
                session.edit().set({game.ann}, game.world.type_id<Health>(), "value", std::to_string(round));
                for (auto ticks = random.below(60); ticks-- > 0;) {
                    session.tick();
                }
            } else {
                const oecs::History& history = session.history();
                session.go_to(history.last() - random.below(std::min<oecs::Moment>(history.last(), 150) + 1));
            }
            // Some rounds move on before the window has caught up.
            do {
                window.follow(session.timeline(), QDeadlineTimer(0));
            } while (window.isReading() && round % 3 != 0);
            if (window.isReading()) {
                continue;
            }
            const std::vector<oecs::Drawing> all = oecs::messages_between(session.history(), 0, session.moment());
            QVERIFY2(window.size() >= std::min(most, all.size()) && window.size() <= std::min(most + 1, all.size()),
                     qPrintable(QString::number(round)));
            for (size_t index = 0; index < window.size(); ++index) {
                QVERIFY2(window[index] == all[all.size() - window.size() + index], qPrintable(QString::number(round)));
            }
        }
    }
};

OECS_TEST_CLASS(MessageLogModelTest);
#include "message_log_model_test.moc"
