// A two-component pass, beside the same loop over plain arrays; and an observer for each of many entities.

#include <bench/workloads.hpp>

namespace bench {

namespace {

[[gnu::noinline]] void pass_over_arrays(Crowd& crowd) {
    for (std::size_t i = 0; i < crowd.positions.size(); ++i) {
        advance(crowd.positions[i], crowd.velocities[i], frame_time);
    }
}

[[gnu::noinline]] void pass_by_for_each(Crowd& crowd) {
    crowd.world.for_each<Position, const Velocity>([](Position& p, const Velocity& v) { advance(p, v, frame_time); });
}

[[gnu::noinline]] void pass_by_chunks(Crowd& crowd) {
    crowd.world.for_each_chunk<Position, const Velocity>([](oecs::Span<Position> p, oecs::Span<const Velocity> v) {
        for (std::size_t i = 0; i < p.size(); ++i) {
            advance(p[i], v[i], frame_time);
        }
    });
}

[[gnu::noinline]] void pass_by_select(Crowd& crowd) {
    for (auto [entity, p, v] : crowd.world.select<Position, const Velocity>()) {
        advance(p, v, frame_time);
    }
}

// The peer is one subscriber to the component, which hears the same changes.
void observe_each_unit() {
    constexpr std::size_t units = 10'000;
    constexpr std::size_t stride = 10;
    constexpr int rounds = 200;
    Crowd each{units};
    Crowd one{units};
    std::size_t heard = 0;
    const auto hear = [&](const oecs::Change& /*change*/) { ++heard; };
    std::vector<oecs::Subscription> bars;
    for (const oecs::Entity unit : each.entities) {
        bars.push_back(each.world.observe(unit).subscribe(hear));
    }
    bars.push_back(one.world.observe_component<Position>().subscribe(hear));
    const auto change = [](Crowd& crowd) {
        for (std::size_t i = 0; i < units; i += stride) {
            crowd.world.mark_modified<Position>(crowd.entities[i]);
        }
        crowd.world.post_changes();
    };
    const auto times = interleave(rounds, {timed([&] { change(each); }), timed([&] { change(one); })});
    check(heard == units / stride * rounds * 2, "each change is heard once");
    report_times("1,000 changes to 10,000 observed entities, beside one observer", times[0], times[1]);
}

} // namespace

void run_queries() {
    for (const auto& [count, label] : {std::pair{100'000, "100,000"}, std::pair{1'000'000, "1,000,000"}}) {
        Crowd crowd{static_cast<std::size_t>(count)};
        const auto compare = [&, count = count, label = label](const char* name, void (*pass)(Crowd&), Goal goal) {
            const auto times =
                interleave(30'000'000 / count, {timed([&] { pass(crowd); }), timed([&] { pass_over_arrays(crowd); })});
            crowd.check_positions();
            report_times(std::string{name} + " over " + label + ", beside plain arrays", times[0], times[1], goal);
        };
        compare("for_each", pass_by_for_each, count == 100'000 ? Goal{Goal::AtMost, 1.5} : Goal{});
        compare("for_each_chunk", pass_by_chunks, {});
        compare("select", pass_by_select, {});
        const auto times = interleave(30'000'000 / count,
                                      {timed([&] { pass_by_select(crowd); }), timed([&] { pass_by_for_each(crowd); })});
        for (int pass = 0; pass < 2 * (30'000'000 / count); ++pass) {
            pass_over_arrays(crowd);
        }
        crowd.check_positions();
        report_times(std::string{"select over "} + label + ", beside for_each", times[0], times[1],
                     {Goal::AtMost, 1.3});
    }
    observe_each_unit();
}

} // namespace bench
