#include "load_scripts.hpp"
#include "source.hpp"
#include "stop_request.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/console_file.hpp>
#include <oecs/debug/world_json.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/remote/attachment.hpp>

#include <algorithm>
#include <iostream>

#include <fmt/core.h>
#include <unistd.h>

namespace oecs::cli {

namespace {

/// How long ticks run before the program looks whether it has been asked to stop.
constexpr std::chrono::milliseconds slice{50};

/// The lines of a file, or one line of `-e`.
struct Script {
    /// Empty, or a file's name and a comma.
    std::string place;
    std::size_t first_number;
    std::vector<std::string> lines;

    [[nodiscard]] std::string place_of(std::size_t index) const {
        return place + "line " + std::to_string(first_number + index);
    }
};

template <class Action> auto at_place(const std::string& place, Action action) {
    try {
        return action();
    } catch (const TextError& error) {
        throw Error{fmt::format("{}, column {}: {}", place, error.column(), error.cause())};
    }
}

void check_outputs(const Arguments& arguments) {
    check_output("--save", arguments.find("--save"), detail::FileKind::Snapshot);
    check_output("--record", arguments.find("--record"), detail::FileKind::Recording);
    const std::pair<std::string, std::string> outputs[] = {{"--save", arguments.value("--save")},
                                                           {"--record", arguments.value("--record")},
                                                           {"--dump", arguments.has("--dump") ? "/dev/stdout" : ""}};
    for (const auto* one = std::begin(outputs); one != std::end(outputs); ++one) {
        for (const auto* other = one + 1; other != std::end(outputs); ++other) {
            if (detail::is_same_file(one->second, other->second)) {
                throw Error{one->first + " and " + other->first + " would both write to " + one->second};
            }
        }
    }
}

std::vector<Script> read_scripts(const Arguments& arguments) {
    std::vector<Script> scripts;
    std::size_t typed = 0;
    for (const auto& [name, value] : arguments) {
        if (name == "-e") {
            scripts.push_back({"", ++typed, {value}});
        } else if (name == "-f" && value == "-") {
            scripts.push_back({"standard input, ", 1, detail::read_console_file(std::cin, "standard input")});
        } else if (name == "-f") {
            scripts.push_back({value + ", ", 1, detail::read_console_file(value)});
        }
    }
    return scripts;
}

// Recording costs time and memory, so a run does without unless it may go back. `break` starts it by itself.
bool may_go_back(const std::vector<Script>& scripts) {
    return std::ranges::any_of(scripts, [](const Script& script) {
        return std::ranges::any_of(script.lines,
                                   [](const std::string& line) { return detail::Scanner{line}.word() == "goto"; });
    });
}

void check_lines(Session& session, const std::vector<Script>& scripts, const Arguments& arguments) {
    Console console{session};
    for (const Script& script : scripts) {
        for (std::size_t i = 0; i < script.lines.size(); ++i) {
            at_place(script.place_of(i), [&] { console.check(script.lines[i]); });
        }
    }
    for (const char* option : {"--save", "--record"}) {
        for (const std::filesystem::path& level : console.checked_outputs()) {
            if (arguments.has(option) && detail::is_same_file(level, arguments.value(option))) {
                throw Error{"save_level and " + std::string{option} + " would both write to " +
                            arguments.value(option)};
            }
        }
    }
}

bool runs_systems_or_commands(const std::string& line) {
    const std::string_view verb = detail::Scanner{line}.word();
    return verb == "tick" || verb == "step" || verb == "drain";
}

class Runner {
public:
    Runner(Session& session, std::ostream& out) : session_(session), console_(session), out_(out) {}

    void run(const std::string& line, const std::string& place) {
        try {
            run_whole(line, place);
        } catch (const Error&) {
            const Attachment* game = session_.attachment();
            if (game == nullptr || game->state() != Attachment::State::Ended) {
                throw;
            }
            report_problems(place);
            report(place, game->why_ended());
            has_lost_game_ = true;
        }
    }

