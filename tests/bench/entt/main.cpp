// The engine beside EnTT and plain arrays. Arguments name the groups to run; with none, or "entt", all run.

#include <bench/entt/peers.hpp>

#include <malloc.h>

int main(int argc, char** argv) {
    using namespace bench;
    // Memory that is freed stays with the program, so that neither engine is timed on the kernel's page faults.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    const std::vector<std::string> wanted{argv + 1, argv + argc};
    const auto is_wanted = [&](const char* name) { return std::ranges::find(wanted, name) != wanted.end(); };
    const std::pair<const char*, void (*)(Scale)> groups[] = {
        {"passes", run_passes},       {"aged", run_aged},           {"frames", run_frames},
        {"structure", run_structure}, {"types", run_types},         {"relationships", run_relationships},
        {"changes", run_changes},     {"snapshots", run_snapshots}, {"memory", run_memory},
        {"compiling", run_compiling}};
    try {
        if (wanted.empty() || is_wanted("entt") || is_wanted("frame")) {
            heading("frame");
            run_frame();
        }
        for (const auto& [name, run] : groups) {
            if (wanted.empty() || is_wanted("entt") || is_wanted(name)) {
                heading(name);
                run({100'000, "100,000"});
                run({1'000'000, "1,000,000"});
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-entt: %s\n", error.what());
        return 1;
    }
}
