#include "puppet.hpp"

#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/detail/live_matches.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/remote/detail/line.hpp>

#include <QTemporaryDir>

namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using oecs::Session;
using puppet::comes_to_be;
using puppet::digest;
using puppet::follow_until;
using puppet::Running;
using State = oecs::Attachment::State;
namespace fs = std::filesystem;

std::unique_ptr<Session> attach(const std::string& name = "arena", bool pause = false) {
    return oecs::attach(name, {.pause = pause, .patience = 120s});
}

bool reaches(Session& session, State state) {
    return follow_until(session, [&] { return session.attachment()->state() == state; });
}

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

std::string framed(const std::string& message) {
    std::string bytes = "\xCE";
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        bytes += static_cast<char>(message.size() >> shift);
    }
    return bytes + message;
}

const std::string attach_message = framed("\x92\xA6"
                                          "attach\x81\xA8protocol\x01");

/// Sends these bytes as a client of its own, and returns why the game ends the connection.
std::string farewell_to(const std::string& socket, const std::string& bytes) {
    oecs::detail::Line line{socket};
    line.out() = bytes;
    std::string reason = "none was given";
    for (const QDeadlineTimer deadline{puppet::patience_ms}; !line.is_over() && !deadline.hasExpired();) {
        line.flush();
        line.wait(20ms);
        while (const auto taken = line.take()) {
            const oecs::detail::Message message{*taken};
            reason = message.kind() == "bye" ? oecs::detail::text_at(message.body(), "reason") : reason;
        }
    }
    return line.is_over() ? reason : "it stays open";
}

} // namespace

class AttachTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    fs::path path(const char* name) const { return folder_->filePath(name).toStdString(); }

