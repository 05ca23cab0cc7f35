#pragma once

// Handling and counting cards. Anything can be edited by hand, so what reads the world throws if it makes no sense.

#include "components.hpp"

#include <oecs/core/world.hpp>

namespace blackjack {

inline constexpr int best_total = 21;
inline constexpr int dealer_stands = 17;

/// The running count of some cards.
class Score {
public:
    /// Throws if the card's rank is none of the thirteen.
    Score& add(const oecs::World& world, oecs::Entity card);

    [[nodiscard]] int total() const { return low_ + (soft() ? 10 : 0); }
    [[nodiscard]] bool soft() const { return has_ace_ && low_ + 10 <= best_total; }
    [[nodiscard]] int cards() const { return cards_; }
    [[nodiscard]] bool bust() const { return total() > best_total; }
    [[nodiscard]] bool natural() const { return cards_ == 2 && total() == best_total; }

private:
    int low_ = 0; ///< with every ace as 1
    int cards_ = 0;
    bool has_ace_ = false;
};

enum class Counting : std::uint8_t { All, FaceUp };
Score score(const oecs::World& world, oecs::Entity hand, Counting counting = Counting::All);

/// The Table singleton, once all that it names has been found.
Table read_table(const oecs::World& world);

/// The next cards of the deck, in order. Throws if it has too few.
std::vector<oecs::Entity> peek(const oecs::World& world, const Table& table, std::size_t count);

void deal(oecs::World& world, oecs::Entity card, oecs::Entity hand);

/// Turns the hole card over and moves on to `next`.
void end_player_turn(oecs::World& world, const Table& table, Stage next);

/// Puts every card in the deck, in a random order.
void shuffle(oecs::World& world, const Table& table);

} // namespace blackjack
