#pragma once

// A small world with every kind of field, for the tests of models and the window.

#include <models/shell/inspector.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/oecs.hpp>

namespace sample {

struct Position {
    float x = 0;
    float y = 0;
};
OECS_COMPONENT(Position, x, y);

struct Health {
    int value = 10;
};
OECS_COMPONENT(Health, value);

struct Frozen {};
OECS_COMPONENT(Frozen);

enum class Mood : std::uint8_t { Calm, Angry };
OECS_ENUM(Mood, Calm, Angry);

struct Item {
    std::string name;
    std::vector<int> counts;
};
OECS_STRUCT(Item, name, counts);

struct Bag {
    std::int64_t big = 0;
    std::uint64_t huge = 0;
    float ratio = 0;
    bool open = false;
    Mood mood = Mood::Calm;
    std::string note;
    oecs::Entity owner{};
    std::optional<int> spare;
    std::vector<Item> items;
    std::map<std::string, int> prices;
};
OECS_COMPONENT(Bag, big, huge, ratio, open, mood, note, owner, spare, items, prices);

struct Follows {
    oecs::Entity source{};
    oecs::Entity target{};
};
OECS_RELATIONSHIP(Follows);

struct Hurt {
    oecs::Entity who{};
    int amount = 1;

    void execute(oecs::World& world) const {
        world.patch<Health>(who, [this](Health& health) { health.value -= amount; });
    }
};
OECS_COMMAND(Hurt, who, amount);

/// Opens a world with no entities and one system, "drift", which moves each Position and does not mark it.
inline oecs::World& open(Inspector& inspector) {
    auto session = std::make_unique<oecs::Session>();
    oecs::World& world = session->world();
    world.adopt(oecs::this_module());
    session->systems().add("drift", [](oecs::World& drifting, oecs::Tick) {
        for (auto [entity, position] : drifting.select<Position>()) {
            position.x += 1;
        }
    });
    inspector.setSession(std::move(session));
    return world;
}

template <class... Components> oecs::Entity spawn(oecs::World& world, const Components&... components) {
    const oecs::Entity entity = world.create();
    (world.add(entity, components), ...);
    return entity;
}

/// Posts what the test has changed, and lets the models see it.
inline void publish(Inspector& inspector) {
    inspector.session()->drain();
    inspector.deliverFrame();
}

} // namespace sample
