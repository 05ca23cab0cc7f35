// What the player can do. Each command checks everything before it changes anything.

#include "outpost.hpp"

#include <oecs/schema/value_text.hpp>

namespace outpost {

namespace {

constexpr float building_room = 4;

template <class Enum> std::string name_of(Enum value) {
    return oecs::to_field_text(oecs::ValueView::of(value));
}

const Colony& colony_in_play(const World& world) {
    const Colony& colony = world.read_singleton<Colony>();
    if (colony.outcome != Outcome::Playing || !world.is_alive(colony.keep)) {
        throw oecs::Error{"the game is over; send NewColony first"};
    }
    return colony;
}

/// Returns what the colony lacks to buy one of a kind, or nothing if it can.
std::optional<std::string> shortage(const World& world, Kind kind) {
    const Goods& cost = world.read<Cost>(prefab_of(world, kind)).goods;
    for (const Good good : all_goods) {
        const int stored = amount_of(world.read_singleton<Colony>().store, good);
        if (stored < amount_of(cost, good)) {
            return "a " + name_of(kind) + " takes " + std::to_string(amount_of(cost, good)) + " " + name_of(good) +
                   ", and the colony has " + std::to_string(stored);
        }
    }
    return std::nullopt;
}

void pay_for(World& world, Kind kind) {
    if (const auto lack = shortage(world, kind)) {
        throw oecs::Error{*lack};
    }
    for (const auto& [good, amount] : world.read<Cost>(prefab_of(world, kind)).goods) {
        world.get_singleton<Colony>().store[good] -= amount;
    }
}

/// Returns why nothing can be built at a place, or nothing if something can.
std::optional<std::string> obstacle(const World& world, glm::vec2 place) {
    if (!world.read_singleton<Terrain>().is_land(place)) {
        return "a building needs dry land";
    }
    for (auto [entity, look, transform] :
         world.select<const Look, const Transform>(world.query().with<Body>().without<Motion>().build())) {
        if (glm::distance(place, transform.position) < building_room) {
            return "that is too near a " + name_of(look.kind);
        }
    }
    return std::nullopt;
}

} // namespace

struct Build {
    Kind kind = Kind::Tower;
    glm::vec2 at{};

    void execute(World& world) const {
        const Entity keep = colony_in_play(world).keep;
        if (kind != Kind::House && kind != Kind::Farm && kind != Kind::Tower) {
            throw oecs::Error{"a " + name_of(kind) + " cannot be built; choose House, Farm or Tower"};
        }
        if (const auto why = obstacle(world, at)) {
            throw oecs::Error{*why};
        }
        pay_for(world, kind);
        const Entity building = spawn(world, kind, at);
        world.add<Site>(building);
        world.add(building, ChildOf{.target = keep});
    }
};
OECS_COMMAND(Build, kind, at);

struct Hurry {
    Entity site;

    void execute(World& world) const {
        const Entity keep = colony_in_play(world).keep;
        if (!world.has<Site>(site) || !world.has<ChildOf>(site) || world.read<ChildOf>(site).target != keep) {
            throw oecs::Error{"only a building that is waiting to be built can be hurried"};
        }
        if (const Entity first = *world.sources<ChildOf>(keep).begin(); first != site) {
            world.move_before<ChildOf>(keep, site, first);
        }
    }
};
OECS_COMMAND(Hurry, site);

struct Recruit {
    static void execute(World& world) {
        colony_in_play(world);
        pay_for(world, Kind::Guard);
        spawn_guard(world);
    }
};
OECS_COMMAND(Recruit);

struct Rally {
    glm::vec2 at{};

    void execute(World& world) const {
        const Entity banner = colony_in_play(world).banner;
        if (!world.read_singleton<Terrain>().is_land(at)) {
            throw oecs::Error{"the banner needs dry land"};
        }
        world.set(banner, Transform{at});
    }
};
OECS_COMMAND(Rally, at);

struct Focus {
    Good good = Good::Wood;

    void execute(World& world) const {
        colony_in_play(world);
        world.get_singleton<Colony>().focus = good;
    }
};
OECS_COMMAND(Focus, good);

struct NewColony {
    int size = 128;

    void execute(World& world) const {
        if (size < 16 || size > 255) {
            throw oecs::Error{"a map has from 16 to 255 tiles a side, not " + std::to_string(size)};
        }
        found_colony(world, static_cast<std::uint8_t>(size));
    }
};
OECS_COMMAND(NewColony, size);

void autoplay(World& world) {
    if (!world.read_singleton<Autoplay>().enabled || !world.read_singleton<Calendar>().every(30)) {
        return;
    }
    const Colony& colony = world.read_singleton<Colony>();
    const Terrain& terrain = world.read_singleton<Terrain>();
    if (colony.outcome != Outcome::Playing) {
        if (world.read_singleton<Calendar>().every(600)) {
            world.commands().enqueue(NewColony{terrain.size});
        }
        return;
    }

    const Good scarcest =
        *std::ranges::min_element(all_goods, {}, [&](Good good) { return amount_of(colony.store, good); });
    if (scarcest != colony.focus) {
        world.commands().enqueue(Focus{scarcest});
    }

    const bool wants_farm = count_of(world, Kind::Farm) <= count_of(world, Kind::Tower);
    const Build build{wants_farm ? Kind::Farm : Kind::Tower, around(world, colony.home, 11)};
    if (!shortage(world, build.kind) && !obstacle(world, build.at)) {
        world.commands().enqueue(build);
    } else if (!shortage(world, Kind::Guard) && count_of(world, Kind::Tower) > 1) {
        world.commands().enqueue(Recruit{});
    }

    // The guards set out when there are many of them, and come home when there are few.
    const int guards = count_of(world, Kind::Guard);
    const std::vector<Entity> totems = world.entities(world.query().with<Totem, Transform>().build());
    std::optional<glm::vec2> goal;
    if (guards >= 30 && !totems.empty()) {
        goal = place_of(world, totems.front());
    } else if (guards < 10) {
        goal = colony.home;
    }
    if (goal && goal != place_of(world, colony.banner)) {
        world.commands().enqueue(Rally{*goal});
    }
}

} // namespace outpost
