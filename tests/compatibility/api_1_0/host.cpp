#include "expect.hpp"
#include "farm.hpp"

#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/installation.hpp>
#include <oecs/host/library.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/script_options.hpp>
#include <oecs/host/script_status.hpp>
#include <oecs/host/scripts.hpp>

#include <fstream>
#include <sstream>

using namespace oecs;

namespace promised {
namespace {

void modules(const std::filesystem::path& file) {
    const Installation& home = installation();
    EXPECT(home.programs.is_absolute() && home.headers.is_absolute() && home.libraries.is_absolute());
    EXPECT(home.plugins.is_absolute() && home.package.is_absolute() && game_folders().back() == home.games);
    std::vector<std::string> refused;
    EXPECT(!available_games(&refused).empty() && find_available_game("farm").value().module.empty());

    const FoundGame found = load_game_module(file, "farm");
    std::ostringstream bytes;
    bytes << std::ifstream{file, std::ios::binary}.rdbuf();
    const std::shared_ptr<const Library> next = Library::load("next", bytes.str());
    EXPECT(found.module.is_absolute() && next->name() == "next" && !next->types().empty());
    EXPECT(next->module() != found.info.module());

    GameInstance game{found.info, 1};
    const ReloadReport report = reload(game, next->games().at(0));
    EXPECT(report.changes.empty() && report.warnings.empty() && report.seconds >= 0 && game.world().size() == 2);

    World world;
    SystemGroup systems{world};
    reload(systems, {CodeChange{.from = nullptr, .to = Library::load(file)}});
    EXPECT(systems.contains("Sprout"));
}

void scripts(const std::filesystem::path& module) {
    const ScriptOptions built = script_options_of(module);
    EXPECT(built.folder.filename() == "scripts" && built.built_in.size() == 1);

    World world;
    SystemGroup systems{world};
    const Scripts::Swap swap = [&](const std::vector<CodeChange>& changes) { return reload(systems, changes); };
    Scripts watched{systems,
                    {.folder = "empty",
                     .compiler = built.compiler,
                     .flags = {"-DFARM"},
                     .built_in = {},
                     .built_at = built.built_at},
                    swap};
    watched.on_news([] {});
    watched.set_checks_enabled(false);
    watched.wait();
    watched.wait_until_warm();
    watched.wait_for_checks();
    EXPECT(!watched.poll(true) && watched.statuses().empty() && watched.options().folder.is_absolute());
    watched.retry_refused();
    EXPECT(!watched.poll());
    mention(watched.revision());
    watched.unload();

    const Diagnostic diagnostic{
        .file = "a.cpp", .line = 2, .column = 5, .is_warning = false, .message = "no", .details = ""};
    EXPECT(to_string(diagnostic) == "a.cpp:2:5: error: no" && diagnostic != Diagnostic{});
    const ScriptStatus status{.file = "a.cpp",
                              .state = ScriptState::Failed,
                              .diagnostics = {diagnostic},
                              .verdict = 1,
                              .fault = "",
                              .reloads = 0,
                              .reloaded_at = std::chrono::system_clock::time_point{},
                              .reload_seconds = 0.0,
                              .compile_seconds = 0.0,
                              .swap_seconds = 0.0,
                              .changes = {"a"},
                              .warnings = {"b"}};
    EXPECT(status != ScriptStatus{} && to_string(ScriptState::BuiltIn) == "built in");
    mention(ScriptState::Compiling, ScriptState::Waiting, ScriptState::Running, ScriptState::Faulted);
}

void faults() {
    World world;
    SystemGroup systems{world}, other{world};
    FaultBarrier barrier{systems};
    barrier.keep_errors(other);
    barrier.set_loop_limit(std::chrono::seconds{30});
    other.add("crash", [](Tick) { std::abort(); });
    EXPECT(other.run_logical() && other.errors().size() == 1 && barrier.loop_limit() == std::chrono::seconds{30});
}

} // namespace

void host(const char* module) {
    modules(module);
    scripts(module);
    faults();
}

} // namespace promised
