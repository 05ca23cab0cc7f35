// Random play through a session, with commands, edits, steps, rewinds and branches, against snapshots saved on the way.

#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/console_file.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/schema/text_error.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <QTemporaryDir>
#include <QTest>

#include <random>

namespace {

/// One history, as its lines and what was saved after each.
struct Future {
    struct Line {
        std::string text;
        std::string saved;
    };
    std::vector<Line> lines;
    /// For each tick, the index of the line that ended it.
    std::map<std::uint64_t, std::size_t> ticks;

    void keep_until(std::uint64_t tick) {
        lines.resize(ticks.at(tick) + 1);
        ticks.erase(ticks.upper_bound(tick), ticks.end());
    }
};

struct Player {
    Player(const QString& game, std::uint64_t seed)
        : session(oecs::Session::open({game.toStdString(), {}, seed, false})) {}

    [[nodiscard]] std::string bytes() const { return oecs::save_to_bytes(session->world()); }

    void run(const std::string& line) {
        const std::uint64_t tick = session->world().tick();
        try {
            oecs::Console{*session}.run(line);
        } catch (const oecs::TextError&) {
            return; // such as an edit of an entity that has died
        }
        if (session->in_past()) {
            return;
        }
        future.lines.push_back({line, bytes()});
        if (session->world().tick() != tick) {
            future.ticks[session->world().tick()] = future.lines.size() - 1;
        }
    }

    std::unique_ptr<oecs::Session> session;
    Future future;
};

} // namespace

class RandomPlayTest : public QObject {
    Q_OBJECT

private slots:
    void everyTickComesBackAndLeadsToTheSameFuture_data() {
        QTest::addColumn<QString>("game");
        QTest::addColumn<QStringList>("moves");
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 4; ++seed) {
            QTest::addRow("tictactoe %d", seed) << "tictactoe" << QStringList{"set singleton Autoplay.enabled=true",
                                                                              "PlaceMark row=%1 column=1",
                                                                              "PlaceMark row=0 column=%1",
                                                                              "NewGame",
                                                                              "set singleton Autoplay.enabled=false",
                                                                              "set %2 Name.text=\"%1\""}
                                                << seed;
            QTest::addRow("blackjack %d", seed) << "blackjack"
                                                << QStringList{"set singleton Autoplay.enabled=true",
                                                               "PlaceBet amount=1%1",
                                                               "Hit",
                                                               "Stand",
                                                               "NewRound",
                                                               "set singleton Autoplay.enabled=false",
                                                               "set %2 Card.rank=Ace",
                                                               "add %2 FaceDown"}
                                                << seed;
            if (seed == 1) { // its ticks have the most steps
                QTest::addRow("outpost %d", seed) << "outpost"
                                                  << QStringList{"NewColony size=16",
                                                                 "Recruit",
                                                                 "Rally at={x: 6, y: 1%1}",
                                                                 "set singleton Calendar.next_raid=0",
                                                                 "set %2 Transform.position.x=8.%1",
                                                                 "remove %2 Body",
                                                                 "remove %2 Transform"}
                                                  << seed;
            }
            QTest::addRow("swarm %d", seed)
                << "swarm"
                << QStringList{"set singleton Population.target=60", "set singleton Population.target=%10",
                               "set %2 Position.x=%1", "destroy %2", "remove %2 Velocity"}
                << seed;
        }
    }
    void everyTickComesBackAndLeadsToTheSameFuture() {
        QFETCH(const QString, game);
        QFETCH(QStringList, moves);
        QFETCH(const int, seed);
        std::mt19937 random{static_cast<unsigned>(seed)};
        Player player{game, static_cast<std::uint64_t>(seed)};
        oecs::Session& session = *player.session;
        player.run(moves.front().toStdString());
        player.run("tick");
        session.start_recording(); // now that the world is small
        moves << "tick"
              << "tick"
              << "tick dt=0.25"
              << "tick dt=0.25"
              << "step"
              << "step dt=0.5"
              << "drain"
              << "create";
        std::map<std::uint64_t, Future> left;

        for (int round = 0; round < 12; ++round) {
            for (int move = 0; move < 15; ++move) {
                QString line = moves[static_cast<int>(random() % static_cast<unsigned>(moves.size()))];
                line.replace("%1", QString::number(random() % 3));
                player.run(line.replace("%2", QString::number(2 + random() % 40)).toStdString());
            }
            player.run("tick");
            const Future original = player.future;
            for (const auto& [tick, line] : original.ticks) {
                session.go_to_tick(tick);
                QVERIFY2(player.bytes() == original.lines[line].saved, qPrintable(QString::number(tick)));
            }

            const std::uint64_t tick = 1 + random() % original.ticks.size();
            session.go_to_tick(tick);
            player.future.keep_until(tick);
            if (session.in_past()) {
                left[session.timeline().generation() + 1] = original;
            }
            if (round % 3 == 0) {
                for (std::size_t line = original.ticks.at(tick) + 1; line < original.lines.size(); ++line) {
                    player.run(original.lines[line].text);
                    QVERIFY2(player.bytes() == original.lines[line].saved, original.lines[line].text.c_str());
                }
            } else {
                player.run("create");
            }
            if (const auto& branches = session.timeline().branches(); round % 3 == 2 && !branches.empty()) {
                const std::uint64_t number = branches[random() % branches.size()].number;
                session.switch_to(number);
                left[session.timeline().generation()] = std::exchange(player.future, left.at(number));
                QVERIFY(player.bytes() == player.future.lines.back().saved);
            }
        }

        const QTemporaryDir folder;
        const auto file = [&](const char* name) { return folder.filePath(name).toStdString(); };
        const oecs::Moment last = session.history().last();
        session.export_lines(file("start.oecs"), file("lines.txt"), random() % last, last);
        const auto again = oecs::Session::open({.name = file("start.oecs"), .record = false});
        const std::vector<std::string> lines = oecs::detail::read_console_file(file("lines.txt"));
        oecs::Console console{*again};
        std::ranges::for_each(lines, [&](const std::string& line) { console.check(line); });
        std::ranges::for_each(lines, [&](const std::string& line) { console.run(line); });
        QVERIFY(oecs::save_to_bytes(again->world()) == player.bytes());

        session.export_recording(file("end.oecsrec"), random() % last, last);
        const auto resumed = oecs::Session::open({file("end.oecsrec")});
        resumed->tick();
        session.tick();
        QVERIFY(oecs::save_to_bytes(resumed->world()) == player.bytes());
    }
};

QTEST_GUILESS_MAIN(RandomPlayTest)
#include "random_play_test.moc"
