#pragma once

// What the things on the map are made of. Places are in tiles, and times in ticks.

#include <oecs/glm.hpp>
#include <oecs/oecs.hpp>

#include <cstdint>
#include <unordered_map>
#include <variant>

namespace outpost {

using oecs::Entity;

/// Each kind has a row in prefabs.csv.
enum class Kind : std::uint8_t {
    Tree,
    Rock,
    Bush,
    Deer,
    Settler,
    Guard,
    Raider,
    Shaman,
    Arrow,
    Puff,
    Keep,
    House,
    Farm,
    Tower,
    Totem,
    Banner
};
OECS_ENUM(Kind, Tree, Rock, Bush, Deer, Settler, Guard, Raider, Shaman, Arrow, Puff, Keep, House, Farm, Tower, Totem,
          Banner);

enum class Good : std::uint8_t { Wood, Stone, Food };
OECS_ENUM(Good, Wood, Stone, Food);
using Goods = std::unordered_map<Good, int>;

enum class Side : std::uint8_t { Wild, Colony, Horde };
OECS_ENUM(Side, Wild, Colony, Horde);

/// Armour halves every blow that is not piercing. The wounded, who have under half of their health, walk slowly.
enum class Trait : std::uint8_t { Armoured = 1, Ranged = 2, Piercing = 4, Wounded = 8 };
OECS_FLAGS(Trait, Armoured, Ranged, Piercing, Wounded);

struct Look {
    Kind kind = Kind::Tree;
};
OECS_COMPONENT(Look, kind);

struct Transform {
    glm::vec2 position{};
};
OECS_COMPONENT(Transform, position);

/// Whatever has a body takes up room, and can be seen by its enemies.
struct Body {
    Side side = Side::Wild;
    Trait traits{};
};
OECS_COMPONENT(Body, side, traits);

struct Health {
    float hp = 1;
    float max = 1;
};
OECS_COMPONENT(Health, hp, max);

/// Both members are in tiles a second.
struct Motion {
    float speed = 1;
    glm::vec2 velocity{};
};
OECS_COMPONENT(Motion, speed, velocity);

// ---- What a unit may be doing ----

struct Idle {
    std::uint64_t until = 0;
};
OECS_STRUCT(Idle, until);

struct Walking {
    glm::vec2 goal{};
};
OECS_STRUCT(Walking, goal);

struct Gathering {
    Entity resource;
    int progress = 0;
};
OECS_STRUCT(Gathering, resource, progress);

struct Hauling {};
OECS_STRUCT(Hauling);

struct Fighting {
    Entity enemy;
};
OECS_STRUCT(Fighting, enemy);

/// A settler who has seen an enemy runs for the keep.
struct Fleeing {
    std::uint64_t until = 0;
};
OECS_STRUCT(Fleeing, until);

struct Brain {
    std::variant<Idle, Walking, Gathering, Hauling, Fighting, Fleeing> state;
};
OECS_COMPONENT(Brain, state);

// ---- Work ----

struct Inventory {
    int capacity = 1;
    Goods goods;
};
OECS_COMPONENT(Inventory, capacity, goods);

struct Resource {
    Good good = Good::Wood;
    int amount = 1;
};
OECS_COMPONENT(Resource, good, amount);

/// A settler remembers each resource that it has found, until that is used up.
struct Knows {
    Entity source{}, target{};
    int visits = 0;
};
OECS_RELATIONSHIP(Knows, visits, OECS_OPTIONS(.many = true));

/// The keep's children are its buildings, in the order that they are built, and the banner. The banner's are the
/// guards, from the middle of their formation outwards. A totem's child is its shaman.
struct ChildOf {
    Entity source{}, target{};
};
OECS_RELATIONSHIP(ChildOf, OECS_OPTIONS(.destroy_with_target = true, .ordered = true));

/// A prefab with a cost is something that the player can buy.
struct Cost {
    Goods goods;
};
OECS_COMPONENT(Cost, goods);

/// A building does nothing while it is still a site. Its progress runs from 0 to 100.
struct Site {
    int progress = 0;
};
OECS_COMPONENT(Site, progress);

// ---- War ----

struct Weapon {
    float damage = 1;
    float range = 1;
    std::uint32_t reload = 60;
    std::uint64_t ready_at = 0;
    Entity target;
};
OECS_COMPONENT(Weapon, damage, range, reload, ready_at, target);

struct Hit {
    Entity victim;
    float damage = 0;
    bool piercing = false;
};
OECS_EVENT(Hit, victim, damage, piercing);

struct Died {
    Entity who;
};
OECS_EVENT(Died, who);

struct Arrow {
    Entity target;
    float damage = 0;
    bool piercing = false;
};
OECS_COMPONENT(Arrow, target, damage, piercing);

struct Totem {
    std::uint8_t charges = 0;
};
OECS_COMPONENT(Totem, charges);

struct Shaman {
    Entity totem;
    int power = 0;
};
OECS_COMPONENT(Shaman, totem, power);

/// When a curse ripens it takes the share `damage` of its victim's health, so it never kills.
struct Curse {
    float damage = 0;
    std::uint64_t ripe_at = 0;
};
OECS_COMPONENT(Curse, damage, ripe_at);

// ---- The wild ----

struct Herd {
    glm::vec2 centre{};
};
OECS_COMPONENT(Herd, centre);

struct InHerd {
    Entity source{}, target{};
};
OECS_RELATIONSHIP(InHerd);

struct Lifetime {
    int ticks = 1;
};
OECS_COMPONENT(Lifetime, ticks);

} // namespace outpost
