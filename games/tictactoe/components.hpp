#pragma once

// All the state of a game of tic-tac-toe.

#include <oecs/types/describe.hpp>

#include <cstdint>

namespace tictactoe {

enum class Player : std::uint8_t { X, O };
OECS_ENUM(Player, X, O);

/// Both are counted from 0.
struct Cell {
    int row = 0, column = 0;
};
OECS_COMPONENT(Cell, row, column);

/// On a cell that has been taken.
struct Mark {
    Player player = Player::X;
};
OECS_COMPONENT(Mark, player);

/// On the three cells of the line that won.
struct Winning {};
OECS_COMPONENT(Winning);

// ---- Singletons ----

enum class Result : std::uint8_t { Playing, XWins, OWins, Draw };
OECS_ENUM(Result, Playing, XWins, OWins, Draw);

struct Match {
    Player turn = Player::X;
    Result result = Result::Playing;
};
OECS_COMPONENT(Match, turn, result);

/// A player that never loses.
struct Opponent {
    bool enabled = false;
    Player plays = Player::O;
};
OECS_COMPONENT(Opponent, enabled, plays);

struct Autoplay {
    bool enabled = false;
};
OECS_COMPONENT(Autoplay, enabled);

/// Counts the games that were played to the end.
struct Stats {
    std::uint64_t games = 0, x_wins = 0, o_wins = 0, draws = 0;
};
OECS_COMPONENT(Stats, games, x_wins, o_wins, draws);

} // namespace tictactoe
