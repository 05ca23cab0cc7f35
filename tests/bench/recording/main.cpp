// What it costs to record a game to a file, and to open, seek and replay that. The group `long-recording` writes 2 GB.

#include "games.hpp"

#include <bench/measure.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/oecs.hpp>

#include <cstring>
#include <ctime>
#include <fstream>

#include <unistd.h>

namespace {

using namespace bench;
namespace fs = std::filesystem;

fs::path scratch(const char* name) {
    return fs::temp_directory_path() / ("oecs-bench-" + std::to_string(getpid()) + '-' + name + ".oecsrec");
}

double processor_seconds(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

struct Play {
    const char* game;
    std::uint64_t seed;
    int ticks;
    bool light = false;
};

/// What one tick has cost. The times are those in which a processor worked.
struct Cost {
    double own_thread = 0;
    double all_threads = 0;
    double bytes = 0;
};

void tick(oecs::GameInstance& game) {
    game.systems().run_timed(1.0F / 60);
}

Cost play(const Play& how, const fs::path& file = {}) {
    oecs::GameInstance game{how.game, how.seed};
    const oecs::TypeId autoplay = game.world().schema().find("blackjack::Autoplay");
    if (autoplay) {
        game.world().get(oecs::Entity::singleton, autoplay).field("enabled").set_bool(true);
    }
    std::optional<oecs::Recorder> recorder;
    if (!file.empty()) {
        recorder.emplace(game.world(), oecs::RecorderOptions{.file = file, .light = how.light});
    }
    const double first_moment = recorder ? static_cast<double>(recorder->history().usage().keyframe_bytes) : 0;
    Cost cost{-processor_seconds(CLOCK_THREAD_CPUTIME_ID), -processor_seconds(CLOCK_PROCESS_CPUTIME_ID)};
    for (int i = 0; i < how.ticks; ++i) {
        // In timed ticks, blackjack spends most of its time waiting between moves.
        autoplay ? (void)game.systems().run_logical() : tick(game);
    }
    cost.own_thread += processor_seconds(CLOCK_THREAD_CPUTIME_ID);
    check(!recorder || recorder->failure().empty(), "the recording is not whole");
    cost.all_threads += processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    if (recorder) {
        recorder.reset();
        const oecs::History history = oecs::open_recording(file).history;
        check(history.snapshot(history.last()) == save_to_bytes(game.world()), "the recording is not the world's");
        cost.bytes = static_cast<double>(fs::file_size(file)) - first_moment;
    }
    return {cost.own_thread / how.ticks, cost.all_threads / how.ticks, cost.bytes / how.ticks};
}

Goal at_most(double limit) {
    return {limit > 0 ? Goal::AtMost : Goal::None, limit};
}

double slowest_seek(const fs::path& file, int seeks) {
    const oecs::History history = oecs::open_recording(file).history;
    oecs::Random random{4};
    double slowest = 0;
    for (int i = 0; i < seeks; ++i) {
        slowest = std::max(slowest, seconds_of([&] { (void)history.snapshot(random.below(history.last())); }));
    }
    return slowest;
}

void measure_replay(const Play& how, const fs::path& file, double unrecorded) {
    oecs::GameInstance game{oecs::game_named(how.game)};
    const double seconds =
        seconds_of([&] { check(!replay(oecs::open_recording(file).history, game).divergence, "the replay differs"); });
    report_times("  a replay, beside the game", seconds / how.ticks, unrecorded, at_most(4));
}

Cost measure_game(const std::string& name, const Play& how, double own_goal, double all_goal) {
    const fs::path file = scratch("game");
    const Cost plain = play(how);
    const Cost recorded = play(how, file);
    report_times(name + ": the game's thread", recorded.own_thread, plain.own_thread, at_most(own_goal));
    report_times("  all threads", recorded.all_threads, plain.all_threads, at_most(all_goal));
    report("  the slowest seek", "", "", slowest_seek(file, how.light ? 4 : 20) * 1e3, " ms",
           at_most(how.light ? 2000 : 100));
    measure_replay(how, file, plain.all_threads);
    fs::remove(file);
    return recorded;
}

void measure_large_values() {
    const fs::path file = scratch("values");
    const Cost cell = play({"tiles", 1024, 1000}, file);
    const std::vector<char> map(std::size_t{2} << 20U, 1);
    const std::vector<char> same_map(map.size(), 1);
    const auto compare_maps = [&] { check(std::memcmp(map.data(), same_map.data(), map.size()) == 0, "maps differ"); };
    report_times("One cell of a 1024 x 1024 map, beside memcmp", cell.all_threads,
                 interleave(101, {timed(compare_maps)})[0], at_most(3));
    report("  its bytes", "", "", cell.bytes, " B", at_most(300));

    std::vector<Unit> units;
    while (units.size() < 10'000) {
        units.push_back(make_unit(units.size()));
    }
    const std::vector<Unit> same_units{units.begin(), units.end()};
    report_times("1% of 10,000 units, beside a loop of ==", play({"units", 10'000, 200}, file).all_threads,
                 interleave(51, {timed([&] { check(units == same_units, "units differ"); })})[0], at_most(3));
    fs::remove(file);
}

void measure_recording() {
    measure_game("Seven systems, 16,000 entities", {"frame", 16'000, 2000}, 2, 5);
    report("  bytes a tick", "", "", measure_game("Outpost", {"outpost", 1, 3600}, 1.5, 3).bytes / 1e3, " KB",
           at_most(45));
    const Cost light = measure_game("Outpost, light", {"outpost", 1, 7200, true}, 1.1, 0);
    report("  an hour's file", "", "", light.bytes * 216'000 / 1e6, " MB", at_most(100));
    report("  bytes a tick", "", "",
           measure_game("A million ticks of blackjack", {"blackjack", 1, 1'000'000}, 3, 3).bytes, " B", at_most(200));
    measure_game("1,000 commands a tick", {"orders", 1000, 200}, 0, 0);
    measure_game("10,000 commands a tick", {"orders", 10'000, 20}, 0, 0);
    measure_large_values();
}

void record_until(const fs::path& file, std::uintmax_t bytes) {
    oecs::GameInstance game{"frame", 16'000};
    const oecs::Recorder recorder{game.world(), {.file = file}};
    // The file also holds the backlog of 8 MiB until it is finished.
    while (fs::file_size(file) < bytes + (8U << 20U)) {
        tick(game);
    }
}

double peak_megabytes() {
    std::ifstream status{"/proc/self/status"};
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1024;
}

void measure_long_recording() {
    const fs::path small = scratch("small");
    const fs::path large = scratch("large");
    record_until(small, 20'000'000);
    record_until(large, 2'000'000'000);
    const auto opening = [](const fs::path& file) { return timed([file] { (void)oecs::open_recording(file); }); };
    const std::vector<double> times = interleave(5, {opening(large), opening(small)});
    report_times("Opening 2 GB, beside 20 MB", times[0], times[1], at_most(2));
    report("  the slowest seek", "", "", slowest_seek(large, 50) * 1e3, " ms", at_most(100));
    {
        const oecs::History history = oecs::open_recording(large).history;
        const std::uint64_t ticks = history.tick_at(history.last());
        const oecs::Entity someone = history.entity_at(0, 100);
        const double seconds =
            seconds_of([&] { check(history.writes_to(someone, "bench::Mood").size() == ticks, "writes are missing"); });
        report("  a component's whole history", std::to_string(ticks) + " ticks", "", seconds, " s");
        oecs::GameInstance game{oecs::game_named("frame")};
        check(!replay(history, game).divergence, "the replay differs");
    }
    report("  the most memory, with a replay too", "", "", peak_megabytes(), " MiB", at_most(1024));
    fs::remove(small);
    fs::remove(large);
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> wanted{argv + 1, argv + argc};
    try {
        for (const auto& [name, run] :
             {std::pair{"long-recording", &measure_long_recording}, {"recording", &measure_recording}}) {
            if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) {
                heading(name);
                run();
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-recording: %s\n", error.what());
        return 1;
    }
}
