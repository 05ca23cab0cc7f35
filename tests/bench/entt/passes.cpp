// Passes over one to three components, by themselves and in frames that change the world first.

#include <bench/entt/peers.hpp>

namespace bench {

namespace {

struct Step {
    void operator()(Position& p) const { advance(p, {3, 2, 1}, frame_time); }
    void operator()(Position& p, const Velocity& v) const { advance(p, v, frame_time); }
    void operator()(Position& p, const Velocity& v, const Force& f) const {
        advance(p, {v.x + f.x, v.y + f.y, v.z + f.z}, frame_time);
    }
};

/// EnTT with an owning group.
struct Grouped : Theirs {
    using Theirs::Theirs;
};

/// Only the entities that match, side by side.
struct Arrays {
    explicit Arrays(const std::vector<std::uint32_t>& matching) : numbers(matching) {
        for (const std::uint32_t i : matching) {
            positions.push_back(value_for<Position>(i));
            std::get<0>(read).push_back(value_for<Velocity>(i));
            std::get<1>(read).push_back(value_for<Force>(i));
        }
    }

    template <class Engine> void check_beside(Engine& engine) const {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            check(engine.template get<Position>(numbers[i]) == positions[i],
                  "an engine and the arrays have moved apart");
        }
    }

    std::vector<std::uint32_t> numbers;
    std::vector<Position> positions;
    std::tuple<std::vector<Velocity>, std::vector<Force>> read;
};

template <class... Read> [[gnu::noinline]] void pass(Ours& ours) {
    ours.world.for_each<Position, const Read...>(Step{});
}
template <class... Read> [[gnu::noinline]] void pass(Theirs& theirs) {
    theirs.registry.view<Position, const Read...>().each(Step{});
}
template <class... Read> [[gnu::noinline]] void pass(Grouped& theirs) {
    if constexpr (sizeof...(Read) == 0) {
        pass<>(static_cast<Theirs&>(theirs));
    } else {
        theirs.registry.group<Position, Read...>().each(Step{});
    }
}
template <class... Read> [[gnu::noinline]] void pass(Arrays& arrays) {
    for (std::size_t i = 0; i < arrays.positions.size(); ++i) {
        Step{}(arrays.positions[i], std::get<std::vector<Read>>(arrays.read)[i]...);
    }
}

struct PassTimes {
    double ours, arrays, view, group;
};

// Every entity has Position, and `matching` of them have the others. With one type, those are all that have it.
template <class... Read> PassTimes time_passes(Scale scale, std::uint32_t matching) {
    Ours ours{scale.count};
    Theirs view{scale.count};
    Grouped group{scale.count};
    std::vector<std::uint32_t> chosen = shuffled(scale.count, 9);
    chosen.resize(matching);
    const auto fill = [&](auto& engine) {
        populate<>(engine);
        scatter<Position>(engine, sizeof...(Read) == 0 ? matching : scale.count, sizeof...(Read) == 0 ? 9 : 1);
        [[maybe_unused]] std::uint64_t seed = 1;
        (std::ranges::for_each(shuffled(matching, ++seed),
                               [&](std::uint32_t i) { engine.template add<Read>(chosen[i]); }),
         ...);
        engine.end_frame();
    };
    fill(ours);
    fill(view);
    fill(group);
    Arrays arrays{chosen};
    const int calls = static_cast<int>(std::clamp(500'000 / matching, 1U, 1000U));
    const auto timed_pass = [&](auto& engine) { return warmed(calls, [&] { pass<Read...>(engine); }); };
    const auto times =
        interleave(scale.rounds(9), {timed_pass(ours), timed_pass(arrays), timed_pass(view), timed_pass(group)});
    arrays.check_beside(ours);
    arrays.check_beside(view);
    arrays.check_beside(group);
    return {times[0], times[1], times[2], times[3]};
}

template <class... Read> void compare_passes(Scale scale) {
    const std::string name = "Pass over " + std::to_string(1 + sizeof...(Read));
    const PassTimes all = time_passes<Read...>(scale, scale.count);
    report_each(scale.name(name + ": arrays"), scale.count, all.ours, all.arrays, within(1.25));
    if (sizeof...(Read) > 0) {
        report_each(scale.name(name + ": view"), scale.count, all.ours, all.view, faster(4));
        report_each(scale.name(name + ": owning group"), scale.count, all.ours, all.group, faster(1.5));
    }
    const std::uint32_t matching = scale.count / 2;
    const PassTimes half = time_passes<Read...>(scale, matching);
    report_each(scale.name(name + ", half match: view"), matching, half.ours, half.view,
                faster(sizeof...(Read) == 0 ? 1.2 : 2.5));
}

template <class... Read> void compare_aged(Scale scale, Ours& ours) {
    std::vector<std::uint32_t> all(scale.count);
    std::iota(all.begin(), all.end(), 0);
    Arrays arrays{all};
    for (const std::uint32_t i : all) {
        ours.get<Position>(i) = value_for<Position>(i);
    }
    const int calls = scale.count < 1'000'000 ? 5 : 1;
    const auto times = interleave(
        scale.rounds(15), {warmed(calls, [&] { pass<Read...>(ours); }), warmed(calls, [&] { pass<Read...>(arrays); })});
    arrays.check_beside(ours);
    report_each(scale.name("Aged pass over " + std::to_string(1 + sizeof...(Read)) + ": arrays"), scale.count, times[0],
                times[1], within(2));
}

// Each engine changes the same random hundredth in its nth frame.
template <class Change> void compare_frames(const std::string& name, Scale scale, Goal goal, Change change) {
    Ours ours{scale.count};
    Theirs view{scale.count};
    Grouped group{scale.count};
    const std::vector<std::uint32_t> order = shuffled(scale.count, 5);
    const auto frames = [&](auto& engine) {
        populate<Position, Velocity>(engine);
        return warmed(4, [&, frame = std::size_t{0}]() mutable {
            const std::size_t some = scale.count / 100;
            change(engine, oecs::Span<const std::uint32_t>{&order[frame++ % 100 * some], some});
            engine.end_frame();
            pass<Velocity>(engine);
        });
    };
    const auto times = interleave(scale.rounds(7), {frames(ours), frames(view), frames(group)});
    for (const std::uint32_t i : order) {
        check(ours.get<Position>(i) == view.get<Position>(i) && ours.get<Position>(i) == group.get<Position>(i),
              "the engines have moved apart");
    }
    report_each(scale.name(name + (times[1] < times[2] ? ": view" : ": owning group")), scale.count, times[0],
                std::min(times[1], times[2]), goal);
}

} // namespace

void run_passes(Scale scale) {
    compare_passes<>(scale);
    compare_passes<Velocity>(scale);
    compare_passes<Velocity, Force>(scale);
    const PassTimes few = time_passes<Velocity>(scale, 100);
    report_each(scale.name("Pass over 2, 100 match: view"), 100, few.ours, few.view, within(2));
}

// Which ids are alive does not depend on components, so those come only for the last 1,000 ticks, in which each entity
// is replaced ten times over.
void run_aged(Scale scale) {
    Ours ours{scale.count};
    populate<>(ours);
    oecs::Random random{3};
    const auto age = [&](int ticks, auto equip) {
        for (int tick = 0; tick < ticks; ++tick) {
            for (std::uint32_t first = 0; first < scale.count; first += 100) {
                const auto i = first + static_cast<std::uint32_t>(random.below(100));
                ours.destroy(i);
                ours.create(i);
                equip(i);
            }
            ours.end_frame();
        }
    };
    const auto equip = [&](std::uint32_t i) {
        ours.add<Position>(i);
        ours.add<Velocity>(i);
        ours.add<Force>(i);
    };
    age(99'000, [](std::uint32_t /*i*/) {});
    std::ranges::for_each(shuffled(scale.count, 1), equip);
    age(1000, equip);
    compare_aged<>(scale, ours);
    compare_aged<Velocity>(scale, ours);
    compare_aged<Velocity, Force>(scale, ours);
}

void run_frames(Scale scale) {
    compare_frames("1% lose and regain, then a pass", scale, faster(3), [](auto& engine, auto some) {
        std::ranges::for_each(some, [&](std::uint32_t i) { engine.template remove<Velocity>(i); });
        std::ranges::for_each(some, [&](std::uint32_t i) { engine.template add<Velocity>(i); });
    });
    compare_frames("1% respawn, then a pass", scale, faster(2), [](auto& engine, auto some) {
        std::ranges::for_each(some, [&](std::uint32_t i) { engine.destroy(i); });
        std::ranges::for_each(some, [&](std::uint32_t i) { spawn(engine, i); });
    });
}

} // namespace bench
