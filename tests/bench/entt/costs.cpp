// What a world costs to save, load, hold and compile.

#include <bench/entt/peers.hpp>

#include <entt/entity/snapshot.hpp>

#include <cstring>

#include <malloc.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {

namespace {

// Raw bytes, with no description and no checks, in room that is large enough from the start.
struct Output {
    template <class T> void operator()(const T& value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
    char* next;
};

struct Input {
    template <class T> void operator()(T& value) {
        std::memcpy(&value, next, sizeof value);
        next += sizeof value;
    }
    const char* next;
};

template <class Engine> double bytes_for_each(Scale scale) {
    const auto in_use = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    Engine engine{scale.count};
    const double before = in_use();
    populate<Position, Velocity>(engine);
    return (in_use() - before) / scale.count;
}

double seconds_to_compile(const char* source, const char* headers, const char* optimise) {
    const char* const words[] = {OECS_COMPILER, "-std=c++20", optimise, "-DNDEBUG",  "-I",   headers,
                                 "-c",          source,       "-o",     "/dev/null", nullptr};
    pid_t child = 0;
    int status = 1;
    rusage usage{};
    check(posix_spawn(&child, words[0], nullptr, nullptr, const_cast<char**>(words), environ) == 0 &&
              wait4(child, &status, 0, &usage) == child && status == 0,
          "a quick start did not compile");
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

} // namespace

void run_snapshots(Scale scale) {
    Ours ours{scale.count};
    Theirs theirs{scale.count};
    populate<Position, Velocity>(ours);
    populate<Position, Velocity>(theirs);
    std::string our_bytes;
    std::unique_ptr<char[]> their_bytes;
    const auto saves =
        interleave(scale.rounds(7),
                   {warmed(1, [&] { our_bytes = oecs::save_to_bytes(ours.world); }), warmed(1, [&] {
                        their_bytes = std::make_unique_for_overwrite<char[]>(std::size_t{scale.count} * 36 + 64);
                        Output out{their_bytes.get()};
                        entt::snapshot{theirs.registry}.get<entt::entity>(out).get<Position>(out).get<Velocity>(out);
                    })});
    report_each(scale.name("Save: raw archive"), scale.count, saves[0], saves[1], faster(1.2));

    const auto loading = [&](auto& saved, auto load) {
        return [&, load] {
            std::remove_reference_t<decltype(saved)> fresh{0};
            const double time = cpu_seconds([&] { load(fresh); });
            fresh.entities = saved.entities;
            for (std::uint32_t i = 0; i < scale.count; ++i) {
                check(fresh.template get<Position>(i) == value_for<Position>(i), "a value was not loaded");
            }
            return time;
        };
    };
    const auto loads =
        interleave(scale.rounds(5),
                   {loading(ours, [&](Ours& fresh) { (void)oecs::load_from_bytes(fresh.world, our_bytes); }),
                    loading(theirs, [&](Theirs& fresh) {
                        Input in{their_bytes.get()};
                        entt::snapshot_loader{fresh.registry}.get<entt::entity>(in).get<Position>(in).get<Velocity>(in);
                    })});
    report_each(scale.name("Load: raw archive"), scale.count, loads[0], loads[1], faster(1));
}

void run_memory(Scale scale) {
    const double ours = bytes_for_each<Ours>(scale);
    const double theirs = bytes_for_each<Theirs>(scale);
    report(scale.name("Memory for an entity with two components"), figure(ours, " B"), figure(theirs, " B"),
           ours / theirs, "x", within(1));
}

// There is nothing to scale, so the two runs are without and with optimisation.
void run_compiling(Scale scale) {
    const char* const optimise = scale.count < 1'000'000 ? "-O0" : "-O2";
    const auto times = interleave(3, {[&] {
                                          return seconds_to_compile(OECS_SOURCE_DIR "/games/quickstart/main.cpp",
                                                                    OECS_SOURCE_DIR "/engine", optimise);
                                      },
                                      [&] {
                                          return seconds_to_compile(OECS_SOURCE_DIR "/tests/bench/entt/quickstart.cpp",
                                                                    OECS_ENTT_HEADERS, optimise);
                                      }});
    report_times(std::string{"Compiling the quick start, "} + optimise, times[0], times[1], faster(1));
}

} // namespace bench
