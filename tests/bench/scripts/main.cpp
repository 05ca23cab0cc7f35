// From the save of a script to its first tick, without the window. The groups are "scripts", "script-headers" and
// "reloads".

#include <bench/scripts/saves.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/host/modules/library.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/host/scripts/work_folder.hpp>

#include <fstream>
#include <malloc.h>
#include <unistd.h>

namespace {

using bench::Clock;
using bench::figure;
using bench::Goal;

/// Sixty ticks a second, as a game's own loop would run them.
void time_saves(const std::string& title, bool record, bool has_goals, double cold_compile) {
    const auto session = oecs::Session::open({.name = "swarm", .record = record});
    bench::Saves saves{*session};
    const auto frame = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<float>{bench::frame_seconds});
    for (Clock::time_point next = Clock::now(); !saves.done(); next = std::max(next + frame, Clock::now())) {
        std::this_thread::sleep_until(next);
        session->tick(bench::frame_seconds);
        saves.tick_ended();
    }
    const bench::Timings timings = saves.finish();
    const auto quick = std::ranges::count_if(timings.latencies, [](double seconds) { return seconds < 0.1; });
    bench::report_times(title + ": median (peer: c++ alone)", bench::median(timings.latencies), cold_compile);
    bench::report("  saves of 30 under 100 ms (and the slowest)",
                  figure(std::ranges::max(timings.latencies) * 1e3, " ms"), "", static_cast<double>(quick), "",
                  has_goals ? Goal{Goal::AtLeast, 27} : Goal{});
    bench::report_gaps_and_values(timings, has_goals);
}

void run_saves() {
    const bench::Steering script;
    const double cold_compile = bench::interleave(5, {[&] { return script.seconds_to_compile(); }}).front();
    time_saves("save to new tick, 100,000", false, true, cold_compile);
    time_saves("the same, recorded", true, true, cold_compile);
    const bench::Busy busy;
    time_saves("the same, every core busy", true, false, cold_compile);
}

/// Returns the median time from a save until its code has ticked, for a script with these first lines and parameters.
double seconds_to_save(const char* game, const std::string& includes, const char* parameters, const char* condition) {
    const oecs::detail::WorkFolder folder;
    const auto save = [&](int version) {
        std::ofstream{folder.path() / "probe.cpp"} << includes << "struct Probe { int version = 0; void tick("
                                                   << parameters << ") { version = " << condition << " ? " << version
                                                   << " : 0; } };\nOECS_BEHAVIOUR(Probe, version);\n";
    };
    save(0);
    const auto session = oecs::Session::open({.name = game, .record = false});
    oecs::Scripts& scripts = *session->watch_scripts(folder.path());
    scripts.wait();
    session->poll_scripts();
    oecs::World& world = session->world();
    const oecs::TypeId probe = world.type_id("Probe");
    const std::vector<oecs::Entity> all = world.entities();
    std::ranges::for_each(all, [&](oecs::Entity entity) { world.add(entity, probe); });
    int version = 0;
    return bench::interleave(15, {[&] {
                                 scripts.wait_until_warm();
                                 scripts.wait_for_checks();
                                 // The waiting compiler is still reading its header.
                                 std::this_thread::sleep_for(std::chrono::milliseconds{300});
                                 const double seconds = bench::seconds_of([&] {
                                     save(++version);
                                     scripts.wait();
                                     session->tick(bench::frame_seconds);
                                 });
                                 const auto has_run = [&](oecs::Entity entity) {
                                     return world.is_alive(entity) &&
                                            world.read(entity, probe).field("version").as_double() == version;
                                 };
                                 bench::check(std::ranges::any_of(all, has_run), "old code ran");
                                 return seconds;
                             }})
        .front();
}

void run_headers() {
    const double toy =
        seconds_to_save("tictactoe", "#include <oecs/script.hpp>\n", "oecs::Tick now", "now.delta_time > 0");
    const double real =
        seconds_to_save("outpost", "#include \"" OECS_SOURCE_DIR "/games/outpost/components.hpp\"\n",
                        "const outpost::Health& health, const outpost::Transform& at, const outpost::Brain& brain",
                        "std::holds_alternative<outpost::Idle>(brain.state) || glm::length(at.position) > health.hp");
    bench::report_times("a script with Outpost's components.hpp (peer: a toy)", real, toy, {Goal::AtMost, 2});
    bench::report("  from its save to the end of a tick", figure(real * 1e3, " ms"), "", real * 1e3, " ms",
                  {Goal::AtMost, 100});
}

struct Usage {
    double heap = 0;
    double resident = 0;
    double descriptors = 0;
    double libraries = 0;
};

Usage usage() {
    double pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    const auto heap = mallinfo2();
    const std::filesystem::directory_iterator descriptors{"/proc/self/fd"};
    return {static_cast<double>(heap.uordblks + heap.hblkhd) / 1024, pages * getpagesize() / 1024,
            static_cast<double>(std::distance(descriptors, {})), static_cast<double>(oecs::Library::count())};
}

// Not recorded, since a history is meant to grow. Logical ticks keep the swarm itself as it is.
void run_reloads() {
    constexpr int settling = 20;
    const auto session = oecs::Session::open({.name = "swarm", .record = false});
    const oecs::Entity probe = bench::prepare(session->world());
    const bench::Steering script;
    oecs::Scripts& scripts = *session->watch_scripts(script.folder());
    Usage before;
    for (int version = 1; version <= settling + 500; ++version) {
        script.save(version);
        scripts.wait();
        session->tick();
        bench::check(bench::version_seen(session->world(), probe) == version, "old code ran");
        if (version == 1 || version == settling) {
            scripts.wait_until_warm();
            scripts.wait_for_checks();
            before = usage();
        }
    }
    scripts.wait_until_warm();
    scripts.wait_for_checks();
    const Usage after = usage();
    const auto row = [&](const char* name, double Usage::*member, const char* unit, double most) {
        bench::report(name, figure(after.*member, unit), figure(before.*member, unit), after.*member - before.*member,
                      unit, {Goal::AtMost, most});
    };
    row("heap after 500 reloads (peer: before them)", &Usage::heap, " KB", 500);
    row("resident memory", &Usage::resident, " KB", 4000);
    row("open descriptors", &Usage::descriptors, "", 0);
    row("loaded libraries", &Usage::libraries, "", 0);
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> wanted{argv + 1, argv + argc};
    const std::pair<const char*, void (*)()> groups[] = {
        {"scripts", run_saves}, {"script-headers", run_headers}, {"reloads", run_reloads}};
    try {
        for (const auto& [name, run] : groups) {
            if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) {
                bench::heading(name);
                run();
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-scripts: %s\n", error.what());
        return 1;
    }
}
