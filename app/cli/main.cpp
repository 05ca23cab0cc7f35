#include "subcommand.hpp"

#include <oecs/schema/suggestion.hpp>
#include <oecs/why/why.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

constexpr const char* footer =
    R"(A SOURCE is a game's name, a game module (.so), a snapshot or a recording.
`oecs SUBCOMMAND --help` says more.
Exit status: 0 success; 1 a difference, a failed command, system or `expect`, or a breakpoint hit;
2 bad usage or bad input.

Examples:
  oecs games
  oecs new mygame
  oecs run tictactoe -e "PlaceMark row=1 column=1" -e tick --save game.oecs --record game.oecsrec
  oecs dump game.oecs --query "Cell.row == 1" --csv
  oecs explain game.oecs 2 "Cell, Cell.row > 0"
  oecs history game.oecsrec singleton Match.turn
  oecs replay game.oecsrec)";

void declare(CLI::App& program, const Subcommand& subcommand) {
    CLI::App* app = program.add_subcommand(subcommand.name, subcommand.summary);
    app->footer(subcommand.examples);
    for (const Parameter& parameter : subcommand.parameters) {
        const bool positional = !parameter.name.starts_with('-');
        if (!positional && parameter.value.empty()) {
            app->add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
            continue;
        }
        app->add_option(parameter.name)
            ->description(parameter.help)
            ->type_name(parameter.value)
            ->required(positional && !parameter.optional)
            ->allow_extra_args(positional && parameter.repeats)
            ->multi_option_policy(parameter.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
    }
}

Arguments arguments_of(const CLI::App& app) {
    Arguments arguments;
    std::map<const CLI::Option*, std::size_t> taken;
    for (const CLI::Option* option : app.parse_order()) {
        arguments.push_back({option->get_name(), option->results().at(taken[option]++)});
    }
    return arguments;
}

std::string usage_fault(const CLI::App& program, const CLI::ParseError& error,
                        const std::vector<Subcommand>& subcommands) {
    if (const auto chosen = program.get_subcommands(); !chosen.empty()) {
        return std::string{error.what()} + "; see oecs " + chosen.front()->get_name() + " --help";
    }
    const std::vector<std::string> rest = program.remaining();
    if (rest.empty()) {
        return "a subcommand is needed; see oecs --help";
    }
    std::vector<std::string_view> known;
    for (const Subcommand& subcommand : subcommands) {
        known.emplace_back(subcommand.name);
    }
    const std::string nearest = detail::did_you_mean(rest.front(), known);
    return "there is no subcommand \"" + rest.front() + '"' + (nearest.empty() ? "; see oecs --help" : nearest);
}

Status dispatch(int count, char** words) {
    const std::vector subcommands{games_subcommand(),   run_subcommand(),     dump_subcommand(),   explain_subcommand(),
                                  diff_subcommand(),    history_subcommand(), replay_subcommand(), info_subcommand(),
                                  profile_subcommand(), why_subcommand(),     debug_subcommand(),  import_subcommand(),
                                  new_subcommand(),     lint_subcommand()};
    CLI::App program{"Runs and inspects oecs worlds without a window.", "oecs"};
    program.set_version_flag("--version", "oecs " OECS_VERSION);
    program.footer(footer);
    program.require_subcommand(1);
    for (const Subcommand& subcommand : subcommands) {
        declare(program, subcommand);
    }
    try {
        program.parse(count, words);
    } catch (const CLI::Success& help) {
        program.exit(help);
        return Status::Success;
    } catch (const CLI::ParseError& error) {
        throw std::runtime_error{usage_fault(program, error, subcommands)};
    }
    const CLI::App& chosen = *program.get_subcommands().front();
    return std::ranges::find(subcommands, chosen.get_name(), &Subcommand::name)->run(arguments_of(chosen));
}

} // namespace

} // namespace oecs::cli

int main(int count, char** words) {
    using oecs::cli::Status;
    if (count == 3 && words[1] == oecs::detail::rerun_option) {
        oecs::detail::serve_rerun(words[2]);
    }
    try {
        const Status status = oecs::cli::dispatch(count, words);
        if (std::cout.flush()) {
            return static_cast<int>(status);
        }
        std::cerr << "oecs: cannot write to standard output\n";
    } catch (const std::bad_alloc&) {
        std::cerr << "oecs: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "oecs: " << error.what() << '\n';
    }
    return static_cast<int>(Status::BadInput);
}
