#include "asked_write.hpp"

#include <oecs/debug/profile.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

namespace oecs::cli {

namespace {

void print_profile(const Profile& profile) {
    const std::vector<RunTimes> rows = profile.rows();
    const std::array totals{profile.ticks(), profile.recorder()};
    std::size_t width = totals[0].name.size();
    for (const RunTimes& row : rows) {
        width = std::max(width, row.name.size());
    }
    const auto print = [&](const auto& name, const auto&... cells) {
        std::cout << fmt::format("{:<{}}", name, width)
                  << fmt::format("  {:<10} {:>9} {:>9} {:>9} {:>9} {:>9}\n", cells...);
    };
    const auto print_row = [&](const RunTimes& row) {
        print(row.name, row.kind, row.runs, duration_text(row.mean), duration_text(row.percentile_99),
              duration_text(row.worst), row.worst_tick);
    };
    print("name", "kind", "runs", "mean", "99th", "worst", "in tick");
    std::ranges::for_each(rows, print_row);
    std::cout << '\n';
    std::ranges::for_each(totals, print_row);
}

Status profile_recording(const Arguments& arguments) {
    if (arguments.has("--repeat")) {
        if (arguments.has("--trace")) {
            throw Error{"--trace is for the recorded times, and cannot be given with --repeat"};
        }
        return repeat_step(arguments);
    }
    for (const char* option : {"--tick", "--system", "--game", "--scripts"}) {
        if (arguments.has(option)) {
            throw Error{std::string{option} + " is for running one step again, so it needs --repeat"};
        }
    }
    const std::string file = arguments.value("RECORDING");
    const std::optional<std::string> trace = arguments.find("--trace");
    check_output("--trace", trace, detail::FileKind::Text);
    const History history = read_recording(file).history;
    const Profile profile = profile_of(history, progress_of("profiling " + file));
    if (profile.lacks_times()) {
        throw Error{file + ": it holds no times, as recordings made by oecs 1.0 do not; record the run again"};
    }
    if (trace) {
        write_trace(history, *trace, progress_of("writing " + *trace));
    }
    warn(file, history.damage());
    print_profile(profile);
    return Status::Success;
}

} // namespace

Subcommand profile_subcommand() {
    return {"profile",
            "Say how long each system, command and subscriber took, the one with the worst run first",
            {{"RECORDING", "", "A recording"},
             {"--trace", "FILE", "Also write every run as Chrome's trace JSON, which Perfetto opens"},
             {"--repeat", "K", "Instead, run one system's step K times from its recorded state, and time that"},
             {"--tick", "N", "The tick of the step to repeat"},
             {"--system", "NAME", "The system of the step to repeat"},
             {"--game", "GAME", "The game's code for --repeat: a name, or a module's path"},
             {"--scripts", "DIR", "The scripts that ran, if they differ from those that the game was built with"}},
            R"(Examples:
  oecs run outpost -e "tick 60 dt=0.016" --record run.oecsrec
  oecs profile run.oecsrec --trace run.json
  oecs profile run.oecsrec --tick 30 --system steer --repeat 5)",
            profile_recording};
}

} // namespace oecs::cli
