// The deer, the plants, and whatever else comes and goes by itself.

#include "grid.hpp"
#include "outpost.hpp"

namespace outpost {

namespace {

constexpr int most_deer = 660;

/// Returns the number of the grid's cell that a place is in.
int patch_of(glm::vec2 place) {
    return Grid::cell_of(place.y) * Grid::cells_across + Grid::cell_of(place.x);
}

void find_centres(World& world) {
    for (const Entity herd : world.entities(world.query().with<Herd>().build())) {
        glm::vec2 sum{};
        float count = 0;
        for (const Entity deer : world.sources<InHerd>(herd)) {
            if (const auto place = place_of(world, deer)) {
                sum += *place;
                count += 1;
            }
        }
        if (count > 0) {
            world.set(herd, Herd{sum / count});
        }
    }
}

} // namespace

void graze(World& world) {
    const Calendar& calendar = world.read_singleton<Calendar>();
    const Terrain& terrain = world.read_singleton<Terrain>();
    if (calendar.every(30)) {
        find_centres(world);
    }
    for (auto [deer, brain, member, transform] : world.select<const Brain, const InHerd, const Transform>()) {
        const auto* herd = world.try_read<Herd>(member.target);
        if (const auto* walking = std::get_if<Walking>(&brain.state)) {
            if (glm::distance(transform.position, walking->goal) < 1) {
                world.set(deer, Brain{Idle{calendar.now + roll(world, 240)}});
            }
        } else if (const auto* idle = std::get_if<Idle>(&brain.state);
                   idle != nullptr && herd != nullptr && calendar.now >= idle->until) {
            const glm::vec2 pasture = around(world, herd->centre, 6);
            world.set(deer, Brain{Walking{terrain.is_land(pasture) ? pasture : herd->centre}});
        }
    }
}

void breed(World& world) {
    if (!world.read_singleton<Calendar>().every(120)) {
        return;
    }
    const std::vector<Entity> deer = world.entities(world.query().with<InHerd, Transform>().build());
    const std::vector<Entity> herds = world.entities(world.query().with<Herd>().build());
    if (deer.empty() || herds.empty()) {
        return;
    }
    const Entity mother = deer[roll(world, deer.size())];
    const Entity fawn = spawn(world, Kind::Deer, world.read<Transform>(mother).position);
    world.add(fawn, InHerd{.target = world.read<InHerd>(mother).target});
    // For each that is born one strays to another herd, or dies if the island is full.
    const Entity stray = deer[roll(world, deer.size())];
    if (std::ssize(deer) < world.read_singleton<Terrain>().scaled(most_deer)) {
        world.set(stray, InHerd{.target = herds[roll(world, herds.size())]});
    } else if (stray != mother) {
        world.destroy(stray);
    }
}

void survey(World& world) {
    if (!world.read_singleton<Calendar>().every(300)) {
        return;
    }
    std::vector<glm::vec2> places;
    std::unordered_map<int, int> crowds;
    for (auto [entity, resource, transform] : world.select<const Resource, const Transform>()) {
        places.push_back(transform.position);
        ++crowds[patch_of(transform.position)];
    }

    const bool careless = world.read_singleton<Bugs>().slow_system;
    Survey found{.barest = world.read_singleton<Colony>().home};
    std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
    const std::size_t first = places.empty() ? 0 : roll(world, places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const glm::vec2 place = places[(first + i) % places.size()];
        const int patch = patch_of(place);
        // Planted bug: the neighbours of each are counted anew, by a look at every other.
        const std::ptrdiff_t neighbours = careless ? std::ranges::count(places, patch, patch_of) : crowds[patch];
        found.steps += careless ? places.size() : 1;
        if (neighbours < fewest) {
            fewest = neighbours;
            found.barest = place;
        }
    }
    world.set_singleton(found);
}

bool plant(World& world, glm::vec2 place) {
    const Terrain& terrain = world.read_singleton<Terrain>();
    const Ground ground = terrain.ground_at(place);
    const std::size_t luck = roll(world, 100);
    if (ground == Ground::Forest) {
        spawn(world, Kind::Tree, place);
    } else if (ground == Ground::Hill && luck < 45) {
        spawn(world, Kind::Rock, place);
    } else if (ground == Ground::Meadow && luck < 22) {
        spawn(world, Kind::Bush, place);
    } else {
        return false;
    }
    return true;
}

void regrow(World& world) {
    if (world.read_singleton<Calendar>().every(10) &&
        std::cmp_less(world.count(world.query().with<Resource>().build()),
                      world.read_singleton<Terrain>().scaled(resources_on_the_island))) {
        plant(world, around(world, world.read_singleton<Survey>().barest, 16));
    }
}

void fade(World& world) {
    const bool careless = world.read_singleton<Bugs>().leak;
    for (auto [entity, lifetime] : world.select<Lifetime>()) {
        if (lifetime.ticks > 0) {
            --lifetime.ticks;
            world.mark_modified<Lifetime>(entity);
        } else if (careless) {
            // Planted bug: without its Lifetime a puff is no longer drawn, but it is still there.
            world.remove<Lifetime>(entity);
        } else {
            world.destroy(entity);
        }
    }
}

} // namespace outpost
