// What recording costs, and how quickly the past comes back.

#include <bench/workloads.hpp>

#include <oecs/history/timeline.hpp>

#include <cstring>

namespace bench {

namespace {

constexpr std::size_t crowd_size = 100'000;
constexpr auto storage_bytes = static_cast<double>(crowd_size * sizeof(Position));

// The loop is handed every row, and moves one in `period`, chosen at random for each tick.
struct Run {
    explicit Run(std::uint64_t period) {
        const oecs::Query all = crowd.world.query().with<Position>().build();
        systems.add("move", [this, period, all](oecs::World& world) {
            std::uint64_t skip = 0;
            world.for_each<Position, const Velocity>([&](Position& p, const Velocity& v) {
                if (period == 1 || skip-- == 0) {
                    advance(p, v, frame_time);
                    skip = period == 1 ? 0 : random.below(2 * period - 1);
                }
            });
            world.mark_modified<Position>(all);
        });
    }

    void tick() { systems.run_timed(frame_time); }

    Crowd crowd{crowd_size};
    oecs::SystemGroup systems{crowd.world};
    oecs::Random random{3};
};

void measure_recording(const char* label, std::uint64_t period, double time_goal, double size_goal) {
    constexpr int ticks = 301;
    Run plain{period};
    Run recorded{period};
    const oecs::Recorder recorder{recorded.crowd.world};
    const std::size_t bytes_before = recorder.history().bytes();
    std::vector<Position> copy(crowd_size);
    const auto copy_storage = [&] {
        std::memcpy(copy.data(), plain.crowd.positions.data(), crowd_size * sizeof(Position));
    };
    // Means, so that the ticks which take a keyframe count too.
    double totals[3] = {};
    std::vector<double> samples[3];
    for (int i = 0; i < ticks; ++i) {
        samples[0].push_back(seconds_of([&] { recorded.tick(); }));
        samples[1].push_back(seconds_of([&] { plain.tick(); }));
        samples[2].push_back(seconds_of(copy_storage));
    }
    for (int i = 0; i < 3; ++i) {
        totals[i] = std::accumulate(samples[i].begin(), samples[i].end(), 0.0) / ticks;
    }
    check(copy == plain.crowd.positions, "the copy is wrong");
    check(recorder.history().snapshot(recorder.history().last()) == save_to_bytes(plain.crowd.world),
          "the history is not the world's");
    report_times(std::string{"Recording a tick, "} + label + ", beside a copy", totals[0] - totals[1], totals[2],
                 {Goal::AtMost, time_goal});
    const oecs::History& history = recorder.history();
    const oecs::HistoryUsage usage = history.usage();
    const std::size_t in_steps = usage.memory_bytes - usage.keyframe_bytes;
    const auto report_bytes = [](const char* name, std::size_t total, Goal goal) {
        const double bytes = static_cast<double>(total) / ticks;
        report(name, figure(bytes / 1000, " KB"), figure(storage_bytes / 1000, " KB"), 100 * bytes / storage_bytes, "%",
               goal);
    };
    report_bytes("  its bytes", in_steps, {Goal::AtMost, size_goal});
    report_bytes("  with its share of the keyframes, which only seeks need", history.bytes() - bytes_before, {});
}

void measure_seeking() {
    Run run{1};
    oecs::World& world = run.crowd.world;
    oecs::Timeline timeline{world};
    const auto watch =
        world.observe(world.query().with<Position>().build()).as_tool().subscribe_batch([](const auto&) {});
    while (timeline.history().first() == 0) {
        run.tick();
    }
    const oecs::History& history = timeline.history();
    const std::string kept = std::to_string(world.tick() - history.tick_at(history.first())) + " ticks";
    oecs::Random random{4};
    double slowest = 0;
    for (int i = 0; i < 100; ++i) {
        const oecs::Moment moment = history.first() + random.below(history.last() - history.first());
        slowest = std::max(slowest, seconds_of([&] { timeline.go_to(moment); }));
        check(world.tick() == history.tick_at(moment), "a seek went astray");
    }
    report("The slowest of 100 seeks in a full history", kept, "", slowest * 1e3, " ms", {Goal::AtMost, 50});
    std::size_t writes = 0;
    const double seconds =
        seconds_of([&] { writes = history.writes_to(run.crowd.entities[crowd_size / 2], "bench::Position").size(); });
    check(writes == history.tick_at(history.last()) - history.tick_at(history.first()), "writes are missing");
    report("A field's whole history", kept, "", seconds * 1e3, " ms", {Goal::AtMost, 100});
}

// Each of 100 systems writes one row of one type, in a world of 1,000 entities that have every type.
struct ManyTypes {
    explicit ManyTypes(int type_count) {
        std::vector<oecs::TypeId> types;
        types.reserve(static_cast<std::size_t>(type_count));
        for (int i = 0; i < type_count; ++i) {
            types.push_back(world.register_type(
                *oecs::TypeBuilder::component("Type" + std::to_string(i)).field("n", oecs::type_of<int>()).build()));
        }
        const std::vector<oecs::Entity> entities = world.clone(world.create(types), 999);
        for (std::size_t i = 0; i < 100; ++i) {
            systems.add("system " + std::to_string(i),
                        [entity = entities[i], type = types[i % types.size()]](oecs::World& w, oecs::Tick now) {
                            w.get(entity, type).field(0).set_uint(now.number);
                        });
        }
        recorder.emplace(world);
    }

    oecs::World world;
    oecs::SystemGroup systems{world};
    std::optional<oecs::Recorder> recorder;
};

void measure_many_types() {
    ManyTypes many{200};
    ManyTypes few{2};
    const auto times =
        interleave(301, {timed([&] { many.systems.run_logical(); }), timed([&] { few.systems.run_logical(); })});
    report_times("A recorded tick of 100 systems, 200 types beside 2", times[0], times[1], {Goal::AtMost, 1.5});
}

// Where a world's rows happen to lie in memory is worth more than 1%, so this takes many pairs of worlds.
void measure_detached() {
    std::vector<double> once;
    std::vector<double> never;
    for (int pair = 0; pair < 16; ++pair) {
        Run runs[2] = {Run{1}, Run{1}};
        Run& recorded = runs[pair % 2];
        Run& other = runs[1 - pair % 2];
        {
            const oecs::Recorder recorder{recorded.crowd.world};
            recorded.tick();
        }
        const auto times = interleave(201, {timed([&] { recorded.tick(); }), timed([&] { other.tick(); })});
        once.push_back(times[0]);
        never.push_back(times[1]);
    }
    report_times("A tick after a recorder has gone, beside never having one", median(once), median(never),
                 {Goal::AtMost, 1.01});
}

} // namespace

void run_history() {
    measure_recording("all 100,000 changed", 1, 20, 60);
    measure_recording("1% changed", 100, 4, 3);
    measure_seeking();
    measure_many_types();
    measure_detached();
}

} // namespace bench