    /// Lets an attached game run by itself, until a breakpoint stops it or it ends.
    void wait(Attachment& game) {
        const std::string place = game.game().id;
        game.set_paused(false);
        while (game.state() != Attachment::State::Ended && !has_stopped()) {
            game.wait(slice);
            report_problems(place);
        }
        if (const Hit* hit = session_.stopping_hit()) {
            report(place, "stopped at a breakpoint: " + hit->message + (hit->stack.empty() ? "" : '\n' + hit->stack));
        } else if (game.has_failed()) {
            report(place, game.why_ended());
        }
    }

    /// Whether a breakpoint, a signal or the end of an attached game has ended the run.
    [[nodiscard]] bool has_stopped() const {
        return has_lost_game_ || session_.stopping_hit() != nullptr || StopRequest::signal() != 0;
    }
    [[nodiscard]] Status status() const { return status_; }

private:
    void run_whole(const std::string& line, const std::string& place) {
        const ConsoleResult result = at_place(place, [&] { return console_.run(line, slice); });
        // A script that reads standard error expects only the game's failures there.
        const Progress progress = isatty(STDERR_FILENO) != 0 ? progress_of(place) : [](double) { return true; };
        const auto ticks = static_cast<double>(console_.ticks_left());
        for (report_problems(place); console_.ticks_left() > 0 && !has_stopped(); report_problems(place)) {
            progress(1 - static_cast<double>(console_.ticks_left()) / ticks);
            console_.resume(slice);
        }
        progress(1);
        if (!result.output.empty()) {
            out_ << result.output << '\n';
        }
        if (!result.failure.empty()) {
            report(place, result.failure);
        }
        if (const Hit* hit = session_.stopping_hit()) {
            report(place, "stopped at a breakpoint: " + hit->message + (hit->stack.empty() ? "" : '\n' + hit->stack));
        }
    }

    void report(const std::string& place, const std::string& failure) {
        std::cerr << "oecs: " + place + ": " + failure + '\n';
        status_ = Status::Finding;
    }

    void report_problems(const std::string& place) {
        Log<Problem>& problems = session_.problems();
        if (problems.dropped() > 0) {
            report(place, std::to_string(problems.dropped()) + " earlier failures are left out");
        }
        for (const Problem& problem : problems) {
            if (!problem.is_news) {
                continue;
            }
            // These show only while a run is recorded, which must not change its status.
            if (problem.kind == ProblemKind::NotANumber || problem.kind == ProblemKind::ForgottenMark ||
                problem.kind == ProblemKind::Load || problem.is_warning) {
                warn(place, {problem.kind == ProblemKind::Load ? problem.message : to_string(problem)});
            } else {
                report(place, to_string(problem) + (problem.stack.empty() ? "" : '\n' + problem.stack));
            }
        }
        problems.clear();
    }

