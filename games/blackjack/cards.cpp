#include "cards.hpp"

#include <oecs/types/random.hpp>

#include <algorithm>

namespace blackjack {

using oecs::Entity;
using oecs::World;

namespace {

template <class T> void require(const World& world, Entity entity, const char* field, const char* component) {
    if (!world.has<T>(entity)) {
        throw oecs::Error{std::string{"Table."} + field + " is " + to_string(entity) + ", which " +
                          (world.is_alive(entity) ? std::string{"has no "} + component : "is gone")};
    }
}

} // namespace

Score& Score::add(const World& world, Entity card) {
    const Rank rank = world.read<Card>(card).rank;
    const int number = static_cast<int>(rank);
    if (rank < Rank::Ace || rank > Rank::King) {
        throw oecs::Error{"Card.rank of " + to_string(card) + " is " + std::to_string(number) +
                          ", but ranks run from Ace (1) to King (13)"};
    }
    low_ += std::min(number, 10);
    has_ace_ = has_ace_ || rank == Rank::Ace;
    ++cards_;
    return *this;
}

Score score(const World& world, Entity hand, Counting counting) {
    Score result;
    for (const Entity card : world.sources<Holds>(hand)) {
        if (counting == Counting::All || !world.has<FaceDown>(card)) {
            result.add(world, card);
        }
    }
    return result;
}

Table read_table(const World& world) {
    const Table table = world.read_singleton<Table>();
    require<Deck>(world, table.deck, "deck", "Deck");
    require<Chips>(world, table.player, "player", "Chips");
    require<Hand>(world, table.player_hand, "player_hand", "Hand");
    require<Hand>(world, table.dealer_hand, "dealer_hand", "Hand");
    return table;
}

std::vector<Entity> peek(const World& world, const Table& table, std::size_t count) {
    std::vector<std::pair<int, Entity>> deck;
    deck.reserve(world.count_sources(table.deck, world.type_id<InDeck>()));
    world.for_each<InDeck, Card>([&](Entity card, const InDeck& place, const Card& /*face*/) {
        if (place.target == table.deck) {
            deck.emplace_back(place.position, card);
        }
    });
    if (deck.size() < count) {
        throw oecs::Error{"the deck has too few cards: " + std::to_string(deck.size()) + ", and this takes " +
                          std::to_string(count)};
    }
    std::vector<Entity> cards;
    for (auto next = deck.begin(); cards.size() < count; ++next) {
        std::iter_swap(next, std::min_element(next, deck.end()));
        cards.push_back(next->second);
    }
    return cards;
}

void deal(World& world, Entity card, Entity hand) {
    const auto position = static_cast<int>(world.count_sources(hand, world.type_id<Holds>()));
    world.remove<InDeck>(card);
    world.set(card, Holds{.target = hand, .position = position});
}

void end_player_turn(World& world, const Table& table, Stage next) {
    for (const Entity card : world.sources<Holds>(table.dealer_hand)) {
        world.remove<FaceDown>(card);
    }
    world.get_singleton<Round>().stage = next;
}

void shuffle(World& world, const Table& table) {
    auto& random = world.get_singleton<oecs::Random>();
    std::vector<Entity> cards = world.entities(world.query().with<Card>().build());
    // std::shuffle may deal differently with each standard library.
    for (std::size_t left = cards.size(); left > 1; --left) {
        std::swap(cards[left - 1], cards[random.below(left)]);
    }
    int position = 0;
    for (const Entity card : cards) {
        world.remove<Holds>(card);
        world.remove<FaceDown>(card);
        world.set(card, InDeck{.target = table.deck, .position = position++});
    }
}

} // namespace blackjack
