// Creating, destroying, adding, removing, finding and linking.

#include <bench/entt/peers.hpp>

#include <array>

namespace bench {

struct Follows {
    oecs::Entity source{}, target{};
};
OECS_RELATIONSHIP(Follows);

struct Turn {
    float x = 0, y = 0, z = 0, w = 0;
};
OECS_COMPONENT(Turn, x, y, z, w);

namespace {

struct Tally {
    void hear(entt::registry& /*registry*/, entt::entity /*entity*/) { ++heard; }
    std::size_t heard = 0;
};

oecs::Subscription listen(Ours& ours, Tally& tally) {
    return ours.world.observe_component<Velocity>().subscribe([&](const oecs::Change& /*change*/) { ++tally.heard; });
}
oecs::Subscription listen(Theirs& theirs, Tally& tally) {
    theirs.velocities.on_construct().connect<&Tally::hear>(tally);
    theirs.velocities.on_destroy().connect<&Tally::hear>(tally);
    return {};
}

// In frames of a hundredth each, at whose end oecs posts.
template <class Engine, class Visit>
double in_frames(Engine& engine, const std::vector<std::uint32_t>& order, Visit visit) {
    return cpu_seconds([&] {
        for (std::size_t first = 0, some = order.size() / 100; first < order.size(); first += some) {
            std::for_each_n(&order[first], some, visit);
            engine.end_frame();
        }
    });
}

template <std::size_t phases> using Times = std::array<double, phases>;

// The median of each phase, for each of two contenders that take turns.
template <std::size_t phases>
std::array<Times<phases>, 2> interleave_phases(int rounds, const std::array<std::function<Times<phases>()>, 2>& runs) {
    std::vector<double> samples[2][phases];
    for (int round = 0; round < 2 * rounds; ++round) {
        const Times<phases> times = runs[round % 2]();
        for (std::size_t phase = 0; phase < phases; ++phase) {
            samples[round % 2][phase].push_back(times[phase]);
        }
    }
    std::array<Times<phases>, 2> medians{};
    std::ranges::transform(samples[0], medians[0].begin(), median);
    std::ranges::transform(samples[1], medians[1].begin(), median);
    return medians;
}

// Creates a world's entities, lets them lose and regain a component in random order, and destroys them in another.
template <class Engine> Times<3> live_and_die(Scale scale, bool observed) {
    Tally tally;
    Engine engine{scale.count};
    const oecs::Subscription watch = observed ? listen(engine, tally) : oecs::Subscription{};
    std::vector<std::uint32_t> order(scale.count);
    std::iota(order.begin(), order.end(), 0);
    Times<3> times{};
    times[0] = in_frames(engine, order, [&](std::uint32_t i) { spawn(engine, i); });
    times[1] =
        in_frames(engine, shuffled(scale.count, 1), [&](std::uint32_t i) { engine.template remove<Velocity>(i); });
    check(engine.template count<Velocity>() == 0, "not all were removed");
    times[1] += in_frames(engine, shuffled(scale.count, 2), [&](std::uint32_t i) { engine.template add<Velocity>(i); });
    check(engine.template count<Velocity>() == scale.count, "not all were added");
    times[2] = in_frames(engine, shuffled(scale.count, 3), [&](std::uint32_t i) { engine.destroy(i); });
    check(engine.template count<Position>() == 0, "not all were destroyed");
    check(tally.heard == (observed ? 4 * scale.count : 0), "a change was not heard");
    return times;
}

template <class T> void compare_gets(Scale scale) {
    Ours ours{scale.count};
    Theirs theirs{scale.count};
    const std::vector<std::uint32_t> order = shuffled(scale.count, 4);
    const auto gets = [&](auto& engine, auto get) {
        populate<T, Velocity>(engine);
        auto handles = engine.entities;
        std::ranges::transform(order, handles.begin(), [&](std::uint32_t i) { return engine.entities[i]; });
        return warmed(1, [=] {
            std::int64_t sum = 0;
            for (const auto entity : handles) {
                sum += static_cast<std::int64_t>(get(entity).x);
            }
            check(sum == std::int64_t{scale.count} * 999 / 2, "a wrong row was found");
        });
    };
    const auto times = interleave(
        scale.rounds(7), {gets(ours, [&](oecs::Entity entity) -> T& { return ours.world.get<T>(entity); }),
                          gets(theirs, [&](entt::entity entity) -> T& { return theirs.registry.get<T>(entity); })});
    report_each(scale.name("Random get of " + std::to_string(sizeof(T)) + " bytes: registry.get"), scale.count,
                times[0], times[1], faster(1.5));
}

// Every entity has two common types and a third. `used` types share the third place evenly, and the rest have no rows.
double destroy_among_types(Scale scale, std::size_t registered, std::size_t used) {
    Ours ours{scale.count};
    std::vector<oecs::TypeId> types;
    while (types.size() + 2 < registered) {
        const std::string name = "bench::Kind" + std::to_string(types.size());
        types.push_back(ours.world.register_type(
            *oecs::TypeBuilder::component(name).field("value", oecs::type_of<float>()).build()));
    }
    oecs::Random random{1};
    for (std::uint32_t i = 0; i < scale.count; ++i) {
        spawn(ours, i);
        ours.world.add(ours.entities[i], types[random.below(used - 2)]);
    }
    ours.end_frame();
    const double time = in_frames(ours, shuffled(scale.count, 1), [&](std::uint32_t i) { ours.destroy(i); });
    check(ours.world.size() == 0 && ours.world.count(ours.world.query().any(types).build()) == 0, "some are left");
    return time;
}

struct OurLinks : Ours {
    using Ours::Ours;

