#pragma once

// The player's moves. Each checks all that it needs first, so an illegal one throws and changes nothing.

#include <oecs/core/world.hpp>

namespace blackjack {

inline constexpr std::int64_t flat_bet = 10;
inline constexpr std::int64_t table_limit = 1'000'000;
inline constexpr double buy_in = 1000;

/// Stakes chips and deals two cards each. A natural on either side ends the round.
struct PlaceBet {
    std::int64_t amount = flat_bet;
    void execute(oecs::World& world) const;
};
OECS_COMMAND(PlaceBet, amount);

struct Hit {
    void execute(oecs::World& world) const;
};
OECS_COMMAND(Hit);

struct Stand {
    void execute(oecs::World& world) const;
};
OECS_COMMAND(Stand);

/// On the first two cards: doubles the bet, takes one card and stands.
struct DoubleDown {
    void execute(oecs::World& world) const;
};
OECS_COMMAND(DoubleDown);

/// Gathers and shuffles the cards, unless a bet is in play.
struct NewRound {
    void execute(oecs::World& world) const;
};
OECS_COMMAND(NewRound);

/// Buys more chips, for a player who cannot cover the flat bet.
struct Rebuy {
    void execute(oecs::World& world) const;
};
OECS_COMMAND(Rebuy);

} // namespace blackjack
