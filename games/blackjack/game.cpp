#include "cards.hpp"
#include "commands.hpp"

#include <oecs/oecs.hpp>

#include <array>

namespace blackjack {

using oecs::Entity;
using oecs::Tick;
using oecs::World;

namespace {

void play_automatically(World& world) {
    if (!world.read_singleton<Autoplay>().enabled) {
        return;
    }
    const Table table = read_table(world);
    const Stage stage = world.read_singleton<Round>().stage;
    oecs::CommandQueue& commands = world.commands();
    if (stage == Stage::Betting && world.read<Chips>(table.player).amount >= flat_bet) {
        commands.enqueue(PlaceBet{flat_bet});
    } else if (stage == Stage::Betting) {
        commands.enqueue(Rebuy{});
    } else if (stage == Stage::PlayerTurn && score(world, table.player_hand).total() < dealer_stands) {
        commands.enqueue(Hit{});
    } else if (stage == Stage::PlayerTurn) {
        commands.enqueue(Stand{});
    } else if (stage == Stage::Over) {
        commands.enqueue(NewRound{});
    }
}

bool dealer_is_ready(World& world, Tick tick) {
    auto& pace = world.get_singleton<DealerPace>();
    pace.waited += tick.delta_time;
    if (tick.type == oecs::TickType::Timed && pace.waited < pace.per_card) {
        return false;
    }
    pace.waited = 0;
    return true;
}

void play_dealer(World& world, Tick tick) {
    if (world.read_singleton<Round>().stage != Stage::DealerTurn) {
        return;
    }
    const Table table = read_table(world);
    Score dealer = score(world, table.dealer_hand);
    if (dealer.total() < dealer_stands && dealer_is_ready(world, tick)) {
        const Entity card = peek(world, table, 1).front();
        dealer.add(world, card);
        deal(world, card, table.dealer_hand);
    }
    if (dealer.total() >= dealer_stands) {
        world.get_singleton<Round>().stage = Stage::Showdown;
    }
}

void score_hands(World& world) {
    world.for_each<const Hand>([&](Entity entity, const Hand& hand) {
        const Score shown = score(world, entity, Counting::FaceUp);
        const Hand now{.total = shown.total(), .soft = shown.soft(), .cards = shown.cards()};
        if (now != hand) {
            world.set(entity, now);
        }
    });
}

struct Verdict {
    Outcome outcome;
    double net_per_chip;
};

Verdict judge(const Score& player, const Score& dealer) {
    if (player.bust()) {
        return {Outcome::Bust, -1};
    }
    if (player.natural() != dealer.natural()) {
        return player.natural() ? Verdict{Outcome::Natural, 1.5} : Verdict{Outcome::DealerNatural, -1};
    }
    if (dealer.bust()) {
        return {Outcome::DealerBust, 1};
    }
    if (player.total() == dealer.total()) {
        return {Outcome::Push, 0};
    }
    return player.total() > dealer.total() ? Verdict{Outcome::Win, 1} : Verdict{Outcome::Loss, -1};
}

void settle_round(World& world) {
    const Round round = world.read_singleton<Round>();
    if (round.stage != Stage::Showdown) {
        return;
    }
    const Table table = read_table(world);
    const Score player = score(world, table.player_hand);
    const Verdict verdict = judge(player, score(world, table.dealer_hand));
    const auto bet = static_cast<double>(round.bet);
    const double net = bet * verdict.net_per_chip;

    auto& stats = world.get_singleton<Stats>();
    ++stats.rounds;
    stats.player_naturals += player.natural() ? 1 : 0;
    stats.wagered += round.bet;
    stats.net += net;
    if (bet + net > 0) {
        world.patch<Chips>(table.player, [&](Chips& chips) { chips.amount += bet + net; });
    }
    world.set_singleton(Round{.stage = Stage::Over, .bet = round.bet, .outcome = verdict.outcome, .net = net});
}

template <class T> Entity create_named(World& world, std::string name, T component) {
    const Entity entity = world.create();
    world.add(entity, oecs::Name{std::move(name)});
    world.add(entity, component);
    return entity;
}

void create_cards(World& world) {
    constexpr std::array suits{"clubs", "diamonds", "hearts", "spades"};
    constexpr std::array ranks{"Ace",   "Two",  "Three", "Four", "Five",  "Six", "Seven",
                               "Eight", "Nine", "Ten",   "Jack", "Queen", "King"};
    for (std::size_t suit = 0; suit < suits.size(); ++suit) {
        for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
            create_named(world, std::string{ranks[rank]} + " of " + suits[suit],
                         Card{static_cast<Rank>(rank + 1), static_cast<Suit>(suit)});
        }
    }
}

} // namespace

class Blackjack : public oecs::Game {
public:
    [[nodiscard]] std::string title() const override { return "Blackjack"; }
    [[nodiscard]] std::string description() const override {
        return "One deck against the dealer. Cards are linked to the deck or a hand, and every move is a command.";
    }

    void add_systems(oecs::SystemGroup& systems) override {
        systems.add("PlayAutomatically", play_automatically);
        systems.add("PlayDealer", play_dealer);
        systems.add("ScoreHands", score_hands);
        systems.add("SettleRound", settle_round);
    }

    void populate(World& world, std::uint64_t seed) override {
        const Table table{.deck = create_named(world, "Deck", Deck{}),
                          .player = create_named(world, "Player", Chips{buy_in}),
                          .player_hand = create_named(world, "Player hand", Hand{}),
                          .dealer_hand = create_named(world, "Dealer hand", Hand{})};
        create_cards(world);
        world.set_singleton(table);
        world.set_singleton(Round{});
        world.set_singleton(DealerPace{});
        world.set_singleton(Autoplay{});
        world.set_singleton(Stats{});
        world.set_singleton(oecs::Random{seed});
        shuffle(world, table);
    }
};
OECS_GAME(Blackjack, "blackjack");

} // namespace blackjack