    void link(std::uint32_t source, std::uint32_t target) {
        world.add(entities[source], Follows{.target = entities[target]});
    }
    template <class Visit> void visit_sources(std::uint32_t target, Visit visit) {
        for (const oecs::Entity source : world.sources<Follows>(entities[target])) {
            visit(source.id() - entities[0].id());
        }
    }
    std::size_t links() { return count<Follows>(); }
};

// A reverse index on EnTT's signals. Each link knows its place in its target's list, so removing one is constant.
struct TheirLinks : Theirs {
    struct Link {
        entt::entity target;
        std::size_t place = 0;
    };
    using List = std::vector<entt::entity>;

    explicit TheirLinks(std::uint32_t count) : Theirs(count) {
        forward.on_construct().connect<&TheirLinks::linked>(*this);
        forward.on_destroy().connect<&TheirLinks::unlinked>(*this);
        reverse.on_destroy().connect<&TheirLinks::target_gone>(*this);
    }

    void link(std::uint32_t source, std::uint32_t target) { forward.emplace(entities[source], entities[target]); }
    template <class Visit> void visit_sources(std::uint32_t target, Visit visit) {
        if (reverse.contains(entities[target])) {
            for (const entt::entity source : reverse.get(entities[target])) {
                visit(entt::to_entity(source));
            }
        }
    }
    [[nodiscard]] std::size_t links() const { return forward.size(); }

    void linked(entt::registry& /*registry*/, entt::entity source) {
        Link& added = forward.get(source);
        List& list = reverse.contains(added.target) ? reverse.get(added.target) : reverse.emplace(added.target);
        added.place = list.size();
        list.push_back(source);
    }
    void unlinked(entt::registry& /*registry*/, entt::entity source) {
        if (dropping) {
            return;
        }
        const Link gone = forward.get(source);
        List& list = reverse.get(gone.target);
        forward.get(list[gone.place] = list.back()).place = gone.place;
        list.pop_back();
    }
    void target_gone(entt::registry& /*registry*/, entt::entity target) {
        dropping = true;
        forward.erase(reverse.get(target).begin(), reverse.get(target).end());
        dropping = false;
    }

