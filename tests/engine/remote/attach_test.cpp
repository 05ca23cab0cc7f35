// What an attached session shows of a game and does to it.

#include "puppet.hpp"

#include <support/checks.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>

namespace {

using namespace std::chrono_literals;
using oecs::Session;
using puppet::attach;
using puppet::comes_to_be;
using puppet::digest;
using puppet::follow_until;
using puppet::reaches;
using puppet::Running;
using State = oecs::Attachment::State;

struct Likes {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Likes, OECS_OPTIONS(.many = true));

struct ItemOf {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(ItemOf, OECS_OPTIONS(.ordered = true));

struct Guide {
    oecs::Entity subject{};
};
OECS_MANAGED(Guide, subject);

std::string outcome(Session& session, const std::string& line) {
    return support::error_of([&] {
        if (line == "undo" || line == "redo") {
            line == "undo" ? session.edit().undo() : session.edit().redo();
        } else {
            oecs::Console{session}.run(line);
        }
    });
}

/// All that the panels about commands, events and problems show.
std::string logs(Session& session) {
    std::string text;
    for (const oecs::CommandEntry& entry : session.commands()) {
        text += std::to_string(entry.tick) + ' ' + entry.sender + ' ' + std::to_string(static_cast<int>(entry.status)) +
                ' ' + (entry.value ? oecs::preview(entry.value) : entry.edit) + ' ' + entry.error + '\n';
    }
    for (const oecs::EventEntry& entry : session.events()) {
        text += std::to_string(entry.tick) + ' ' + entry.sender + ' ' + oecs::preview(entry.value) + '\n';
    }
    for (const oecs::Problem& problem : session.problems()) {
        text += to_string(problem) + '\n';
    }
    return text;
}

std::string system_names(const Session& session) {
    std::string text;
    for (const oecs::SystemInfo& system : session.systems().systems()) {
        text += (text.empty() ? "" : " ") + system.name;
    }
    return text;
}

} // namespace

class AttachTest : public QObject {
    Q_OBJECT

    std::optional<puppet::Folder> folder_;

private Q_SLOTS:
    void init() { folder_.emplace(); }

    void theMirrorEqualsTheGameAfterEveryMoveOfRandomPlay_data() {
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("moves");
        QTest::addColumn<bool>("crowded");
        QTest::newRow("few entities") << 1 << 400 << false;
        QTest::newRow("whole pages") << 2 << 120 << false;
        QTest::newRow("sent by the recorder's thread") << 3 << 150 << true;
    }
    void theMirrorEqualsTheGameAfterEveryMoveOfRandomPlay() {
        QFETCH(int, seed);
        QFETCH(int, moves);
        Running game{{.seed = static_cast<std::uint64_t>(seed)}};
        const auto session = attach();
        QFETCH(bool, crowded);
        if (crowded) {
            game.ask("crowd");
        }
        const oecs::TextQuery query{session->world(), "Health.value < 100"};
        oecs::detail::LiveMatches observed{session->world(), query};
        for (int move = 0; move < moves; ++move) {
            QVERIFY2(comes_to_be(*session, game.ask("act")), qPrintable(QString("after move %1").arg(move)));
            observed.update();
            QCOMPARE(observed.size(), query.count());
        }
        QCOMPARE(session->attachment()->gaps(), 0U);
        QCOMPARE(arena::bytes(session->history(), session->history().last()), arena::bytes(session->world()));
        if (crowded) {
            return; // the arena's own code does not move the crowd
        }

        session->export_recording(folder_->path("run.oecsrec"), session->history().first(), session->history().last());
        const auto opened = Session::open({folder_->path("run.oecsrec")});
        opened->go_to(opened->history().first());
        opened->replay_from_here();
        COMPARE_TEXT(digest(opened->world()), digest(session->world()));
    }

