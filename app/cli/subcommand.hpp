#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace oecs::cli {

enum class Status {
    Success = 0,
    /// A difference, a failed command, system or `expect`, or a breakpoint hit.
    Finding = 1,
    /// Bad usage or bad input. Throwing gives this too.
    BadInput = 2,
};

struct Parameter {
    /// `--seed` or `-e` for an option; `SOURCE` for a positional argument, which is required unless `optional`.
    std::string name;
    /// What help calls an option's value. An option without one is a flag.
    std::string value{};
    std::string help{};
    bool repeats = false;
    bool optional = false;
};

struct Argument {
    std::string name;
    std::string value;
};

/// The arguments of a subcommand, in the order in which they were given.
struct Arguments : std::vector<Argument> {
    [[nodiscard]] std::optional<std::string> find(std::string_view name) const {
        for (const Argument& argument : *this) {
            if (argument.name == name) {
                return argument.value;
            }
        }
        return std::nullopt;
    }
    [[nodiscard]] std::string value(std::string_view name) const { return find(name).value_or(""); }
    [[nodiscard]] bool has(std::string_view name) const { return find(name).has_value(); }
};

/// A subcommand is declared as data, so that only main.cpp compiles the argument parser.
struct Subcommand {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    /// The examples with which the subcommand's help ends.
    std::string examples;
    std::function<Status(const Arguments&)> run;
};

Subcommand games_subcommand();
Subcommand new_subcommand();
Subcommand run_subcommand();
Subcommand dump_subcommand();
Subcommand explain_subcommand();
Subcommand diff_subcommand();
Subcommand history_subcommand();
Subcommand replay_subcommand();
Subcommand info_subcommand();
Subcommand profile_subcommand();
Subcommand why_subcommand();
Subcommand debug_subcommand();
Subcommand import_subcommand();
Subcommand lint_subcommand();

} // namespace oecs::cli
