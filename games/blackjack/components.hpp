#pragma once

// All the state of a game of blackjack.

#include <oecs/types/describe.hpp>

#include <cstdint>

namespace blackjack {

enum class Rank : std::uint8_t { Ace = 1, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King };
OECS_ENUM(Rank, Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King);

enum class Suit : std::uint8_t { Clubs, Diamonds, Hearts, Spades };
OECS_ENUM(Suit, Clubs, Diamonds, Hearts, Spades);

struct Card {
    Rank rank = Rank::Ace;
    Suit suit = Suit::Clubs;
};
OECS_COMPONENT(Card, rank, suit);

/// On the dealer's hole card, until the player's turn is over.
struct FaceDown {};
OECS_COMPONENT(FaceDown);

struct Deck {};
OECS_COMPONENT(Deck);

/// What the face-up cards of a hand came to when ScoreHands last ran.
struct Hand {
    int total = 0;
    /// An ace counts as 11.
    bool soft = false;
    int cards = 0;

    bool operator==(const Hand&) const = default;
};
OECS_COMPONENT(Hand, total, soft, cards);

/// From a card to the deck. The lowest position is drawn first.
struct InDeck {
    oecs::Entity source{}, target{};
    int position = 0;
};
OECS_RELATIONSHIP(InDeck, position);

/// From a card to the hand that it was dealt to, where the first has position 0.
struct Holds {
    oecs::Entity source{}, target{};
    int position = 0;
};
OECS_RELATIONSHIP(Holds, position);

/// What the player has besides the bet. A natural on an odd bet pays half a chip, which a double holds exactly.
struct Chips {
    double amount = 0;
};
OECS_COMPONENT(Chips, amount);

// ---- Singletons ----

struct Table {
    oecs::Entity deck, player, player_hand, dealer_hand;
};
OECS_COMPONENT(Table, deck, player, player_hand, dealer_hand);

enum class Stage : std::uint8_t { Betting, PlayerTurn, DealerTurn, Showdown, Over };
OECS_ENUM(Stage, Betting, PlayerTurn, DealerTurn, Showdown, Over);

enum class Outcome : std::uint8_t { None, Natural, Win, DealerBust, Push, Loss, Bust, DealerNatural };
OECS_ENUM(Outcome, None, Natural, Win, DealerBust, Push, Loss, Bust, DealerNatural);

struct Round {
    Stage stage = Stage::Betting;
    std::uint64_t bet = 0;
    Outcome outcome = Outcome::None;
    /// What the player won, or lost if it is negative.
    double net = 0;
};
OECS_COMPONENT(Round, stage, bet, outcome, net);

/// How the dealer is paced by timed ticks, in seconds.
struct DealerPace {
    float per_card = 0.75F;
    float waited = 0;
};
OECS_COMPONENT(DealerPace, per_card, waited);

struct Autoplay {
    bool enabled = false;
};
OECS_COMPONENT(Autoplay, enabled);

/// Counts the rounds that have been settled.
struct Stats {
    std::uint64_t rounds = 0, player_naturals = 0, wagered = 0;
    double net = 0;
};
OECS_COMPONENT(Stats, rounds, player_naturals, wagered, net);

} // namespace blackjack