    void aLevelIsMergedIntoAnAttachedGameWithItsLinksAndTheirOrder() {
        oecs::World level;
        const std::vector<oecs::Entity> e = {level.create(), level.create(), level.create()};
        for (const oecs::Entity source : {e[2], e[1]}) {
            level.add(source, ItemOf{.target = e[0]});
            level.add(e[0], Likes{.target = source});
        }
        level.add<Guide>(e[1])->subject = e[2];
        oecs::save(level, folder_->path("level.oecs"));
        Running game;
        const auto attached = attach("arena", true);
        const auto own = Session::open({"arena"});
        const std::size_t first = own->world().size() + 2;
        const auto id = [&](std::size_t index) { return std::to_string(first + index); };
        for (const std::string& line : std::vector<std::string>{
                 "merge " + folder_->path("level.oecs").string(), "undo", "redo", "add 2 Likes -> " + id(1),
                 "add 2 Likes -> " + id(2), "set " + id(1) + " ItemOf.source_order=0.5",
                 "remove " + id(0) + " Likes -> " + id(1), "destroy " + id(2), "undo", "undo", "undo"}) {
            COMPARE_TEXT(line + outcome(*attached, line) + outcome(*own, line), line + "no errorno error");
            COMPARE_TEXT(line + digest(attached->world()), line + digest(own->world()));
        }
    }

    void anAttachedSessionDoesAllAsOneInProcessDoes() {
        Running game;
        const auto attached = attach("arena", true);
        const auto own = Session::open({"arena"});
        const std::vector<std::string> lines{"tick 2 dt=0.5",
                                             "step",
                                             "step",
                                             "tick",
                                             "Hurt who=4 amount=200",
                                             "drain",
                                             "Hurt who=null",
                                             "tick",
                                             "set 5 Health.value=7",
                                             "add 5 Frozen",
                                             "add 6 Follows -> 5",
                                             "create",
                                             "destroy 5",
                                             "undo",
                                             "undo",
                                             "redo",
                                             "tick 3",
                                             "remove 5 Frozen",
                                             "undo",
                                             "set 99 Health.value=1",
                                             "destroy singleton",
                                             "break Health.value < 30",
                                             "tick 100",
                                             "step",
                                             "tick 100",
                                             "break system plan",
                                             "tick 100",
                                             "tick",
                                             "step",
                                             "break command Hurt",
                                             "tick",
                                             "tick",
                                             "tick",
                                             "tick",
                                             "set 7 Health.value=1",
                                             "tick",
                                             "tick"};
        for (const std::string& line : lines) {
            const auto after = [&](Session& session) {
                const std::string result = outcome(session, line);
                return line + ": " + result + "; " + digest(session.world()) + "; " +
                       (session.stopping_hit() != nullptr ? session.stopping_hit()->message : "no stop") + "; " +
                       session.edit().undo_text() + "; " + session.systems().next_system();
            };
            COMPARE_TEXT(after(*attached), after(*own));
        }
        COMPARE_TEXT(logs(*attached), logs(*own));
        QCOMPARE(attached->breakpoints().hits().size(), own->breakpoints().hits().size());
        QVERIFY(own->breakpoints().hits().size() > 4);
    }

    void systemsAndSubscribersAreShownAndEditedWithoutTheirCode() {
        Running game;
        const auto session = attach();
        COMPARE_TEXT(system_names(*session), "Undertaker attack reap plan Drift");
        session->tick();
        const oecs::SystemInfo drift = session->systems().systems().back();
        QCOMPARE(drift.runs, 1U);
        COMPARE_TEXT(to_string(*drift.query, session->world().schema()), "Drift, Position, !Frozen");
        COMPARE_TEXT(support::names_of(session->world(), drift.writes), "Position");
        const auto subscriptions = session->world().subscriptions();
        QCOMPARE(std::ranges::count(subscriptions, "loot", &oecs::SubscriptionInfo::name), 1);

        session->edit().set_system_state("Undertaker", "buried", "41");
        session->edit().set_system_enabled("attack", false);
        session->edit().remove_command(session->send(oecs::Value::of(arena::Hurt{})));
        QCOMPARE(session->systems().state("Undertaker").field("buried").as_int(), 41);
        QVERIFY(!session->systems().is_enabled("attack") && session->world().commands().empty());
        COMPARE_TEXT(digest(session->world()), game.ask("sum"));

        QVERIFY(comes_to_be(*session, game.ask("unplan")));
        COMPARE_TEXT(system_names(*session), "Undertaker attack reap Drift");
    }

