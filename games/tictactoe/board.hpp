#pragma once

// The rules as plain values, with no world.

#include <cstdint>

namespace tictactoe {

inline constexpr int side = 3;
inline constexpr int cell_count = side * side;

/// A set of cells: bit `row * 3 + column` for each.
using Cells = std::uint16_t;
inline constexpr Cells all_cells = (1U << cell_count) - 1;

constexpr Cells only(int index) {
    return static_cast<Cells>(1U << static_cast<unsigned>(index));
}

/// The first line of three among `marks`, or none.
Cells winning_line(Cells marks);

/// The free cells that are best for the player to move: the quickest win, else a draw, else the slowest loss.
Cells best_moves(Cells mine, Cells theirs);

} // namespace tictactoe
