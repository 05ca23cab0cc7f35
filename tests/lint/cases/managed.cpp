#include <oecs/oecs.hpp>

#include <algorithm>

struct Item {
    int count = 0;
    std::vector<int> charges;
};

struct Bag {
    int gold = 0;
    int slots[2] = {};
    std::vector<Item> items;
    std::map<int, std::vector<int>> pockets;
    std::unique_ptr<Item> held;

    void earn() { ++gold; }
    int peek() { return gold; }
    void defined_elsewhere();
};
OECS_MANAGED(Bag, gold);

struct Purse {
    int gold = 0;
    std::vector<int> coins;
};
OECS_COMPONENT(Purse, gold, coins);

void refill(Item& item) {
    item.count = 9;
}

int weigh(Item& item) {
    return item.count;
}

void changes(oecs::World& world, oecs::Entity e, oecs::Tick /*now*/) {
    world.get<Bag>(e)->gold = 1; // <- ENG0004
    const auto bag = world.get<Bag>(e);
    ++(*bag).gold;                      // <- ENG0004
    bag->slots[1] += 2;                 // <- ENG0004
    bag->items[0].charges.push_back(1); // <- ENG0004
    bag->pockets[1].size();             // <- ENG0004
    bag->held->count = 1;               // <- ENG0004
    bag->earn();                        // <- ENG0004
    bag->defined_elsewhere();           // <- ENG0004
    auto& items = bag->items;
    Item& first = items.front();
    first.count = 2; // <- ENG0004
    int* pointer = nullptr;
    pointer = &first.count;
    *pointer = 3; // <- ENG0004
    auto at = items.begin();
    at->charges.clear(); // <- ENG0004
    for (Item& item : items) {
        item.count--; // <- ENG0004
    }
    for (auto& [key, pocket] : bag->pockets) {
        pocket.at(0) = key; // <- ENG0004
    }
    std::ranges::sort(first.charges);                              // <- ENG0004
    std::fill(at->charges.begin(), at->charges.end(), 0);          // <- ENG0004
    std::for_each(at, items.end(), [](Item& item) { item = {}; }); // <- ENG0004
    refill(first);                                                 // <- ENG0004
    world.for_each<Bag>([](auto& each) {
        each->gold = 0; // <- ENG0004
    });
    for (auto [entity, each] : world.select<Bag>()) {
        each->gold = 0; // <- ENG0004
    }
    world.for_each<Bag*>([](std::shared_ptr<Bag>* perhaps) {
        (*perhaps)->gold = 0; // <- ENG0004
    });
}

struct Thief {
    oecs::Entity victim;

    void tick(oecs::Lookup<Bag> bags) const {
        bags[victim]->gold = 0; // <- ENG0004
    }
};
OECS_BEHAVIOUR(Thief, victim);

void only_reads(oecs::World& world, oecs::Entity e, oecs::Tick /*now*/) {
    const auto& bag = world.get<Bag>(e);
    int gold = bag->gold + bag->peek() + weigh(bag->items[0]) + bag->pockets.at(1).front();
    ++gold;
    Item copy = bag->items.back();
    copy.charges.push_back(gold);
    refill(copy);
    for (Item item : bag->items) {
        item.count = 0;
    }
    for (auto at = bag->items.begin(); at != bag->items.end(); ++at) {
        gold += at->count;
    }
    (void)std::ranges::find(bag->items[0].charges, 1);
    std::copy(bag->slots, bag->slots + 2, copy.charges.begin());
    world.get<Purse>(e).coins.push_back(bag->gold);

    auto next = std::make_shared<Bag>();
    next->gold = gold;
    next->earn();
    world.set(e, next);
    world.get<Bag>(e) = nullptr;
    world.add<Bag>(world.create())->gold = 1;
    bag->gold = 1; // NOLINT(ENG0004)
}

void populate(oecs::World& world, oecs::Entity e) {
    world.get<Bag>(e)->gold = 100;
}