    void theMirrorKnowsWhatASystemHasYetToSee() {
        Running game;
        game.ask("watchful");
        const auto session = attach();
        session->tick();
        const oecs::World& world = session->world();
        const std::vector<oecs::SystemInfo> systems = session->systems().systems();
        const oecs::Query news = *std::ranges::find(systems, "watch", &oecs::SystemInfo::name)->query;
        COMPARE_TEXT(to_string(news, world.schema()), "changed(Health), added(Bag)");
        QCOMPARE(world.count(news), 0U);
        // The game's subscriber gives a bag to whoever is hurt.
        const auto unhurt = world.entities(world.query().with<arena::Health>().without<arena::Bag>().build());
        session->send(oecs::Value::of(arena::Hurt{unhurt.front()}));
        session->drain();
        QCOMPARE(world.entities(news), std::vector{unhurt.front()});
        COMPARE_TEXT(digest(world), game.ask("sum"));
    }

    void aTypeThatTheGameGainsOrReloadsReachesTheMirror() {
        Running game;
        const auto session = attach();
        game.ask("mana");
        QVERIFY(follow_until(*session, [&] { return bool{session->world().schema().find("mod::Mana")}; }));
        COMPARE_TEXT(outcome(*session, "add 2 Mana"), "no error");
        QCOMPARE(oecs::TextQuery(session->world(), "Mana.amount == 9").count(), 1U);
        const std::string before = game.ask("sum");
        COMPARE_TEXT(digest(session->world()), before);
        const oecs::Moment moment = session->moment();

        QVERIFY(comes_to_be(*session, game.ask("reload")));
        QCOMPARE(oecs::TextQuery(session->world(), "Mana.amount == 9, Mana.school == \"fire\"").count(), 1U);
        COMPARE_TEXT(outcome(*session, "set 2 Mana.amount=0.5"), "no error");
        COMPARE_TEXT(digest(session->world()), game.ask("sum"));
        session->go_to(moment);
        COMPARE_TEXT(digest(session->world()), before);
    }

    void undoAndDuplicateKeepTheGamesHandlesAndTransientMembers() {
        Running game;
        const auto session = attach();
        COMPARE_TEXT(game.ask("scratch 3"), "0");
        const oecs::Entity hero = session->world().find(3);
        session->edit().destroy({hero});
        const std::vector<oecs::Entity> revived = session->edit().undo();
        QVERIFY(revived == std::vector{hero} && session->world().is_alive(hero));
        COMPARE_TEXT(game.ask("scratch 3"), "77");
        const oecs::Entity copy = session->edit().duplicate(revived).at(0);
        COMPARE_TEXT(game.ask("scratch " + std::to_string(copy.id())), "77");
    }

    void aPausedGameGoesOnPollingAndItsRunsReturnFalse() {
        Running game;
        game.ask("run 1");
        const auto session = attach();
        QCOMPARE(session->attachment()->state(), State::Running);
        COMPARE_TEXT(game.ask("refused"), "0");
        session->attachment()->set_paused(true);
        QVERIFY(game.comes_to("status", "attached paused"));
        const std::string still = game.ask("sum");
        QVERIFY(QTest::qWaitFor([&] { return std::stoi(game.ask("refused")) > 20; }, puppet::patience_ms));
        COMPARE_TEXT(game.ask("sum"), still);
        QVERIFY(comes_to_be(*session, still));

        const std::uint64_t tick = session->world().tick();
        session->attachment()->set_paused(false);
        QVERIFY(follow_until(*session, [&] { return session->world().tick() > tick + 5; }));
    }

    void aBreakWithinATickStopsTheGameAndItResumesAtTheNextSystem() {
        Running game;
        const auto session = attach();
        const std::uint64_t breakpoint = session->breakpoints().add("Health.value <= 0");
        session->drain();
        game.ask("run 1");
        QVERIFY(reaches(*session, State::Paused));
        QVERIFY(session->stopping_hit() != nullptr);
        COMPARE_TEXT(session->stopping_hit()->writer, "Hurt");
        session->go_to_present();
        COMPARE_TEXT(session->world().next_system(), "reap");
        COMPARE_TEXT(game.ask("run 0"), digest(session->world()));

        // The game makes no call of its own, as one does that waits for its player.
        const std::uint64_t tick = session->world().tick();
        session->breakpoints().remove(breakpoint);
        session->attachment()->set_paused(false);
        oecs::GameInstance undisturbed{"arena", 1};
        while (undisturbed.world().tick() <= tick) {
            undisturbed.systems().run_timed(0.01F);
        }
        QVERIFY(comes_to_be(*session, digest(undisturbed.world())));
    }

