// The settlers' work, and what comes of it.

#include "outpost.hpp"

namespace outpost {

namespace {

constexpr int ticks_to_gather = 90;

Good choose_good(World& world) {
    const std::size_t choice = roll(world, std::size(all_goods) + 2);
    return choice < std::size(all_goods) ? all_goods[choice] : world.read_singleton<Colony>().focus;
}

/// Returns a resource of that good which the settler knows, or else finds a new one. It is null if there is none.
Entity find_resource(World& world, Entity settler, Good good) {
    for (const Entity known : world.targets<Knows>(settler)) {
        if (const auto* resource = world.try_read<Resource>(known); resource != nullptr && resource->good == good) {
            return known;
        }
    }
    // Each searches from a place of its own, or all would make for the same tree.
    const glm::vec2 start = around(world, world.read_singleton<Colony>().home, 24);
    Entity nearest;
    float least = std::numeric_limits<float>::infinity();
    world.for_each<const Resource, const Transform>([&](Entity entity, const Resource& resource, const Transform& at) {
        if (resource.good == good && glm::distance(start, at.position) < least) {
            least = glm::distance(start, at.position);
            nearest = entity;
        }
    });
    if (nearest) {
        world.add(settler, Knows{.target = nearest});
    }
    return nearest;
}

void take_from(World& world, Entity settler, Entity from) {
    Resource resource = world.read<Resource>(from);
    const int taken = std::min(resource.amount, world.read<Inventory>(settler).capacity);
    world.patch<Inventory>(settler, [&](Inventory& inventory) { inventory.goods[resource.good] += taken; });
    if (world.has<Knows>(settler, from)) {
        world.patch<Knows>(settler, from, [](Knows& knows) { ++knows.visits; });
    }
    spawn(world, Kind::Puff, world.read<Transform>(from).position);
    resource.amount -= taken;
    if (resource.amount > 0) {
        world.set(from, resource);
    } else {
        world.destroy(from);
    }
}

void deliver(World& world, Entity settler) {
    world.patch<Inventory>(settler, [&](Inventory& inventory) {
        for (const auto& [good, amount] : inventory.goods) {
            world.get_singleton<Colony>().store[good] += amount;
        }
        inventory.goods.clear();
    });
}

} // namespace

void work(World& world) {
    const Calendar& calendar = world.read_singleton<Calendar>();
    const glm::vec2 home = world.read_singleton<Colony>().home;
    for (auto [settler, brain, inventory, transform] : world.select<const Brain, const Inventory, const Transform>()) {
        if (std::holds_alternative<Idle>(brain.state) && calendar.every(60, settler.id())) {
            if (!inventory.goods.empty()) {
                world.set(settler, Brain{Hauling{}});
            } else if (const Entity resource = find_resource(world, settler, choose_good(world))) {
                world.set(settler, Brain{Gathering{resource}});
            }
        } else if (const auto* job = std::get_if<Gathering>(&brain.state)) {
            const auto place = place_of(world, job->resource);
            if (!place || !world.has<Resource>(job->resource)) {
                world.set(settler, Brain{Idle{}});
            } else if (job->progress >= ticks_to_gather) {
                take_from(world, settler, job->resource);
                world.set(settler, Brain{Hauling{}});
            } else if (glm::distance(transform.position, *place) < 1.5F) {
                world.set(settler, Brain{Gathering{job->resource, job->progress + 1}});
            }
        } else if (std::holds_alternative<Hauling>(brain.state) && glm::distance(transform.position, home) < 4) {
            deliver(world, settler);
            world.set(settler, Brain{Idle{}});
        }
    }
}

void clear_sites(World& world) {
    for (auto [site, centre] : world.select<const Transform>(world.query().added<Site>().build())) {
        for (auto [entity, resource, transform] : world.select<const Resource, const Transform>()) {
            if (glm::distance(transform.position, centre.position) < 2.5F) {
                world.destroy(entity);
            }
        }
    }
}

void construct(World& world) {
    const Entity keep = world.read_singleton<Colony>().keep;
    if (!world.read_singleton<Calendar>().every(3) || !world.is_alive(keep)) {
        return;
    }
    for (const Entity building : world.sources<ChildOf>(keep)) {
        if (const auto* site = world.try_read<Site>(building)) {
            if (site->progress < 99) {
                world.set(building, Site{site->progress + 1});
            } else {
                world.remove<Site>(building);
                announce(world, world.read<oecs::Name>(building).text + " built");
            }
            return;
        }
    }
}

void households(World& world) {
    if (!world.read_singleton<Calendar>().every(60)) {
        return;
    }
    const int settlers = count_of(world, Kind::Settler);
    const int eaten = (settlers + 2 * count_of(world, Kind::Guard)) / 100;
    Colony& colony = world.get_singleton<Colony>();
    int& food = colony.store[Good::Food];
    food += 4 * count_of(world, Kind::Farm);
    if (const bool starving = food < eaten; starving != colony.starving) {
        colony.starving = starving;
        announce(world, starving ? "The colony is starving" : "The colony is fed again");
    }
    food = std::max(0, food - eaten);

    const int beds = world.read_singleton<Terrain>().scaled(300) + 15 * count_of(world, Kind::House);
    if (settlers < beds && !colony.starving && colony.outcome != Outcome::Lost) {
        spawn(world, Kind::Settler, around(world, colony.home, 3));
    }
}

} // namespace outpost
