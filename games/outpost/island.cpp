// Makes the island, and the things on it.

#include "outpost.hpp"

#include <oecs/schema/value_text.hpp>
#include <oecs/tables/import.hpp>

#include <glm/gtc/noise.hpp>

namespace outpost {

namespace {

constexpr int camp_count = 3;
constexpr int deer_in_a_herd = 24;

float uniform(World& world, float low, float high) {
    return std::uniform_real_distribution{low, high}(world.get_singleton<Dice>().engine);
}

glm::vec2 heading(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

Ground ground_for(float height, float damp) {
    if (height < 0.08F) {
        return height < -0.16F ? Ground::Sea : (height < 0 ? Ground::Shallows : Ground::Sand);
    }
    if (damp > 0.12F) {
        return Ground::Forest;
    }
    return damp < -0.55F ? Ground::Hill : (damp < -0.2F ? Ground::Meadow : Ground::Grass);
}

/// Raises an island on which each of the `clearings` is dry grass.
Terrain raise_island(World& world, std::uint8_t size, const std::vector<glm::vec2>& clearings) {
    const glm::vec2 shift = around(world, {}, 200);
    const auto side = static_cast<float>(size);
    Terrain terrain{.size = size, .tiles = {}};
    for (int row = 0; row < size; ++row) {
        for (int column = 0; column < size; ++column) {
            const glm::vec2 place{column, row};
            const glm::vec2 sample = place / 26.0F + shift;
            const float detail = glm::simplex(sample * 3.1F);
            const float outwards = glm::length(place / side * 2.0F - 1.0F);
            float open = 0;
            for (const glm::vec2 clearing : clearings) {
                open = std::max(open, 1 - glm::smoothstep(side / 24, side / 9, glm::distance(place, clearing)));
            }
            const float height = 0.5F + 0.45F * glm::simplex(sample) + 0.1F * detail - 0.8F * std::pow(outwards, 6.0F);
            const float damp = 0.8F * glm::simplex(sample * 1.3F + 40.0F) + 0.25F * detail;
            terrain.tiles.push_back({ground_for(glm::mix(height, 0.5F, open), glm::mix(damp, -0.05F, open))});
        }
    }
    return terrain;
}

/// Returns a random place on the map, which may be in the sea.
glm::vec2 anywhere(World& world) {
    const auto side = static_cast<float>(world.read_singleton<Terrain>().size);
    return {uniform(world, 0, side), uniform(world, 0, side)};
}

void pitch_camp(World& world, glm::vec2 place, std::uint8_t charges) {
    const Entity totem = spawn(world, Kind::Totem, place);
    world.add(totem, Totem{charges});
    const Entity shaman = spawn(world, Kind::Shaman, place + glm::vec2{4, 2});
    world.add(shaman, Shaman{.totem = totem});
    world.add(shaman, ChildOf{.target = totem});
}

void release_herd(World& world) {
    glm::vec2 centre = anywhere(world);
    for (int tries = 0; tries < 20 && !world.read_singleton<Terrain>().is_land(centre); ++tries) {
        centre = anywhere(world);
    }
    const Entity herd = world.create();
    world.add(herd, oecs::Name{"Herd"});
    world.add(herd, Herd{centre});
    for (int i = 0; i < deer_in_a_herd; ++i) {
        world.add(spawn(world, Kind::Deer, around(world, centre, 4)), InHerd{.target = herd});
    }
}

} // namespace

void load_prefabs(World& world) {
    const std::string table{oecs::this_module().file("prefabs.csv")};
    oecs::TableImport{oecs::read_tables_from_bytes(table, "prefabs.csv"), world.schema(), {.prefab = true}}.apply(
        world);
    Prefabs prefabs;
    world.for_each<const Look>(world.query().with<oecs::Prefab>().build(),
                               [&](Entity prefab, const Look& look) { prefabs.of[look.kind] = prefab; });
    world.set_singleton(std::move(prefabs));
}

void found_colony(World& world, std::uint8_t size) {
    for (const Entity entity : world.entities(world.query().any<Look, Transform, Herd>().build())) {
        if (world.is_alive(entity)) {
            world.destroy(entity);
        }
    }
    const auto side = static_cast<float>(size);
    const glm::vec2 home{side / 2};
    std::vector<glm::vec2> clearings{home};
    const float turn = uniform(world, 0, glm::two_pi<float>());
    for (int camp = 0; camp < camp_count; ++camp) {
        const float angle = turn + glm::two_pi<float>() * static_cast<float>(camp) / camp_count;
        clearings.push_back(home + heading(angle) * side * 0.38F);
    }
    world.set_singleton(raise_island(world, size, clearings));
    world.set_singleton(Calendar{});
    world.set_singleton(Chronicle{});
    world.set_singleton(Survey{.barest = home});

    const Entity keep = spawn(world, Kind::Keep, home);
    const Entity banner = spawn(world, Kind::Banner, home + glm::vec2{0, 6});
    world.add(banner, ChildOf{.target = keep});
    world.set_singleton(Colony{.keep = keep,
                               .banner = banner,
                               .home = home,
                               .store = {{Good::Wood, 300}, {Good::Stone, 150}, {Good::Food, 200}}});
    for (std::uint8_t camp = 0; camp < camp_count; ++camp) {
        pitch_camp(world, clearings[camp + 1], camp);
    }

    const Terrain& terrain = world.read_singleton<Terrain>();
    for (int i = 0; i < terrain.scaled(12); ++i) {
        spawn_guard(world);
    }
    for (int i = 0; i < terrain.scaled(300); ++i) {
        spawn(world, Kind::Settler, around(world, home, side / 10));
    }
    for (int i = 0; i < terrain.scaled(25); ++i) {
        release_herd(world);
    }
    int unplanted = terrain.scaled(resources_on_the_island);
    for (int tries = 50 * unplanted; tries > 0 && unplanted > 0; --tries) {
        unplanted -= plant(world, anywhere(world)) ? 1 : 0;
    }
    announce(world, "Topple the three totems before the keep falls");
}

Entity prefab_of(const World& world, Kind kind) {
    const auto& prefabs = world.read_singleton<Prefabs>().of;
    const auto found = prefabs.find(kind);
    if (found == prefabs.end()) {
        throw oecs::Error{"Prefabs.of has no " + oecs::to_field_text(oecs::ValueView::of(kind))};
    }
    return found->second;
}

Entity spawn(World& world, Kind kind, glm::vec2 place) {
    const Entity entity = world.clone(prefab_of(world, kind)).front();
    world.remove<Cost>(entity);
    world.add(entity, Transform{place});
    return entity;
}

Entity spawn_guard(World& world) {
    const Colony& colony = world.read_singleton<Colony>();
    const Entity guard = spawn(world, Kind::Guard, around(world, colony.home, 3));
    if (world.is_alive(colony.banner)) {
        world.add(guard, ChildOf{.target = colony.banner});
    }
    return guard;
}

int count_of(const World& world, Kind kind) {
    int count = 0;
    world.for_each<const Look>(world.query().with<Body>().without<Site>().build(),
                               [&](const Look& look) { count += look.kind == kind ? 1 : 0; });
    return count;
}

void announce(World& world, std::string news) {
    Pen{"news"}.log(news);
    auto& lines = world.get_singleton<Chronicle>().news;
    lines.push_back(std::move(news));
    if (lines.size() > 8) {
        lines.pop_front();
    }
}

std::size_t roll(World& world, std::size_t bound) {
    return std::uniform_int_distribution<std::size_t>{0, bound - 1}(world.get_singleton<Dice>().engine);
}

glm::vec2 around(World& world, glm::vec2 centre, float radius) {
    const float angle = uniform(world, 0, glm::two_pi<float>());
    return centre + heading(angle) * radius * std::sqrt(uniform(world, 0, 1));
}

} // namespace outpost