    void severalGroupsPauseTogetherAndABreakChoosesItsOwn() {
        Running game;
        game.ask("late");
        const auto session = attach();
        QCOMPARE(session->attachment()->groups(), (std::vector<std::string>{"", "late"}));
        session->breakpoints().add("system count");
        session->drain();
        game.ask("run 1");
        QVERIFY(reaches(*session, State::Paused));
        COMPARE_TEXT(system_names(*session), "tidy count");
        COMPARE_TEXT(session->systems().next_system(), "count");
        COMPARE_TEXT(game.ask("sum"), digest(session->world()));
        session->step();
        COMPARE_TEXT(session->systems().next_system(), "");
        QCOMPARE(session->world().tick(), 1U);
        session->attachment()->choose_group("");
        session->tick();
        COMPARE_TEXT(game.ask("tick"), "2");
        COMPARE_ERROR(session->attachment()->choose_group("x"), "the game's agent holds no group \"x\"");
    }

    void theHistoryFromBeforeAttachingIsThereWithItsFailures() {
        Running game{{.history_bytes = 1U << 20U}};
        const std::string early = game.ask("ticks 3");
        game.ask("barrier");
        game.ask("faulty");
        game.ask("ticks 5");
        const auto session = attach();
        const oecs::History& history = session->history();
        COMPARE_TEXT(std::to_string(oecs::detail::checksum(history.snapshot(history.end_of_tick(3).value()))), early);
        const auto failure = [&] {
            const auto& problems = session->problems();
            const auto found = std::ranges::find(problems, oecs::ProblemKind::System, &oecs::Problem::kind);
            return found == problems.end() ? oecs::Problem{} : *found;
        };
        COMPARE_TEXT(to_string(failure()), "tick 4: system \"faulty\" failed and is disabled: out of bounds");
        QVERIFY(follow_until(*session, [&] { return failure().stack.find("puppet") != std::string::npos; }));
        QVERIFY(logs(*session).find("spoil changed Health.value of Entity(2:v1) without marking") != std::string::npos);
    }

    void theHistoryThatAGameKeepsIsBounded() {
        Running game{{.seed = 2, .history_bytes = 1U << 18U}};
        const std::string last = game.ask("ticks 600");
        const auto session = attach();
        COMPARE_TEXT(digest(session->world()), last);
        QVERIFY(session->history().tick_at(session->history().first()) > 300);
        QVERIFY(session->history().tick_at(session->history().first()) < 595);
    }

    void thePastIsOnlyViewedUntilTheGameIsResumedFromIt() {
        Running game;
        const auto session = attach();
        const std::string early = game.ask("ticks 3");
        QVERIFY(comes_to_be(*session, game.ask("ticks 3")));
        session->go_to_tick(3);
        const std::string late = game.ask("ticks 3");
        QVERIFY(follow_until(*session, [&] { return session->history().end_of_tick(9).has_value(); }));
        COMPARE_TEXT(digest(session->world()), early);
        for (const char* line : {"tick", "create", "Hurt who=2"}) {
            QVERIFY(outcome(*session, line).ends_with("go to the present, or resume the game from here"));
        }
        COMPARE_TEXT(game.ask("sum"), late);

        COMPARE_TEXT(outcome(*session, "resume"), "no error");
        QVERIFY(!session->in_past());
        COMPARE_TEXT(game.ask("sum"), early);
        COMPARE_TEXT(digest(session->world()), early);
        COMPARE_TEXT(outcome(*session, "tick 6 dt=0.01"), "no error");
        COMPARE_TEXT(digest(session->world()), late);

        COMPARE_TEXT(outcome(*session, "destroy 2"), "no error");
        QCOMPARE(session->timeline().branches().size(), 1U);
        session->switch_to(session->timeline().branches()[0].number);
        COMPARE_TEXT(game.ask("sum"), late);
        COMPARE_TEXT(digest(session->world()), late);
    }

    void aSkippedCommandIsReplayedByTheGame() {
        Running game;
        const auto attached = attach();
        const auto own = Session::open({"arena"});
        for (Session* session : {attached.get(), own.get()}) {
            for (const char* line : {"tick 2", "Hurt who=3 amount=99", "tick 2", "set 4 Health.value=1", "tick 4"}) {
                COMPARE_TEXT(outcome(*session, line), "no error");
            }
            const std::string before = digest(session->world());
            session->amend(*std::ranges::find(session->commands(), "console", &oecs::CommandEntry::sender)->step);
            QVERIFY(digest(session->world()) != before);
        }
        COMPARE_TEXT(game.ask("sum"), digest(own->world()));
        COMPARE_TEXT(digest(attached->world()), digest(own->world()));
    }

