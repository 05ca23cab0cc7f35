// What the debugger costs a game on EnTT: idle, as it starts, and while it records. Ticks are timed by the
// processor time of the game's thread.

#include "game.hpp"

#include <bench/socket_folder.hpp>
#include <bench/thread_time.hpp>

#include <cstring>
#include <fstream>

#include <elf.h>

namespace entt_bench_shipped {
std::unique_ptr<bench::EnttGame> make_game(bench::EnttGame::Setup setup);
}

namespace {

using namespace bench;
using Tick = EnttGame::Tick;

std::function<double()> ticks(EnttGame& game, Tick kind, int count) {
    return [&game, kind, count] {
        return thread_seconds_of([&] {
                   for (int i = 0; i < count; ++i) {
                       game.run(kind);
                   }
               }) /
               count;
    };
}

std::unique_ptr<EnttGame> started(std::unique_ptr<EnttGame> game) {
    static int count = 0;
    game->start("bench" + std::to_string(++count));
    return game;
}

double debug_megabytes() {
    std::ifstream file{"/proc/self/exe", std::ios::binary};
    const auto read = [&](auto& value, std::size_t offset) {
        file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&value), sizeof value);
    };
    Elf64_Ehdr header{};
    Elf64_Shdr names{};
    read(header, 0);
    read(names, header.e_shoff + header.e_shstrndx * sizeof names);
    double bytes = 0;
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
        Elf64_Shdr section{};
        std::array<char, 7> name{};
        read(section, header.e_shoff + i * sizeof section);
        read(name, names.sh_offset + section.sh_name);
        bytes += std::string_view{name.data(), name.size()} == ".debug_" ? static_cast<double>(section.sh_size) : 0;
    }
    return bytes / 1e6;
}

void run_start() {
    const double seconds =
        interleave(5, {[] {
                       const auto game = entt_bench::make_game({.entities = 300, .types = 30, .is_recorded = true});
                       return seconds_of([&] {
                           game->start("start");
                           game->run(Tick::ThirtyNamed);
                       });
                   }})[0];
    report("start: 30 types and 30 systems, for each 10 MB of DWARF", figure(seconds * 1e3, " ms"),
           figure(debug_megabytes(), " MB"), seconds * 1e3 * 10 / debug_megabytes(), " ms", {Goal::AtMost, 100});
}

void run_idle(std::size_t entities, int count) {
    const auto debugged = started(entt_bench::make_game({.entities = entities}));
    const auto shipped = started(entt_bench_shipped::make_game({.entities = entities}));
    const auto times = interleave(101, {ticks(*debugged, Tick::Busy, count), ticks(*shipped, Tick::Busy, count)});
    check(debugged->checksum() == shipped->checksum(), "the debugger changed the game");
    report_times("idle, " + std::to_string(entities) + " entities, beside the shipped game", times[0], times[1],
                 {Goal::AtMost, 1.01});
}

void run_recorded(std::size_t entities, const char* what, Tick kind, double goal) {
    const auto debugged = started(entt_bench::make_game({.entities = entities, .is_recorded = true}));
    const auto shipped = started(entt_bench_shipped::make_game({.entities = entities}));
    constexpr int count = 10;
    const std::vector<char> from(entities * 32, 1);
    std::vector<char> to(from.size());
    const auto copy = [&] {
        return thread_seconds_of([&] {
                   for (int i = 0; i < count; ++i) {
                       std::memcpy(to.data(), from.data(), from.size());
                       asm volatile("" : : "r"(to.data()) : "memory");
                   }
               }) /
               count;
    };
    const auto times = interleave(21, {ticks(*debugged, kind, count), ticks(*shipped, kind, count), copy});
    check(debugged->checksum() == shipped->checksum(), "the debugger changed the game");
    report_times("recorded, " + std::to_string(entities) + ", " + what + ", beside memcpy", times[0] - times[1],
                 times[2], goal > 0 ? Goal{Goal::AtMost, goal} : Goal{});
}

void run_systems() {
    const EnttGame::Setup setup{.entities = 100'000, .types = 30, .is_recorded = true};
    const auto named = started(entt_bench::make_game(setup));
    const auto unnamed = started(entt_bench::make_game(setup));
    const auto times = interleave(21, {ticks(*named, Tick::ThirtyNamed, 10), ticks(*unnamed, Tick::ThirtyUnnamed, 10)});
    check(named->checksum() == unnamed->checksum(), "the two games differ");
    report_times("30 named systems, beside comparing once a tick", times[0], times[1], {Goal::AtMost, 1.5});
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view{"foreign"}) == argv + argc) {
        return 0;
    }
    try {
        const SocketFolder sockets;
        heading("a game on EnTT");
        run_start();
        run_idle(1000, 200);
        run_idle(100'000, 2);
        for (const std::size_t entities : {100'000, 900'000}) {
            const double has_goals = entities == 100'000 ? 1 : 0;
            run_recorded(entities, "nothing changes", Tick::Still, 2 * has_goals);
            run_recorded(entities, "1% of one component", Tick::FewMove, 4 * has_goals);
            run_recorded(entities, "all of one component", Tick::AllMove, 8 * has_goals);
        }
        run_systems();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-foreign: %s\n", error.what());
        return 1;
    }
}
