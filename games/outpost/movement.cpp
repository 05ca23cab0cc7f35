// Turns what each unit is doing into where it goes.

#include "grid.hpp"
#include "outpost.hpp"

namespace outpost {

namespace {

constexpr float elbow_room = 0.8F;
constexpr std::uint8_t wear_of_a_trail = 24;

template <class... Cases> struct Match : Cases... {
    using Cases::operator()...;
};
template <class... Cases> Match(Cases...) -> Match<Cases...>;

float pace_on(Ground ground) {
    switch (ground) {
    case Ground::Sea:
    case Ground::Shallows:
        return 0.5F;
    case Ground::Forest:
    case Ground::Hill:
        return 0.85F;
    case Ground::Trail:
        return 1.3F;
    default:
        return 1;
    }
}

} // namespace

void steer(World& world) {
    const Colony& colony = world.read_singleton<Colony>();
    for (auto [unit, motion, brain, body, transform] :
         world.select<Motion, const Brain, const Body, const Transform>()) {
        const glm::vec2 here = transform.position;
        const glm::vec2 goal =
            std::visit(Match{[&](const Idle&) { return here; }, [&](const Walking& walking) { return walking.goal; },
                             [&](const Gathering& job) { return place_of(world, job.resource).value_or(here); },
                             [&](const Hauling&) { return colony.home; },
                             [&](const Fighting& fight) { return place_of(world, fight.enemy).value_or(here); },
                             [&](const Fleeing&) { return colony.home; }},
                       brain.state);
        const bool weak =
            oecs::has_flags(body.traits, Trait::Wounded) || (body.side == Side::Colony && colony.starving);
        const float distance = glm::distance(here, goal);
        motion.velocity = distance < 0.7F ? glm::vec2{} : (goal - here) / distance * motion.speed * (weak ? 0.6F : 1);
    }
    world.mark_modified<Motion>(oecs::Query{});
}

void separate(World& world) {
    const Grid& grid = fresh_grid(world);
    const bool careless = world.read_singleton<Bugs>().spreading_nan;
    world.for_each<Motion, const Transform>([&](Entity unit, Motion& motion, const Transform& transform) {
        grid.near(transform.position, elbow_room, [&](const Grid::Entry& other) {
            const glm::vec2 away = transform.position - other.position;
            // Planted bug: a fawn is born where its mother stands, and a vector of no length has no direction.
            if (other.entity != unit && (careless || away != glm::vec2{})) {
                motion.velocity += glm::normalize(away) * (elbow_room - glm::length(away)) * 4.0F;
            }
        });
    });
    world.mark_modified<Motion>(oecs::Query{});
}

void move(World& world) {
    const Terrain& terrain = world.read_singleton<Terrain>();
    for (auto [unit, transform, motion] : world.select<Transform, const Motion>()) {
        if (motion.velocity != glm::vec2{}) {
            transform.position += motion.velocity * pace_on(terrain.ground_at(transform.position)) * step;
            world.mark_modified<Transform>(unit);
        }
    }
}

void tread(World& world) {
    const Calendar& calendar = world.read_singleton<Calendar>();
    const Terrain& terrain = world.read_singleton<Terrain>();
    for (auto [unit, brain, transform] : world.select<const Brain, const Transform>()) {
        if (!std::holds_alternative<Hauling>(brain.state) || !calendar.every(20, unit.id())) {
            continue;
        }
        const auto index = terrain.index_at(transform.position);
        if (index && terrain.is_land(transform.position) && terrain.tiles[*index].ground != Ground::Trail) {
            Tile& tile = world.get_singleton<Terrain>().tiles[*index];
            if (++tile.wear >= wear_of_a_trail) {
                tile.ground = Ground::Trail;
            }
        }
    }
}

} // namespace outpost