    Session& session_;
    Console console_;
    std::ostream& out_;
    Status status_ = Status::Success;
    bool has_lost_game_ = false;
};

/// Runs the lines, and writes the files whether or not a signal cuts that short.
Status run_and_save(Session& session, const std::vector<Script>& scripts, const Arguments& arguments) {
    // The file is begun as late as can be, so that an edit or a `goto` which is refused leaves the old one whole.
    std::optional<std::string> recording = arguments.find("--record");
    const auto begin_recording = [&] {
        if (const auto file = std::exchange(recording, std::nullopt)) {
            session.record_to(*file, arguments.has("--light"));
        }
    };
    if (recording) {
        session.use_store({.max_disk_bytes = StoreOptions::unlimited});
        if (!session.timeline().branches().empty() && detail::is_same_file(*recording, arguments.value("SOURCE"))) {
            throw Error{"--record " + *recording + ": its branches would be lost; choose another name"};
        }
    }
    // A dump is all that standard output holds, so that it can be parsed.
    Runner runner{session, arguments.has("--dump") ? std::cerr : std::cout};
    for (const Script& script : scripts) {
        for (std::size_t i = 0; i < script.lines.size() && !runner.has_stopped(); ++i) {
            if (runs_systems_or_commands(script.lines[i])) {
                begin_recording();
            }
            runner.run(script.lines[i], script.place_of(i));
        }
    }
    begin_recording();
    if (arguments.has("--wait") && !runner.has_stopped()) {
        runner.wait(*session.attachment());
    }
    if (const auto file = arguments.find("--save")) {
        session.save(*file);
    }
    std::cout.flush();
    return runner.status();
}

[[noreturn]] void end_interrupted(std::unique_ptr<Session> session, const Arguments& arguments) {
    const std::string saved = arguments.has("--save") ? ", and saved to " + arguments.value("--save") : "";
    // A reader such as `head` closes its pipe on purpose.
    if (StopRequest::signal() != SIGPIPE || !saved.empty()) {
        std::cerr << fmt::format("oecs: interrupted after tick {}{}\n", session->world().tick(), saved);
    }
    session.reset();
    StopRequest::obey();
}

Status run(const Arguments& arguments) {
    const bool attaches = arguments.has("--attach");
    if (!attaches && (!arguments.has("SOURCE") || arguments.has("--wait"))) {
        throw Error{arguments.has("--wait") ? "--wait needs --attach" : "SOURCE is required, or else --attach"};
    }
    if (arguments.has("--light") && !arguments.has("--record")) {
        throw Error{"--light needs --record"};
    }
    check_outputs(arguments);
    const std::vector<Script> scripts = read_scripts(arguments);
    auto session = attaches ? open_attached(arguments) : open_source(arguments, may_go_back(scripts));
    if (const auto folder = arguments.find("--scripts")) {
        load_scripts(*session, *folder);
    }
    if (const auto file = arguments.find("--save")) {
        session->check_save(*file);
    }
    check_lines(*session, scripts, arguments);
    std::optional<StopRequest> stop{std::in_place};
    const Status status = run_and_save(*session, scripts, arguments);
    if (StopRequest::signal() != 0) {
        end_interrupted(std::move(session), arguments);
    }
    stop.reset();
    if (arguments.has("--dump")) {
        write_world_json(std::cout, session->world(), session->game_name(), TextQuery{session->world(), ""});
    }
    return status;
}

std::vector<Parameter> or_attached(std::vector<Parameter> parameters) {
    parameters.front().optional = true;
    parameters.push_back({"--attach", "NAME", "In place of SOURCE: a running game or its socket, paused meanwhile"});
    parameters.push_back({"--wait", "", "Then let the attached game run, until a breakpoint or its end"});
    return parameters;
}

} // namespace

Subcommand run_subcommand() {
    return {"run", "Run console lines in order, then save or print the world",
            or_attached(source_parameters(
                {{"-e", "LINE", "A console line; may be repeated", true},
                 {"-f", "FILE", "A file of console lines, or - for standard input; may be repeated", true},
                 {"--scripts", "DIR", "Compile the scripts in this folder first, and on each save"},
                 {"--save", "FILE", "Save a snapshot at the end"},
                 {"--record", "FILE", "Write every step to a recording as the run goes"},
                 {"--light", "", "Record only what it takes to run the ticks again, in a much smaller file"},
                 {"--dump", "", "Print the world as JSON at the end"}})),
            "Console lines:\n" + Console::help() + R"(

Examples:
  oecs run tictactoe -e "PlaceMark row=1 column=2" -e drain --dump
  oecs run blackjack --seed 7 -e "set singleton Autoplay.enabled=true" -e "tick 100" --save table.oecs
  oecs run --attach fountain -e "tick 10" --save fountain.oecs
  oecs run table.oecs -e "break Chips.amount < 0" -e "tick 100" --record table.oecsrec)",
            run};
}

} // namespace oecs::cli
