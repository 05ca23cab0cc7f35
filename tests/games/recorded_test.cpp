// What holds for the recorded runs of all the built-in games.

#include <support/checks.hpp>

#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/schema/value_text.hpp>

#include <QTemporaryDir>

using namespace oecs;

namespace {

std::string text(const std::optional<Divergence>& divergence) {
    return divergence ? to_string(*divergence) : "none";
}

std::vector<std::string> lines_for(std::string_view game) {
    if (game == "swarm") {
        return {"set singleton Population.target=60", "set singleton Population.target=25"};
    }
    if (game == "outpost") {
        return {"NewColony size=16", "Recruit", "Rally at={x: 5, y: 8}", "Build kind=Tower at={x: 8, y: 3.5}",
                "set singleton Calendar.next_raid=0"};
    }
    std::vector<std::string> lines{"set singleton Autoplay.enabled=true", "set singleton Autoplay.enabled=false"};
    if (game == "blackjack") {
        lines.insert(lines.end(), {"PlaceBet amount=20", "Hit", "Stand", "NewRound"});
    } else {
        lines.insert(lines.end(), {"PlaceMark row=1", "PlaceMark column=2", "NewGame"});
    }
    return lines;
}

/// One thing that a person at the inspector might do.
void act(Session& session, const std::vector<std::string>& lines, Random& random) {
    const History& history = session.history();
    switch (random.below(10)) {
    case 0:
    case 1:
        return session.tick(0.05F);
    case 2:
        return session.drain();
    case 3:
    case 4:
        return session.go_to(history.last() - std::min<Moment>(random.below(20), history.last()));
    case 5:
    case 6:
        return void(Console{session}.run(lines[random.below(lines.size())]));
    default:
        return session.step(0.05F);
    }
}

} // namespace

class RecordedTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::filesystem::path recording_ = folder_.filePath("run.oecsrec").toStdString();

private slots:
    void aSnapshotAndTheRecordingExportedThenNeverDiffer_data() {
        QTest::addColumn<QString>("game");
        QTest::addColumn<int>("seed");
        for (const char* game : {"blackjack", "outpost", "swarm", "tictactoe"}) {
            for (const int seed : {4, 7}) {
                QTest::addRow("%s, seed %d", game, seed) << game << seed;
            }
        }
    }
    void aSnapshotAndTheRecordingExportedThenNeverDiffer() {
        QFETCH(QString, game);
        QFETCH(int, seed);
        const auto session = Session::open({.name = game.toStdString(), .seed = seed, .record = false});
        const std::vector<std::string> lines = lines_for(game.toStdString());
        Console{*session}.run(lines[0]);
        session->tick();
        session->start_recording();
        Random random{static_cast<std::uint64_t>(seed)};
        for (int move = 0; move < 40; ++move) {
            act(*session, lines, random);
            World saved;
            load_from_bytes(saved, save_to_bytes(session->world()));
            const History& history = session->history();
            session->export_recording(recording_, random.below(session->moment() + 1), session->moment());
            const History exported = open_recording(recording_).history;
            const std::vector<Difference> found = diff(saved, HistoryCursor{exported, exported.last()}.world());
            QVERIFY2(found.empty(), (std::to_string(move) + ": " + (found.empty() ? "" : to_string(found[0]))).c_str());
            QVERIFY(history.snapshot(session->moment()) == save_to_bytes(session->world()));

            GameInstance today{*session->game()};
            COMPARE_TEXT(text(replay(exported, today).divergence), "none");
        }
        session->go_to(random.below(session->history().last()));
        session->replay_from_here();
        COMPARE_TEXT(text(first_divergence(session->timeline().branches().back().history, session->history())), "none");
    }

    void aCommandThatWasAmendedOrSkippedIsAnotherInput() {
        const auto session = Session::open({"blackjack"});
        Console{*session}.run("PlaceBet amount=25");
        Console{*session}.run("tick 3");
        const History original = session->history().detached();
        Moment bet = 0;
        while (original.step(bet).kind != StepKind::Command) {
            ++bet;
        }
        const auto inputs = [&] {
            return first_divergence(original, session->history()).value_or(Divergence{}).inputs;
        };

        session->amend(bet, parse_command(*session, "PlaceBet amount=50"));
        COMPARE_TEXT(to_json(session->history().step(bet).command), R"({"amount": 50})");
        COMPARE_TEXT(inputs(), R"(after tick 0, A had PlaceBet {"amount": 25} and B had PlaceBet {"amount": 50})");
        session->amend(bet);
        COMPARE_TEXT(inputs(), R"(after tick 0, A had PlaceBet {"amount": 25} and B had )"
                               R"(SkippedCommand {"command": "PlaceBet {amount: 50}"})");
        session->amend(bet, parse_command(*session, "PlaceBet amount=25"));
        COMPARE_TEXT(text(first_divergence(original, session->history())), "none");
    }
};

QTEST_APPLESS_MAIN(RecordedTest)
#include "recorded_test.moc"