private Q_SLOTS:
    void init() {
        folder_.emplace();
        qputenv("OECS_SOCKET_DIR", path("sockets").c_str());
    }

    void theMirrorEqualsTheGameAfterEveryMoveOfRandomPlay_data() {
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("moves");
        QTest::newRow("few entities") << 1 << 400;
        QTest::newRow("whole pages") << 2 << 120;
    }
    void theMirrorEqualsTheGameAfterEveryMoveOfRandomPlay() {
        QFETCH(int, seed);
        QFETCH(int, moves);
        Running game{{.seed = static_cast<std::uint64_t>(seed)}};
        const auto session = attach();
        const oecs::TextQuery query{session->world(), "Health.value < 100"};
        oecs::detail::LiveMatches observed{session->world(), query};
        for (int move = 0; move < moves; ++move) {
            QVERIFY2(comes_to_be(*session, game.ask("act")), qPrintable(QString("after move %1").arg(move)));
            observed.update();
            QCOMPARE(observed.size(), query.count());
        }
        QCOMPARE(session->attachment()->gaps(), 0U);
        QCOMPARE(arena::bytes(session->history(), session->history().last()), arena::bytes(session->world()));

        session->export_recording(path("run.oecsrec"), session->history().first(), session->history().last());
        const auto opened = Session::open({path("run.oecsrec")});
        opened->go_to(opened->history().first());
        opened->replay_from_here();
        COMPARE_TEXT(digest(opened->world()), digest(session->world()));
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

    void undoAndDuplicateKeepTheGamesTransientMembers() {
        Running game;
        const auto session = attach();
        COMPARE_TEXT(game.ask("scratch 3"), "0");
        session->edit().destroy({session->world().find(3)});
        const std::vector<oecs::Entity> revived = session->edit().undo();
        QCOMPARE(revived, std::vector{session->world().find(3)});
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
        Running game{{.seed = 2, .history_bytes = 1U << 20U}};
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

    void theGameDoesNotWaitForASlowInspectorWhichThenSeesTheGap() {
        Running game{{.seed = 2, .backlog_bytes = 1}};
        const auto session = attach();
        const std::string early = game.ask("ticks 1");
        QVERIFY(comes_to_be(*session, early));
        // Nothing is read meanwhile, and this is far more than a socket holds.
        QVERIFY(comes_to_be(*session, game.ask("ticks 3000")));
        QCOMPARE(session->attachment()->gaps(), 1U);
        const oecs::Problem& gap = *(session->problems().end() - 1);
        QVERIFY(gap.message.ends_with(" to tick 3001") && session->history().step(*gap.step).is_gap());
        QVERIFY(comes_to_be(*session, game.ask("ticks 2")));
        session->go_to_tick(1);
        COMPARE_TEXT(digest(session->world()), early);
    }

    void whenTheInspectorIsKilledTheGameGoesOn_data() {
        QTest::addColumn<QString>("mode");
        QTest::newRow("paused") << "pause";
        QTest::newRow("in mid-stream") << "run";
    }
    void whenTheInspectorIsKilledTheGameGoesOn() {
        QFETCH(QString, mode);
        Running game{{.seed = 2}};
        game.ask("run 1");
        puppet::Process inspector{{"--inspector", "arena", mode}};
        COMPARE_TEXT(game.ask("status"), mode == "pause" ? "attached paused" : "attached");
        QVERIFY(support::error_of([] { attach(); }).ends_with("another inspector is attached to it"));
        inspector.kill();
        QVERIFY(game.comes_to("status", "alone"));
        const int tick = std::stoi(game.ask("tick"));
        QVERIFY(QTest::qWaitFor([&] { return std::stoi(game.ask("tick")) > tick + 3; }, puppet::patience_ms));
        const auto session = attach("arena", true);
        COMPARE_TEXT(digest(session->world()), game.ask("sum"));
    }

    void whenTheGameIsKilledItsHistoryStaysAndItsSuccessorIsOffered() {
        Running game{{.seed = 2}};
        Running twin;
        const auto session = attach(game.socket());
        oecs::Attachment& attachment = *session->attachment();
        const std::string early = game.ask("ticks 2");
        game.ask("run 1");
        QVERIFY(follow_until(*session, [&] { return session->world().tick() > 10; }));
        game.kill();
        QVERIFY(reaches(*session, State::Ended));
        COMPARE_TEXT(attachment.why_ended(), "the game has died");
        COMPARE_ERROR(session->tick(), "this world cannot tick: the game has died");
        COMPARE_ERROR(session->edit().create(), "the game has died, so its world can only be read and saved");
        session->save(path("last.oecs"));
        session->export_recording(path("all.oecsrec"), session->history().first(), session->history().last());
        QCOMPARE(arena::bytes(oecs::open_recording(path("all.oecsrec")).history, session->history().last()),
                 arena::bytes(session->world()));
        session->go_to_tick(2);
        COMPARE_TEXT(digest(session->world()), early);
        QVERIFY(!attachment.successor());
    }

    void aRestartedGameIsReconnectedToInTheSameHistoryWithTheSameBreakpoints() {
        std::optional<Running> game{std::in_place};
        const auto session = attach();
        oecs::Attachment& attachment = *session->attachment();
        session->breakpoints().add("system reap");
        session->tick();
        const oecs::Moment stopped = session->moment();
        const std::string before = digest(session->world());
        QCOMPARE(game->quit(), 0);
        QVERIFY(reaches(*session, State::Ended));
        COMPARE_TEXT(attachment.why_ended(), "the game has ended");
        QVERIFY(!attachment.successor());

        game.emplace(puppet::Options{.seed = 3});
        QCOMPARE(attachment.successor().value().process, game->id());
        attachment.reconnect(*attachment.successor());
        QVERIFY(reaches(*session, State::Running));
        QVERIFY(session->stopping_hit() == nullptr);
        session->drain();
        game->ask("run 1");
        QVERIFY(reaches(*session, State::Paused));
        COMPARE_TEXT(digest(session->world()), game->ask("sum"));
        COMPARE_TEXT(session->stopping_hit()->message, "tick 1: reap is about to run");
        session->go_to(stopped);
        COMPARE_TEXT(digest(session->world()), before);
    }

    void theStepsUpToACrashWithinATickArrive() {
        Running game;
        const auto session = attach();
        game.ask("doomed");
        COMPARE_ERROR(session->tick(), "the game has died");
        COMPARE_TEXT(session->world().next_system(), "doomed");
        QCOMPARE(oecs::TextQuery(session->world(), "Health.value == 60").count(), 1U);
    }

    void aGameThatHangsIsWaitedForOnlyOnceAndAnswersLater() {
        Running game;
        const auto session = attach();
        game.signal(SIGSTOP);
        QVERIFY(follow_until(*session, [&] { return session->attachment()->silence() > 1s; }));
        QCOMPARE(oecs::running_games().size(), 1U);
        session->attachment()->set_patience(10ms);
        COMPARE_ERROR(session->edit().create(), "the game has not answered yet, and will do this when it next polls");
        session->attachment()->set_patience(1h);
        COMPARE_ERROR(session->tick(),
                      "the game has yet to answer the last request; it is busy, or does not call Agent::poll");
        game.signal(SIGCONT);
        QVERIFY(follow_until(*session, [&] { return session->edit().undo_text() == "create"; }));
        QCOMPARE(session->world().size(), 13U);
        session->edit().undo();
        QCOMPARE(session->world().size(), 12U);

        Running stopped{{.name = "stopped"}};
        stopped.signal(SIGSTOP);
        QVERIFY(support::error_of([] {
                    (void)oecs::attach("stopped", {.patience = 0s});
                }).ends_with("the game does not answer; it must call Agent::poll each frame"));
    }

    void aBadMessageEndsItsConnectionAndNothingElse() {
        Running game{{.name = "hasty"}};
        const auto session = attach("hasty", true);
        const auto farewell = [&](const std::string& bytes) { return farewell_to(game.socket(), bytes); };
        COMPARE_TEXT(farewell("GET / HTTP/1.1\r\n"), "a message does not begin with its size as a uint 32");
        COMPARE_TEXT(farewell("\xCE\xFF\xFF\xFF\xFF"), "a message of 4294967295 bytes is over the limit of 65536");
        COMPARE_TEXT(farewell(attach_message.substr(0, 9)), "a message was not sent to its end in time");
        COMPARE_TEXT(farewell(""), "a message was not sent to its end in time");
        COMPARE_TEXT(farewell(framed("\x92\xA4tick\x80")), "the first message must be \"attach\"");
        COMPARE_TEXT(farewell(framed("\x92\xA6"
                                     "attach\x81\xA8protocol\x02")),
                     "the game speaks version 1 of the protocol, and not 2");
        COMPARE_TEXT(game.ask("status"), "attached paused");
        session->tick();
        COMPARE_TEXT(digest(session->world()), game.ask("sum"));
    }

    void aBadRequestEndsItsConnectionAndChangesNothing() {
        Running game{{.name = "hasty"}};
        const std::string before = game.ask("sum");
        const std::string pause = framed("\x92\xA5pause\x81\xA2id\x01");
        const std::string edit = "\x92\xA4"
                                 "edit\x82\xA2id\x02\xA5"
                                 "edits";
        const std::string destroy = "\x82\xA6"
                                    "action\xA7"
                                    "destroy\xA6"
                                    "entity\xCD\x02\x01";
        for (const std::string& bad :
             {framed(""), framed("\xC1"), framed("\x92\xA4tick\x80"), framed("\xDD\xFF\xFF\xFF\xFF"),
              framed(edit + "\x07"), framed(edit + "\x92" + destroy + "\x80"), framed(std::string(1000, '\x91')),
              "\xCE\x01\x00\x00\x01"s, "\xCE\x00\x00\x01\x00\x92"s}) {
            const std::string reason = farewell_to(game.socket(), attach_message + pause + bad);
            QVERIFY2(reason != "it stays open" && reason != "none was given", reason.c_str());
            QVERIFY(game.comes_to("status", "alone"));
            COMPARE_TEXT(game.ask("sum"), before);
        }
    }

    void aGameThatTalksNonsenseIsRefused() {
        const oecs::detail::Socket listener = oecs::detail::Socket::listen(path("fake.sock"));
        oecs::detail::Socket client;
        const auto answer = [&](double /*done*/) {
            if (!client && (client = listener.accept())) {
                (void)client.send(framed("\x92\xA8snapshot\x81\xA5world\x81\xA4step\xA1x"));
            }
            return true;
        };
        QVERIFY(support::error_of([&] {
                    (void)oecs::attach(path("fake.sock").string(), {}, answer);
                }).ends_with("makes no sense: snapshot: \"x\" is no kind that this version knows"));
    }

    void twoGamesOfOneNameAreToldApartAndAStaleSocketIsClearedAway() {
        Running dead;
        dead.kill();
        QVERIFY(fs::exists(dead.socket()));
        QVERIFY(oecs::running_games().empty());
        QVERIFY(!fs::exists(dead.socket()));

        Running first;
        Running second{{.seed = 3}};
        const std::string first_id = "arena@" + std::to_string(first.id());
        const std::string second_id = "arena@" + std::to_string(second.id());
        QCOMPARE(oecs::running_games().size(), 2U);
        COMPARE_ERROR(attach(), "2 running games are called \"arena\"; choose one of " + first_id + ", " + second_id);
        COMPARE_ERROR(attach("arenna"), "no running game is called \"arenna\"; did you mean \"arena\"?");
        COMPARE_TEXT(digest(attach(first_id)->world()), first.ask("sum"));
        const auto session = attach(second_id);
        COMPARE_TEXT(digest(session->world()), second.ask("sum"));
        second.kill();
        QVERIFY(reaches(*session, State::Ended));
        QVERIFY(!session->attachment()->successor());
    }

    void withNoRuntimeFolderAGameIsStillFoundAndOnlyItsUserCanOpenIt() {
        const fs::path temporary = path("tëmp folder") / std::string(120, 'x');
        fs::create_directories(temporary);
        const QByteArray before = qgetenv("TMPDIR");
        const auto restore = qScopeGuard([&] { before.isEmpty() ? qunsetenv("TMPDIR") : qputenv("TMPDIR", before); });
        qputenv("TMPDIR", temporary.c_str());
        qunsetenv("OECS_SOCKET_DIR");
        qunsetenv("XDG_RUNTIME_DIR");
        Running game{{.name = "my gâme"}};
        const fs::path socket = game.socket();
        QCOMPARE(socket.parent_path().parent_path(), temporary);
        QCOMPARE(fs::status(socket).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(fs::status(socket.parent_path()).permissions(), fs::perms::owner_all);

        qputenv("XDG_RUNTIME_DIR", folder_->path().toUtf8());
        Running other{{.name = "other"}};
        QCOMPARE(fs::path{other.socket()}.parent_path(), path("oecs"));
        QCOMPARE(oecs::running_games().size(), 2U);
        COMPARE_TEXT(digest(attach("my gâme")->world()), game.ask("sum"));
    }

    void misuseOfAnAgentIsRefused() {
        auto world = std::make_unique<oecs::World>();
        auto systems = std::make_unique<oecs::SystemGroup>(*world);
        QVERIFY(support::error_of([&] {
                    oecs::Agent{*world, *systems, "a/b"};
                }).starts_with("Agent: \"a/b\" is no name"));
        oecs::Agent agent{*world, *systems, "one"};
        COMPARE_ERROR(agent.add(*systems), "Agent::add: an agent holds that group already");
        systems->add("polls", [&] { agent.poll(); });
        QVERIFY(systems->run_logical());
        COMPARE_TEXT(systems->errors().back().message, "poll: this cannot be done inside a system");
        systems.reset();
        agent.poll();
        world.reset();
        COMPARE_ERROR(agent.poll(), "poll: the agent's world is gone");

        fs::permissions(path("sockets"), fs::perms::all);
        oecs::GameInstance game{"arena", 1};
        QVERIFY(support::error_of([&] {
                    oecs::Agent{game.world(), game.systems(), "two"};
                }).find("is not a folder that only this user can open") != std::string::npos);
    }
};

int main(int count, char** arguments) {
    if (puppet::run({arguments + 1, arguments + count})) {
        return 0;
    }
    const QCoreApplication application{count, arguments};
    AttachTest test;
    return QTest::qExec(&test, count, arguments);
}

#include "attach_test.moc"
