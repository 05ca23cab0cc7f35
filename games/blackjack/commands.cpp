#include "commands.hpp"

#include "cards.hpp"

#include <oecs/schema/value_text.hpp>

namespace blackjack {

using oecs::Entity;
using oecs::Error;
using oecs::World;

namespace {

const char* situation(Stage stage) {
    switch (stage) {
    case Stage::Betting:
        return "no bet has been placed; send PlaceBet first";
    case Stage::PlayerTurn:
        return "a hand is in play; send Hit, Stand or DoubleDown";
    case Stage::DealerTurn:
        return "it is the dealer's turn; tick until the round is over";
    case Stage::Showdown:
        return "the round has yet to be settled; tick once";
    case Stage::Over:
        return "the round is over; send NewRound first";
    }
    return "Round.stage is not one of the stages";
}

template <class... Stages> Table table_during(const World& world, Stages... allowed) {
    const Stage stage = world.read_singleton<Round>().stage;
    if (((stage != allowed) && ...)) {
        throw Error{situation(stage)};
    }
    return read_table(world);
}

std::string chips_text(const World& world, const Table& table) {
    return oecs::preview(oecs::ValueView::of(world.read<Chips>(table.player).amount));
}

bool can_cover(const World& world, const Table& table, std::uint64_t stake) {
    return world.read<Chips>(table.player).amount >= static_cast<double>(stake);
}

/// Throws, having changed nothing, if the player has too few chips.
void raise_bet(World& world, const Table& table, std::uint64_t stake) {
    if (!can_cover(world, table, stake)) {
        throw Error{"that takes " + std::to_string(stake) + " chips, and the player has " + chips_text(world, table)};
    }
    world.patch<Chips>(table.player, [&](Chips& chips) { chips.amount -= static_cast<double>(stake); });
    world.get_singleton<Round>().bet += stake;
}

} // namespace

void PlaceBet::execute(World& world) const {
    const Table table = table_during(world, Stage::Betting);
    if (amount < 1 || amount > table_limit) {
        throw Error{"a bet is from 1 to " + std::to_string(table_limit) + " chips, not " + std::to_string(amount)};
    }
    const std::vector<Entity> cards = peek(world, table, 4);
    const Score player = score(world, table.player_hand).add(world, cards[0]).add(world, cards[2]);
    const Score dealer = score(world, table.dealer_hand).add(world, cards[1]).add(world, cards[3]);

    raise_bet(world, table, static_cast<std::uint64_t>(amount));
    for (std::size_t i = 0; i < cards.size(); ++i) {
        deal(world, cards[i], i % 2 == 0 ? table.player_hand : table.dealer_hand);
    }
    if (player.natural() || dealer.natural()) {
        end_player_turn(world, table, Stage::Showdown);
    } else {
        world.set<FaceDown>(cards[3]);
        world.get_singleton<Round>().stage = Stage::PlayerTurn;
    }
}

void Hit::execute(World& world) const {
    const Table table = table_during(world, Stage::PlayerTurn);
    const Entity card = peek(world, table, 1).front();
    const Score player = score(world, table.player_hand).add(world, card);

    deal(world, card, table.player_hand);
    if (player.bust()) {
        end_player_turn(world, table, Stage::Showdown);
    }
}

void Stand::execute(World& world) const {
    end_player_turn(world, table_during(world, Stage::PlayerTurn), Stage::DealerTurn);
}

void DoubleDown::execute(World& world) const {
    const Table table = table_during(world, Stage::PlayerTurn);
    Score player = score(world, table.player_hand);
    if (player.cards() != 2) {
        throw Error{"only a hand of two cards can be doubled, and this one has " + std::to_string(player.cards())};
    }
    const Entity card = peek(world, table, 1).front();
    player.add(world, card);

    raise_bet(world, table, world.read_singleton<Round>().bet);
    deal(world, card, table.player_hand);
    end_player_turn(world, table, player.bust() ? Stage::Showdown : Stage::DealerTurn);
}

void NewRound::execute(World& world) const {
    shuffle(world, table_during(world, Stage::Over, Stage::Betting));
    world.set_singleton(Round{});
}

void Rebuy::execute(World& world) const {
    const Table table = table_during(world, Stage::Over, Stage::Betting);
    if (can_cover(world, table, flat_bet)) {
        throw Error{"only a player with fewer than " + std::to_string(flat_bet) +
                    " chips can rebuy, and this one has " + chips_text(world, table)};
    }
    world.patch<Chips>(table.player,
                       [](Chips& chips) { chips.amount = buy_in + (chips.amount > 0 ? chips.amount : 0); });
}

} // namespace blackjack
