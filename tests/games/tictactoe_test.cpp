#include "play.hpp"

#include "../../games/tictactoe/components.hpp"

#include <QTest>

#include <array>
#include <unordered_set>

using namespace tictactoe;
using oecs::Entity;

namespace {

class Board : public Play {
public:
    explicit Board(std::uint64_t seed = 1) : Play("tictactoe", seed) {
        for (auto [entity, cell] : world().select<const Cell>()) {
            const int index = cell.row * 3 + cell.column;
            cells.at(index) = entity;
            moves_.at(index) = oecs::Value{world().schema().type(world().type_id("PlaceMark"))};
            oecs::parse_value(moves_.at(index).ref(), oecs::to_json(oecs::ValueView::of(cell)));
        }
    }

    QString place(int index) { return send(moves_.at(index)); }
    void placeAll(std::initializer_list<int> indices) {
        for (const int index : indices) {
            QCOMPARE(place(index), "");
        }
    }

    /// Row by row: x, o or a dot, in capitals on the winning line.
    [[nodiscard]] QString text() const {
        QString result;
        for (const Entity cell : cells) {
            const Mark* mark = world().try_read<Mark>(cell);
            const QChar letter = mark == nullptr ? '.' : mark->player == Player::X ? 'x' : 'o';
            result += world().has<Winning>(cell) ? letter.toUpper() : letter;
        }
        return result;
    }

    /// Goes back to a position that `text` gave while a game was being played.
    void takeBack(const QString& position, Match match) {
        for (int index = 0; index < 9; ++index) {
            if (position[index] == '.') {
                world().remove<Mark>(cells[index]);
            }
            world().remove<Winning>(cells[index]);
        }
        world().set_singleton(match);
    }

    std::array<Entity, 9> cells;

private:
    std::array<oecs::Value, 9> moves_;
};

/// Plays every game that can follow from the board, and then takes its moves back.
struct Explorer {
    void explore(double chance = 1) {
        if (board.the<Opponent>().enabled) {
            board.tick();
        }
        const QString position = board.text();
        const Match match = board.the<Match>();
        positions.insert(position);
        if (match.result != Result::Playing) {
            chances.at(static_cast<std::size_t>(match.result)) += chance;
            return;
        }
        const auto choices = static_cast<double>(position.count('.'));
        for (int index = 0; index < 9; ++index) {
            if (position[index] == '.') {
                QCOMPARE(board.place(index), "");
                explore(chance / choices);
                board.takeBack(position, match);
            }
        }
    }

    [[nodiscard]] bool chanceIs(Result result, double expected) const {
        return std::abs(chances.at(static_cast<std::size_t>(result)) - expected) < 1e-9;
    }

    Board board;
    std::unordered_set<QString> positions;
    std::array<double, 4> chances{};
};

} // namespace

class TicTacToeTest : public QObject {
    Q_OBJECT

private slots:
    void startsEmptyAndWaitsForX() {
        Board board;
        board.tick(3);
        QCOMPARE(board.world().size(), 9U);
        QCOMPARE(board.text(), ".........");
        QCOMPARE(board.send("PlaceMark", "{row: 1, column: 2}"), "");
        QCOMPARE(board.send("PlaceMark", "{row: 2, column: 0}"), "");
        QCOMPARE(board.text(), ".....xo..");
    }

    void theWinningLineIsShownUntilANewGame() {
        Board board;
        board.placeAll({0, 2, 1, 4, 8, 6});
        board.tick(3);
        QCOMPARE(board.text(), "xxO.O.O.x");
        QCOMPARE(board.the<Match>().result, Result::OWins);
        QCOMPARE(board.send("NewGame"), "");
        board.placeAll({4});
        QCOMPARE(board.text(), "....x....");
        QCOMPARE(board.send("NewGame"), "");
        QCOMPARE(oecs::to_json(oecs::ValueView::of(board.the<Stats>())).c_str(),
                 R"({"games": 1, "x_wins": 0, "o_wins": 1, "draws": 0})");
    }

    void anIllegalMoveSaysWhyAndChangesNothing() {
        Board board;
        board.placeAll({0, 3});
        QCOMPARE(board.refusal("PlaceMark", "{row: 1, column: 0}"), "row 1, column 0 is taken by O");
        QCOMPARE(board.refusal("PlaceMark", "{row: 0, column: 3}"),
                 "row 0, column 3 is off the board; both run from 0 to 2");
        QCOMPARE(board.refusal("PlaceMark", "{row: -2147483648}"),
                 "row -2147483648, column 0 is off the board; both run from 0 to 2");
        board.placeAll({1, 4, 2});
        QCOMPARE(board.refusal("PlaceMark", "{row: 2, column: 2}"), "the game is over; send NewGame first");
    }

