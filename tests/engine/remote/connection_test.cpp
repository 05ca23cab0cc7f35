// How a connection begins and ends: finding a game, and either side being slow, killed or wrong.

#include "puppet.hpp"

#include <support/checks.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/remote/game_connection.hpp>

namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using puppet::attach;
using puppet::comes_to_be;
using puppet::digest;
using puppet::follow_until;
using puppet::reaches;
using puppet::Running;
using State = oecs::Attachment::State;
namespace fs = std::filesystem;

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
    oecs::detail::GameConnection line{socket};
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

class ConnectionTest : public QObject {
    Q_OBJECT

    std::optional<puppet::Folder> folder_;

private Q_SLOTS:
    void init() { folder_.emplace(); }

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
        session->save(folder_->path("last.oecs"));
        session->export_recording(folder_->path("all.oecsrec"), session->history().first(), session->history().last());
        QCOMPARE(arena::bytes(oecs::open_recording(folder_->path("all.oecsrec")).history, session->history().last()),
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

    void theLastTickOfALargeGameArrivesWhenItDiesAfterwards_data() {
        QTest::addColumn<QString>("death");
        QTest::newRow("abort") << "abort";
        QTest::newRow("exit") << "exit";
    }
    void theLastTickOfALargeGameArrivesWhenItDiesAfterwards() {
        QFETCH(QString, death);
        Running game;
        const auto session = attach();
        game.ask("crowd");
        QVERIFY(comes_to_be(*session, game.ask("ticks 3")));
        game.tell(death.toStdString());
        QVERIFY(reaches(*session, State::Ended));
        QCOMPARE(oecs::TextQuery(session->world(), "puppet::Mote.age == 4").count(), 20'000U);
        QCOMPARE(session->world().tick(), 4U);
    }

    void aLargeGameDoesNotWaitForASlowInspectorEither() {
        Running game{{.backlog_bytes = 1000}};
        const auto session = attach();
        game.ask("crowd");
        const std::string end = game.ask("ticks 1500");
        QVERIFY(comes_to_be(*session, end));
        QVERIFY(session->attachment()->gaps() > 0);
        QVERIFY(comes_to_be(*session, game.ask("ticks 2")));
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
                                     "attach\x81\xA8protocol\x03")),
                     "the game speaks version 2 of the protocol, and not 3");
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
        const oecs::detail::Socket listener = oecs::detail::Socket::listen(folder_->path("fake.sock"));
        oecs::detail::Socket client;
        const auto answer = [&](double /*done*/) {
            if (!client && (client = listener.accept())) {
                (void)client.send(framed("\x92\xA8snapshot\x81\xA5world\x81\xA4step\xA1x"));
            }
            return true;
        };
        QVERIFY(support::error_of([&] {
                    (void)oecs::attach(folder_->path("fake.sock").string(), {}, answer);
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
        const fs::path temporary = folder_->path("tëmp folder") / std::string(120, 'x');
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

        qputenv("XDG_RUNTIME_DIR", folder_->root().c_str());
        Running other{{.name = "other"}};
        QCOMPARE(fs::path{other.socket()}.parent_path(), folder_->path("oecs"));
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
        COMPARE_ERROR(systems->run_logical(), "poll: this cannot be done inside a system");
        systems.reset();
        agent.poll();
        world.reset();
        COMPARE_ERROR(agent.poll(), "poll: the agent's world is gone");

        fs::permissions(folder_->path("sockets"), fs::perms::all);
        oecs::GameInstance game{"arena", 1};
        QVERIFY(support::error_of([&] {
                    oecs::Agent{game.world(), game.systems(), "two"};
                }).find("is not a folder that only this user can open") != std::string::npos);
    }
};

int main(int count, char** arguments) {
    return puppet::main<ConnectionTest>(count, arguments);
}

#include "connection_test.moc"
