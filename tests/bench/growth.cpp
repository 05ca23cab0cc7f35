// Whether each operation's cost grows in step with its work, from 1,000 to 10,000,000 entities.

#include <bench/workloads.hpp>

#include <map>

namespace bench {

struct Orbits {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Orbits);

namespace {

using Costs = std::vector<std::pair<const char*, double>>;

// Seconds for each entity, in the order of their ids: a random order would measure the caches instead.
Costs one_life(std::size_t count) {
    Costs costs;
    oecs::World world;
    std::vector<oecs::Entity> entities(count);
    const auto measure = [&](const char* name, const std::function<void()>& work) {
        costs.emplace_back(name, seconds_of([&] {
                                     work();
                                     world.post_changes();
                                 }) / static_cast<double>(count));
    };
    const auto for_all = [&](const char* name, auto visit) {
        measure(name, [&] { std::ranges::for_each(entities, visit); });
    };
    for_all("create", [&](oecs::Entity& entity) { entity = world.create(); });
    for_all("add", [&](oecs::Entity entity) { world.add(entity, Position{1, 2, 3}); });
    for_all("get", [&](oecs::Entity entity) { world.get<Position>(entity).x += 1; });
    measure("for_each", [&] { world.for_each<Position>([](Position& position) { position.x += 1; }); });
    for_all("destroy and create in turn", [&](oecs::Entity& entity) {
        world.destroy(entity);
        world.add(entity = world.create(), Position{3, 2, 3});
    });

    std::size_t heard = 0;
    const oecs::Query placed = world.query().with<Position>().build();
    oecs::Subscription watch = world.observe(placed).subscribe([&](const oecs::Change& /*change*/) { ++heard; });
    measure("observe a query", [] {});
    for_all("mark and deliver", [&](oecs::Entity entity) { world.mark_modified<Position>(entity); });
    for_all("leave a query", [&](oecs::Entity entity) { world.remove<Position>(entity); });
    for_all("enter a query", [&](oecs::Entity entity) { world.add(entity, Position{3, 2, 3}); });
    check(heard == 4 * count, "a change was not heard");
    watch.reset();

    std::string bytes;
    measure("save", [&] { bytes = oecs::save_to_bytes(world); });
    measure("load", [&] { (void)oecs::load_from_bytes(world, bytes); });
    oecs::World copy;
    measure("copy", [&] { copy.copy_from(world); });
    check(copy.read<Position>(entities.back()) == Position{3, 2, 3}, "the copy differs");

    const oecs::Entity sun = world.create();
    for_all("link to one target", [&](oecs::Entity entity) { world.add(entity, Orbits{.target = sun}); });
    measure("look up its sources", [&] { check(world.sources<Orbits>(sun).size() == count, "a source is missing"); });
    measure("destroy inside a loop",
            [&] { world.for_each<>(placed, [&](oecs::Entity entity) { world.destroy(entity); }); });
    check(world.size() == 1, "an entity is left");
    return costs;
}

} // namespace

void run_growth() {
    std::map<std::string, std::vector<double>> by_name;
    Costs costs;
    for (std::size_t count = 1000; count <= 10'000'000; count *= 10) {
        std::map<std::string, std::vector<double>> samples;
        for (std::size_t round = 0; round < (count < 1'000'000 ? 9U : 3U); ++round) {
            costs = one_life(count);
            for (const auto& [name, seconds] : costs) {
                samples[name].push_back(seconds);
            }
        }
        for (const auto& [name, taken] : samples) {
            by_name[name].push_back(median(taken));
        }
    }
    // Linear work is 1 here, and quadratic 10 or more.
    for (const auto& [name, last] : costs) {
        const std::vector<double>& each = by_name[name];
        double steepest = 0;
        for (std::size_t i = 1; i < each.size(); ++i) {
            steepest = std::max(steepest, each[i] / each[i - 1]);
        }
        report(name + std::string{": 10,000,000; 1,000; worst step"}, figure(each.back() * 1e9, " ns"),
               figure(each.front() * 1e9, " ns"), steepest, "x");
    }
}

} // namespace bench
