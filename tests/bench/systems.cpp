// Behaviours beside plain loops, and on one thread beside two.

#include <bench/workloads.hpp>

namespace bench {

namespace {

struct Mover {
    float speed = 1;

    void tick(Position& p, const Velocity& v, oecs::Tick now) const { advance(p, v, speed * now.delta_time); }
};
OECS_BEHAVIOUR(Mover, speed);

struct Thinker {
    float thought = 0.5F;

    void tick(const Position& p) {
        for (int i = 0; i < 200; ++i) {
            thought = 3.9F * thought * (1 - thought) + p.x * 1e-9F;
        }
    }
};
OECS_BEHAVIOUR(Thinker, thought);

[[gnu::noinline]] void move_arrays(Crowd& crowd, const std::vector<Mover>& movers, oecs::Tick now) {
    for (std::size_t i = 0; i < movers.size(); ++i) {
        movers[i].tick(crowd.positions[i], crowd.velocities[i], now);
    }
}

void measure_behaviour() {
    Crowd crowd{100'000};
    const std::vector<Mover> movers(crowd.entities.size());
    crowd.in_random_order([&](std::size_t i) { crowd.world.add<Mover>(crowd.entities[i]); });
    oecs::SystemGroup systems{crowd.world};
    systems.add<Mover>();
    const auto times = interleave(300, {timed([&] { systems.run_timed(frame_time); }), timed([&] {
                                            move_arrays(crowd, movers, {oecs::TickType::Timed, frame_time});
                                        })});
    crowd.check_positions();
    report_times("A behaviour's tick over 100,000, beside plain arrays", times[0], times[1], {Goal::AtMost, 1.25});

    std::size_t heard = 0;
    const auto watch = crowd.world.observe_component<Position>().subscribe_batch(
        [&](const oecs::ChangeBatch& batch) { heard += batch.size(); });
    const auto allocations_in = [&](int ticks) {
        const std::size_t before = allocations();
        for (int i = 0; i < ticks; ++i) {
            systems.run_timed(frame_time);
        }
        return static_cast<double>(allocations() - before);
    };
    allocations_in(10);
    report("Heap allocations in 100 steady, observed ticks", "", "", allocations_in(100), "", {Goal::AtMost, 0});
    check(heard == 110 * movers.size(), "the subscriber missed changes");
}

void measure_threads() {
    Crowd serial{100'000};
    Crowd parallel{100'000};
    oecs::SystemGroup one{serial.world};
    oecs::SystemGroup two{parallel.world};
    for (oecs::SystemGroup* systems : {&one, &two}) {
        systems->world().for_each<>([&](oecs::Entity entity) { systems->world().add<Thinker>(entity); });
        systems->add<Thinker>();
    }
    two.set_threads(2);
    const auto times = interleave(41, {timed([&] { two.run_logical(); }), timed([&] { one.run_logical(); })});
    check(save_to_bytes(serial.world) == save_to_bytes(parallel.world), "two threads gave another world");
    report_times("A compute-bound behaviour on two threads, beside one", times[0], times[1], {Goal::AtLeast, 1.7});
}

// Every tenth waits for those that write, so the order has to be worked out.
double seconds_to_add(int count) {
    oecs::World world;
    oecs::SystemGroup systems{world};
    int runs = 0;
    const double seconds = seconds_of([&] {
        for (int i = 0; i < count; ++i) {
            const std::string name = "system " + std::to_string(i);
            if (i % 10 == 0) {
                systems.add(name, [&](oecs::ReadOnlyLookup<Position, oecs::Reads::CurrentTick> /*all*/) { ++runs; });
            } else {
                systems.add(name, [&](oecs::Lookup<Position> /*all*/) { ++runs; });
            }
        }
        systems.run_logical();
    });
    check(runs == count && systems.systems().front().name == "system 1", "the systems did not run in their order");
    return seconds;
}

void measure_adding() {
    for (const auto& [count, label] : {std::pair{6000, "6,000"}, std::pair{60'000, "60,000"}}) {
        const auto times = interleave(5, {[count = count] { return seconds_to_add(count); },
                                          [count = count] { return seconds_to_add(count / 10); }});
        report_times(std::string{"Adding and running "} + label + " systems, beside a tenth", times[0], times[1],
                     {Goal::AtMost, 20});
    }
}

} // namespace

void run_systems() {
    measure_behaviour();
    measure_threads();
    measure_adding();
}

} // namespace bench