    void marksThatAreEditedInAreJudged() {
        Board board;
        for (const int index : {1, 4, 7}) {
            board.world().add(board.cells[index], Mark{Player::O});
        }
        board.tick();
        QCOMPARE(board.text(), ".O..O..O.");
        QCOMPARE(board.the<Stats>().o_wins, 1U);
    }

    void editsThatMakeNoSenseAreNamed() {
        Board board;
        board.world().remove_singleton<Stats>();
        QCOMPARE(board.refusal("PlaceMark"), "there is no Stats singleton to count the game in");
        board.world().set(board.cells[8], Cell{0, 0});
        QCOMPARE(board.refusal("PlaceMark"), "Entity(2:v1) and Entity(10:v1) are both at row 0, column 0");
        board.world().set(board.cells[8], Cell{2'000'000'000, 0});
        QCOMPARE(board.refusal("PlaceMark"), "Entity(10:v1) is at row 2000000000, column 0, off the board");
        board.world().destroy(board.cells[8]);
        QCOMPARE(board.tickErrors(), "JudgeBoard: the board has no Cell at row 2, column 2\n");
        board.world().set_singleton(Match{.turn = static_cast<Player>(7)});
        QCOMPARE(board.refusal("PlaceMark"), "Match.turn is 7, not X or O");
    }

    void everyGameAndPositionIsCounted() {
        Explorer all;
        all.explore();
        const Stats stats = all.board.the<Stats>();
        QCOMPARE(stats.games, 255'168U);
        QCOMPARE(stats.x_wins, 131'184U);
        QCOMPARE(stats.o_wins, 77'904U);
        QCOMPARE(stats.draws, 46'080U);
        QCOMPARE(all.positions.size(), 5'478U);
        QVERIFY(all.chanceIs(Result::XWins, 737.0 / 1260));
        QVERIFY(all.chanceIs(Result::OWins, 121.0 / 420));
        QVERIFY(all.chanceIs(Result::Draw, 8.0 / 63));
    }

    void theOpponentLosesToNoLineOfPlay() {
        for (const Player side : {Player::X, Player::O}) {
            for (std::uint64_t seed = 0; seed < 10; ++seed) {
                Explorer all{.board = Board{seed}, .positions = {}};
                all.board.world().set_singleton(Opponent{.enabled = true, .plays = side});
                all.explore();
                const Stats stats = all.board.the<Stats>();
                QCOMPARE(side == Player::X ? stats.o_wins : stats.x_wins, 0U);
                QVERIFY(stats.games > stats.draws);
            }
        }
    }

    void theOpponentWinsAtOnceWhenItCan() {
        Board board;
        board.placeAll({0, 4, 1, 2, 3});
        board.world().set_singleton(Opponent{.enabled = true});
        board.tick();
        QCOMPARE(board.text(), "xxOxO.O..");
    }

    void autoplayMakesOneMoveATickUniformlyAtRandom() {
        Board board;
        board.world().set_singleton(Autoplay{true});
        for (int moves = 1; moves <= 5; ++moves) {
            board.tick();
            QCOMPARE(board.text().count('.'), 9 - moves);
        }
        board.tick(400'000);
        const Stats stats = board.the<Stats>();
        QVERIFY(stats.games >= 40'000);
        QVERIFY(board.world().commands().errors().empty());
        QVERIFY(isAsLikelyAs(737.0 / 1260, stats.x_wins, stats.games));
        QVERIFY(isAsLikelyAs(121.0 / 420, stats.o_wins, stats.games));
        QVERIFY(isAsLikelyAs(8.0 / 63, stats.draws, stats.games));
    }

    void autoplayLeavesTheOpponentItsTurns() {
        Board board;
        board.world().set_singleton(Autoplay{true});
        board.world().set_singleton(Opponent{.enabled = true});
        board.tick(500);
        QVERIFY(board.the<Stats>().games > 50);
        QCOMPARE(board.the<Stats>().x_wins, 0U);
    }
};

QTEST_APPLESS_MAIN(TicTacToeTest)
#include "tictactoe_test.moc"
