#include "board.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tictactoe {

namespace {

/// Above any worth that a position can have.
constexpr int unbeatable = cell_count + 1;

/// What a position is worth to the player to move, by alpha-beta search. A win is worth more the sooner it comes.
int worth(Cells mine, Cells theirs, int floor, int ceiling) {
    const Cells free = all_cells & ~(mine | theirs);
    if (winning_line(theirs) != 0) {
        return -1 - std::popcount(free);
    }
    if (free == 0) {
        return 0;
    }
    for (int index = 0; index < cell_count && floor < ceiling; ++index) {
        if ((free & only(index)) != 0) {
            floor = std::max(floor, -worth(theirs, mine | only(index), -ceiling, -floor));
        }
    }
    return floor;
}

} // namespace

Cells winning_line(Cells marks) {
    // In octal, each digit is a row.
    constexpr std::array<Cells, 8> lines{0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    const auto* line = std::ranges::find_if(lines, [&](Cells cells) { return (marks & cells) == cells; });
    return line == lines.end() ? 0 : *line;
}

Cells best_moves(Cells mine, Cells theirs) {
    Cells moves = 0;
    int best = -unbeatable;
    for (int index = 0; index < cell_count; ++index) {
        if (((mine | theirs) & only(index)) != 0) {
            continue;
        }
        const int value = -worth(theirs, mine | only(index), -unbeatable, unbeatable);
        if (value > best) {
            best = value;
            moves = 0;
        }
        if (value == best) {
            moves |= only(index);
        }
    }
    return moves;
}

} // namespace tictactoe
