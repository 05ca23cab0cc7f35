#include "board.hpp"
#include "components.hpp"

#include <oecs/oecs.hpp>

#include <array>
#include <bit>

namespace tictactoe {

using oecs::Entity;
using oecs::Error;
using oecs::World;

/// Takes a free cell for the player whose turn it is.
struct PlaceMark {
    int row = 0, column = 0;
    void execute(World& world) const;
};
OECS_COMMAND(PlaceMark, row, column);

/// Clears the board. A game that is given up is not counted.
struct NewGame {
    void execute(World& world) const;
};
OECS_COMMAND(NewGame);

namespace {

bool is_on_board(int row, int column) {
    return row >= 0 && row < side && column >= 0 && column < side;
}

std::string place_text(int row, int column) {
    return "row " + std::to_string(row) + ", column " + std::to_string(column);
}

void require_player(Player player, const char* field) {
    if (player != Player::X && player != Player::O) {
        throw Error{std::string{field} + " is " + std::to_string(static_cast<int>(player)) + ", not X or O"};
    }
}

struct Board {
    std::array<Entity, cell_count> cells{};
    Cells x = 0, o = 0;

    [[nodiscard]] Cells free() const { return all_cells & ~(x | o); }
};

/// Throws unless the world has each of the nine cells once: anything can be edited by hand.
Board read_board(const World& world) {
    Board board;
    world.for_each<Cell>([&](Entity entity, const Cell& cell) {
        if (!is_on_board(cell.row, cell.column)) {
            throw Error{to_string(entity) + " is at " + place_text(cell.row, cell.column) + ", off the board"};
        }
        const int index = cell.row * side + cell.column;
        if (const Entity other = std::exchange(board.cells[index], entity)) {
            throw Error{to_string(other) + " and " + to_string(entity) + " are both at " +
                        place_text(cell.row, cell.column)};
        }
        if (const Mark* mark = world.try_read<Mark>(entity)) {
            require_player(mark->player, "Mark.player");
            (mark->player == Player::X ? board.x : board.o) |= only(index);
        }
    });
    for (int index = 0; index < cell_count; ++index) {
        if (!board.cells[index]) {
            throw Error{"the board has no Cell at " + place_text(index / side, index % side)};
        }
    }
    return board;
}

Result result_of(const Board& board) {
    if (winning_line(board.x) != 0) {
        return Result::XWins;
    }
    if (winning_line(board.o) != 0) {
        return Result::OWins;
    }
    return board.free() == 0 ? Result::Draw : Result::Playing;
}

/// Ends the game if the board says so.
void judge(World& world, const Board& board) {
    const Result result = result_of(board);
    if (result == Result::Playing) {
        return;
    }
    auto& stats = world.get_singleton<Stats>();
    ++stats.games;
    ++(result == Result::XWins ? stats.x_wins : result == Result::OWins ? stats.o_wins : stats.draws);
    world.get_singleton<Match>().result = result;
    const Cells line = winning_line(result == Result::XWins ? board.x : board.o);
    for (int index = 0; index < cell_count; ++index) {
        if ((line & only(index)) != 0) {
            world.set<Winning>(board.cells[index]);
        }
    }
}

bool is_playing(const World& world) {
    return world.read_singleton<Match>().result == Result::Playing;
}

bool is_opponents_turn(const World& world) {
    const auto& opponent = world.read_singleton<Opponent>();
    return opponent.enabled && opponent.plays == world.read_singleton<Match>().turn;
}

/// Enqueues one of `moves`, each as likely as the others.
void play_one_of(World& world, Cells moves) {
    for (auto skip = world.get_singleton<oecs::Random>().below(std::popcount(moves)); skip > 0; --skip) {
        moves &= moves - 1;
    }
    const int index = std::countr_zero(moves);
    world.commands().enqueue(PlaceMark{index / side, index % side});
}

/// PlaceMark judges its own move; this is for marks that were edited in.
void judge_board(World& world) {
    if (is_playing(world)) {
        judge(world, read_board(world));
    }
}

void play_opponent(World& world) {
    if (is_playing(world) && is_opponents_turn(world)) {
        const Board board = read_board(world);
        const bool is_x = world.read_singleton<Match>().turn == Player::X;
        play_one_of(world, is_x ? best_moves(board.x, board.o) : best_moves(board.o, board.x));
    }
}

void play_automatically(World& world) {
    if (!world.read_singleton<Autoplay>().enabled) {
        return;
    }
    if (!is_playing(world)) {
        world.commands().enqueue(NewGame{});
    } else if (!is_opponents_turn(world)) {
        play_one_of(world, read_board(world).free());
    }
}

} // namespace

void PlaceMark::execute(World& world) const {
    if (!is_on_board(row, column)) {
        throw Error{place_text(row, column) + " is off the board; both run from 0 to 2"};
    }
    if (!is_playing(world)) {
        throw Error{"the game is over; send NewGame first"};
    }
    const Player player = world.read_singleton<Match>().turn;
    require_player(player, "Match.turn");
    Board board = read_board(world);
    const int index = row * side + column;
    if ((board.free() & only(index)) == 0) {
        throw Error{place_text(row, column) + " is taken by " + ((board.x & only(index)) != 0 ? "X" : "O")};
    }
    if (!world.has_singleton<Stats>()) {
        throw Error{"there is no Stats singleton to count the game in"};
    }

    (player == Player::X ? board.x : board.o) |= only(index);
    world.add(board.cells[index], Mark{player});
    world.get_singleton<Match>().turn = player == Player::X ? Player::O : Player::X;
    judge(world, board);
}

void NewGame::execute(World& world) const {
    for (const Entity cell : world.entities(world.query().with<Cell>().build())) {
        world.remove<Mark>(cell);
        world.remove<Winning>(cell);
    }
    world.set_singleton(Match{});
}

class TicTacToe : public oecs::Game {
public:
    [[nodiscard]] std::string title() const override { return "TicTacToe"; }
    [[nodiscard]] std::string description() const override {
        return "Nine cells, two commands and an opponent that never loses. The smallest world to explore.";
    }

    void add_systems(oecs::SystemGroup& systems) override {
        systems.add("JudgeBoard", judge_board);
        // Before the opponent, so that a game which the opponent wins stays on the board for a tick.
        systems.add("PlayAutomatically", play_automatically);
        systems.add("PlayOpponent", play_opponent);
    }

    void populate(World& world, std::uint64_t seed) override {
        constexpr std::array names{"Top left", "Top",         "Top right", "Left",        "Centre",
                                   "Right",    "Bottom left", "Bottom",    "Bottom right"};
        for (int index = 0; index < cell_count; ++index) {
            const Entity cell = world.create();
            world.add(cell, oecs::Name{names[index]});
            world.add(cell, Cell{index / side, index % side});
        }
        world.set_singleton(Match{});
        world.set_singleton(Opponent{});
        world.set_singleton(Autoplay{});
        world.set_singleton(Stats{});
        world.set_singleton(oecs::Random{seed});
    }
};
OECS_GAME(TicTacToe, "tictactoe");

} // namespace tictactoe
