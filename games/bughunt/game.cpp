// Blackjack with a house rule, and a bug that is there on purpose: docs/bug-hunt.md hunts it.

#include "../blackjack/components.hpp"

#include <oecs/oecs.hpp>

namespace blackjack {

/// The house rule: making 21 with three cards or more earns five chips, once.
struct PayBonus {
    double amount = 5;

    void execute(oecs::World& world) const {
        world.patch<Chips>(world.read_singleton<Table>().player, [&](Chips& chips) { chips.amount += amount; });
    }
};
OECS_COMMAND(PayBonus, amount);

namespace {

void award_bonus(oecs::World& world) {
    const Hand& hand = world.read<Hand>(world.read_singleton<Table>().player_hand);
    if (hand.total == 21 && hand.cards >= 3) {
        world.commands().enqueue(PayBonus{});
    }
}

} // namespace

class BonusBlackjack : public oecs::Game {
public:
    [[nodiscard]] std::string title() const override { return "Bonus blackjack"; }
    [[nodiscard]] std::string description() const override {
        return "Making 21 with three cards or more earns five chips. It has a bug to hunt.";
    }

    void add_systems(oecs::SystemGroup& systems) override {
        systems.world().adopt(plain_.types());
        rules_->add_systems(systems);
        systems.add("AwardBonus", award_bonus);
    }

    void populate(oecs::World& world, std::uint64_t seed) override { rules_->populate(world, seed); }

private:
    oecs::GameInfo plain_ = oecs::game_named("blackjack");
    std::unique_ptr<oecs::Game> rules_ = plain_.make();
};
OECS_GAME(BonusBlackjack, "bonus-blackjack");

} // namespace blackjack