    entt::storage_for_t<Link>& forward = registry.storage<Link>();
    entt::storage_for_t<List>& reverse = registry.storage<List>();
    bool dropping = false;
};

// The targets are the entities after the sources. Links are made, and targets visited, in random order.
template <class Engine> Times<3> link_and_destroy(std::uint32_t sources, std::uint32_t targets) {
    // EnTT's handles have room for no more than 2 to the 20th.
    check(sources + targets < 1U << 20U, "too many entities");
    Engine engine{sources + targets};
    populate<>(engine);
    const std::vector<std::uint32_t> order = shuffled(sources, 1);
    const std::vector<std::uint32_t> target_of = shuffled(sources, 2);
    const std::vector<std::uint32_t> target_order = shuffled(targets, 3);
    std::uint64_t sum = 0;
    const Times<3> times{cpu_seconds([&] {
                             for (std::uint32_t i = 0; i < sources; ++i) {
                                 engine.link(order[i], sources + target_of[i] % targets);
                             }
                             engine.end_frame();
                         }),
                         cpu_seconds([&] {
                             std::uint64_t seen = 0;
                             for (const std::uint32_t i : target_order) {
                                 engine.visit_sources(sources + i, [&](std::uint32_t source) { seen += source + 1; });
                             }
                             sum = seen;
                         }),
                         cpu_seconds([&] {
                             std::ranges::for_each(target_order, [&](std::uint32_t i) { engine.destroy(sources + i); });
                             engine.end_frame();
                         })};
    check(sum == std::uint64_t{sources} * (sources + 1) / 2 && engine.links() == 0, "the links are wrong");
    return times;
}

} // namespace

void run_structure(Scale scale) {
    for (const bool observed : {false, true}) {
        const auto [ours, theirs] =
            interleave_phases<3>(scale.rounds(3), {[&] { return live_and_die<Ours>(scale, observed); },
                                                   [&] { return live_and_die<Theirs>(scale, observed); }});
        const char* const names[] = {"Create with two components", "Remove and add", "Destroy"};
        for (std::size_t phase = 0; phase < 3; ++phase) {
            report_each(scale.name(names[phase] + std::string{observed ? ", observed" : ""}), scale.count, ours[phase],
                        theirs[phase], faster(1.2));
        }
    }
    compare_gets<Position>(scale);
    if (scale.count < 1'000'000) {
        compare_gets<Turn>({230'000, "230,000"});
    }
}

void run_types(Scale scale) {
    const auto destroying = [&](std::size_t registered, std::size_t used) {
        return [=] { return destroy_among_types(scale, registered, used); };
    };
    const auto times = interleave(scale.rounds(3), {destroying(5, 5), destroying(500, 5), destroying(500, 500)});
    report_each(scale.name("Destroy, 500 types registered: five"), scale.count, times[1], times[0], within(1.5));
    report_each(scale.name("Destroy, all 500 mixed in every page: five"), scale.count, times[2], times[0], within(2));
}

void run_relationships(Scale scale) {
    const std::uint32_t sources = scale.count / 10 * 9;
    const auto [ours, theirs] =
        interleave_phases<3>(scale.rounds(3), {[&] { return link_and_destroy<OurLinks>(sources, sources / 9); },
                                               [&] { return link_and_destroy<TheirLinks>(sources, sources / 9); }});
    const char* const names[] = {"Link, nine to a target", "Look up sources", "Destroy the target"};
    for (std::size_t phase = 0; phase < 3; ++phase) {
        report_each(scale.name(names[phase]), sources, ours[phase], theirs[phase], faster(1));
    }
    const auto on_one_target = [](std::uint32_t count) {
        return [count] {
            const Times<3> times = link_and_destroy<OurLinks>(count, 1);
            return (times[0] + times[1] + times[2]) / count;
        };
    };
    const auto times = interleave(scale.rounds(3), {on_one_target(scale.count), on_one_target(scale.count / 10)});
    report_each(scale.name("All three on one target: a tenth as many"), 1, times[0], times[1], within(2));
}

} // namespace bench
