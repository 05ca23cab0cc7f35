#pragma once

#include <oecs/oecs.hpp>

#define QT_NO_EMIT // the macro would swallow World::emit
#include <engine/snapshot/error_of.hpp>

namespace saved {

struct Position {
    float x = 0, y = 0;
};
OECS_COMPONENT(Position, x, y);

struct Frozen {};
OECS_COMPONENT(Frozen);

enum class Suit : std::uint8_t { Clubs, Hearts };
OECS_ENUM(Suit, Clubs, Hearts);

struct Padded {
    bool flag = false;
    double number = 0;
    std::int16_t pair[2] = {};
};
OECS_STRUCT(Padded, flag, number, pair);

struct Node {
    std::vector<Node> children;
};
OECS_COMPONENT(Node, children);

struct Everything {
    bool flag = false;
    std::int64_t low = 0;
    std::uint64_t high = 0;
    float number = 0;
    Suit suit = Suit::Clubs;
    oecs::Entity other{};
    std::array<Padded, 2> padded{};
    oecs::float3 vector{};
    std::string text{};
    oecs::FixedString64 fixed{};
    oecs::FixedString<300> wide{};
    oecs::AssetRef<Node> asset{};
    std::vector<float> numbers{7};
    std::vector<bool> bits{};
    std::optional<std::optional<int>> maybe{};
    std::map<std::string, std::vector<Suit>> hands{};
    const char* cache = nullptr;
};
OECS_COMPONENT(Everything, flag, low, high, number, suit, other, padded, vector, text, fixed, wide, asset, numbers,
               bits, maybe, hands, OECS_TRANSIENT(cache));

struct Follows {
    oecs::Entity source{}, target{};
    float gap = 0;
};
OECS_RELATIONSHIP(Follows, gap);

struct Planner {
    int goal = 0;
    int scratch = 0;
};
OECS_MANAGED(Planner, goal);

struct Push {
    oecs::Entity who;
    float dx = 1;
    void execute(oecs::World& world) const { world.get<Position>(who).x += dx; }
};
OECS_COMMAND(Push, who, dx);

struct Bumped {
    int force = 0;
};
OECS_EVENT(Bumped, force);

/// Gives a world a little of everything that a snapshot holds. Returns the entity that has an Everything.
inline oecs::Entity fill(oecs::World& world) {
    world.set_game("sample", 3);
    world.destroy(world.create());
    const oecs::Entity a = world.create();
    const oecs::Entity b = world.create();
    world.destroy(world.create());
    world.add(a, Position{1, 2});
    world.add(
        a,
        Everything{.flag = true, .suit = Suit::Hearts, .other = b, .text = "text", .hands = {{"me", {Suit::Hearts}}}});
    world.add(a, Follows{.target = b, .gap = 3});
    world.add<Frozen>(b);
    world.add(b, Node{{Node{}, Node{{Node{}}}}});
    world.add<Planner>(b)->goal = 4;
    world.add(a, std::shared_ptr<Planner>{});
    world.set_singleton(Position{5, 6});
    world.register_component<Frozen, Position>();
    world.commands().enqueue(Push{a, 2});
    world.emit(Bumped{9});
    return a;
}

inline QStringList lines(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts) {
        list << QString::fromStdString(text);
    }
    return list;
}

} // namespace saved