    void aReplayByTheUnchangedGameDoesNotDifferFromTheRunThatWasLeft() {
        Running game;
        const auto session = attach("arena", true);
        for (const char* line : {"tick 4 dt=0.5", "set 4 Health.value=1", "tick 3 dt=0.5", "goto 2"}) {
            COMPARE_TEXT(outcome(*session, line), "no error");
        }
        session->replay_from_here();
        const auto found = oecs::first_divergence(session->timeline().branches().at(0).history, session->history());
        COMPARE_TEXT(found ? to_string(*found) : "none", "none");
    }

    void aNanThatTheGameFindsIsAProblemOfTheSession() {
        Running game;
        const auto session = attach("arena", true);
        game.ask("spoilt");
        session->tick();
        QVERIFY(follow_until(*session, [&] { return !session->problems().empty(); }));
        COMPARE_TEXT(to_string(session->problems().back()), "tick 1: spoil made Position.x of Entity(2:v1) NaN");
        const auto spoil = [&] { return session->systems().systems().back(); };
        QVERIFY(follow_until(*session, [&] { return spoil().query.has_value(); }));
        COMPARE_TEXT(to_string(*spoil().query, session->world().schema()), "(Frozen | Health)");
    }

    void aLargeGameThatRunsAheadStillTellsOfNansNewTypesAndHits() {
        Running game;
        const auto session = attach();
        game.ask("crowd");
        game.ask("ticks 3");
        game.ask("spoilt");
        game.ask("mana");
        QVERIFY(comes_to_be(*session, game.ask("ticks 2")));
        QVERIFY(session->world().schema().find("mod::Mana"));
        support::Trace nans;
        for (const oecs::Problem& problem : session->problems()) {
            problem.message.ends_with("NaN") ? nans.add(to_string(problem)) : void();
        }
        COMPARE_TEXT(nans.take(), "tick 4: spoil made Position.x of Entity(2:v1) NaN");

        session->breakpoints().add("puppet::Mote.age == 7");
        session->drain();
        game.ask("ticks 5");
        QVERIFY(follow_until(*session, [&] { return session->stopping_hit() != nullptr; }));
        QCOMPARE(session->stopping_hit()->tick, 7U);
        COMPARE_TEXT(session->stopping_hit()->writer, "drift");
        QCOMPARE(session->attachment()->gaps(), 0U);
    }

    void theGameLeavesOutWhatTheSessionAsksItTo() {
        Running game;
        const auto session = attach("arena", true);
        session->leave_out({"Position"});
        QCOMPARE(session->left_out(), std::vector<std::string>{"Position"});
        const auto x = [&] { return session->world().read<arena::Position>(session->world().find(2)).x; };
        const float before = x();
        game.ask("spoilt");
        session->tick();
        QCOMPARE(x(), before);
        session->leave_out({});
        QVERIFY(comes_to_be(*session, game.ask("digest")));
        QVERIFY(std::isnan(x()));
    }

    void anAttachmentNamesItsGameWhoseCodeStaysInItsOwnProcess() {
        Running game;
        const auto session = attach("arena", true);
        oecs::Attachment& attachment = *session->attachment();
        QVERIFY(attachment.game().process == game.id() && attachment.game().socket == game.socket());
        QVERIFY(attachment.descriptor() >= 0 && attachment.patience() == 120s);
        COMPARE_ERROR(session->watch_scripts(folder_->root()),
                      "an attached game runs in its own process; have it call agent.watch_scripts");
        QVERIFY(session->watch_scripts() == nullptr);
        COMPARE_ERROR(session->reload(oecs::game_named("arena")),
                      "reload: this world is the mirror of a running game, whose code is in its own process");
        QCOMPARE(game.quit(), 0);
        QVERIFY(reaches(*session, State::Ended));
        QVERIFY(!attachment.has_failed() && !attachment.is_behind() && attachment.descriptor() == -1);
    }
};

int main(int count, char** arguments) {
    return puppet::main<AttachTest>(count, arguments);
}

#include "attach_test.moc"
