#include "source.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/history/foreign_history.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>

namespace oecs::cli {

namespace {

std::vector<std::string> type_names(const Arguments& arguments, const std::string& option) {
    std::vector<std::string> names;
    for (auto [name, value] : arguments) {
        if (name != option) {
            continue;
        }
        const std::size_t before = names.size();
        std::ranges::replace(value, ',', ' ');
        std::istringstream words{value};
        for (std::string word; words >> word;) {
            names.push_back(word);
        }
        if (names.size() == before) {
            throw Error{option + " needs the name of a type"};
        }
    }
    return names;
}

GameInfo game_for(const Arguments& arguments, const History& recording) {
    if (detail::is_foreign(recording)) {
        throw Error{"replay " + arguments.value("RECORDING") +
                    ": its game is written on another ECS, so it holds no inputs to replay; record the game again, and "
                    "compare the two runs with oecs diff"};
    }
    if (const auto named = arguments.find("--game")) {
        return detail::choose_game(*named, recording.game()).info;
    }
    if (const auto game = find_available_game(recording.game())) {
        return game->info;
    }
    throw Error{"replay " + arguments.value("RECORDING") + ": " +
                (recording.game().empty() ? "it names no game"
                                          : "its game, " + quote(recording.game()) + ", is not in this program") +
                "; choose one with --game"};
}

template <class Visit> void visit_failures(const History& recording, bool matters, Visit visit) {
    recording.visit_outlines(recording.first(), matters ? recording.last() : 0, [&](Moment, const Step& step) {
        step.error ? visit(step) : void();
        return true;
    });
}

/// Makes a game survive its failures, and prints them as `oecs run` does.
class FailureReport {
public:
    FailureReport(GameInstance& game, std::string file)
        : systems_(game.systems()), file_(std::move(file)), barrier_(systems_),
          commands_(game.world().observe_commands().as_tool().subscribe(
              [this](const CommandReport& report) { note(report); })) {}

    /// Prints the failures of systems and subscribers. Returns whether one is new, whichever types are compared.
    bool print_the_rest(const History& recording) {
        std::set<std::pair<std::uint64_t, std::string>> recorded;
        visit_failures(recording, !systems_.errors().empty(),
                       [&](const Step& step) { recorded.emplace(step.tick, step.writer.name()); });
        bool has_new = false;
        for (const SystemError& error : systems_.errors()) {
            print({ProblemKind::System, error.tick, error.system, error.message, error.stack});
            has_new = has_new || !recorded.contains({error.tick, error.system});
        }
        // The recorded game let these errors through, and so has its replay.
        for (const SystemInfo& system : systems_.systems()) {
            if (const auto& error = system.last_error;
                error && std::ranges::count(systems_.errors(), system.name, &SystemError::system) == 0) {
                print("tick " + std::to_string(error->tick) + ": system " + quote(error->system) +
                          " failed: " + error->message,
                      error->stack);
            }
        }
        for (const SubscriberError& error : systems_.world().subscriber_errors()) {
            print({ProblemKind::Subscriber, error.tick, error.subscriber, error.message, error.stack});
            has_new = has_new || !error.stack.empty();
        }
        return has_new;
    }

    /// Whether a command has crashed in a way that no step of the recording has. That is no difference between the
    /// runs if the recording breaks off just before it, as it does when the same crash ended the game.
    [[nodiscard]] bool has_new_crash(const History& recording) const {
        std::set<std::string> unknown = crashes_;
        visit_failures(recording, !unknown.empty(), [&](const Step& step) { unknown.erase(*step.error); });
        return !unknown.empty();
    }

private:
    // A command that only throws has been refused by the game's rules, and has no stack.
    void note(const CommandReport& report) {
        if (std::string stack = barrier_.take_command_stack(); !stack.empty()) {
            crashes_.insert(report.message);
            print({ProblemKind::Command, systems_.world().tick(), std::string{report.command.value.type().short_name()},
                   report.message, std::move(stack)});
        }
    }

    void print(const Problem& problem) { print(to_string(problem), problem.stack); }

    void print(const std::string& line, std::string stack) {
        barrier_.complete(stack);
        std::cerr << "oecs: " << file_ << ": " << line << '\n' << stack << (stack.empty() ? "" : "\n");
    }

    SystemGroup& systems_;
    std::string file_;
    std::set<std::string> crashes_;
    FaultBarrier barrier_;
    Subscription commands_;
};

Status replay_file(const Arguments& arguments) {
    const std::string file = arguments.value("RECORDING");
    const bool update = arguments.has("--update");
    const ReplayOptions options{type_names(arguments, "--only"), type_names(arguments, "--ignore"), update,
                                progress_of("replaying " + file)};
    const detail::FileVersion version{file};
    const OpenedRecording opened = read_recording(file, arguments.value("--game"));
    const History& recording = opened.history;
    if (update && !opened.branches.empty()) {
        throw Error{"--update " + file + ": its branches would be lost; make a copy without them with `oecs run " +
                    file + " --record COPY`, and update that"};
    }
    if (update) {
        check_output("--update", file, detail::FileKind::Recording);
    }
    const auto game = detail::start_game(game_for(arguments, recording));
    FailureReport failures{*game, file};
    const ReplayResult result = replay(recording, *game, options);
    const bool has_failed = failures.print_the_rest(recording);
    warn(file, result.warnings);
    if (update) {
        if (version.is_replaced_by(file) && !version.is_current()) {
            throw Error{"--update " + file + ": another program has written to it since it was read"};
        }
        save_recording(result.history, file);
    }
    const bool passes = !result.divergence && !has_failed && !failures.has_new_crash(recording);
    if (result.divergence) {
        std::cout << to_string(*result.divergence) << '\n';
    } else if (has_failed) {
        std::cout << "today's code fails in a system or subscriber, and the recording has no such failure\n";
    } else if (!passes) {
        std::cout << "today's code crashes in a command, and the recording has no such failure\n";
    } else {
        std::cout << "no difference up to tick " << std::to_string(recording.tick_at(recording.last())) << '\n';
    }
    if (update) {
        std::cout << file << " now holds today's run" << (recording.light_parts().empty() ? "\n" : ", in full\n");
    }
    return passes || update ? Status::Success : Status::Finding;
}

} // namespace

Subcommand replay_subcommand() {
    return {"replay",
            "Run a recording's inputs through today's code, and report the first difference",
            {{"RECORDING", "", "A recording"},
             {"--game", "GAME", "The game to run: a name, or a module's path"},
             {"--only", "TYPES", "Compare only these components, separated by commas", true},
             {"--ignore", "TYPES", "Do not compare these components", true},
             {"--update", "", "Replace the recording with today's run"}},
            R"(Exit status: 0 if nothing differs or the recording was updated; 1 at a difference, or if something
could not be compared.

Examples:
  oecs run blackjack -e "set singleton Autoplay.enabled=true" -e "tick 50" --record table.oecsrec
  oecs replay table.oecsrec
  oecs replay table.oecsrec --only Chips,Card
  oecs replay table.oecsrec --update)",
            replay_file};
}

} // namespace oecs::cli
