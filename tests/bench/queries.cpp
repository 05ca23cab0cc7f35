// A two-component pass, beside the same loop over plain arrays.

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
    }
}

} // namespace bench
