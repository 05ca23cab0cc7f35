#pragma once

// Runs the gameplay checks of engine/lint through clang-tidy.

#include <oecs/host/scripts/script_status.hpp>

#include <string_view>

namespace oecs::detail {

/// How a source is compiled.
struct LintFlags {
    /// A folder with a compile_commands.json.
    std::filesystem::path build{};
    /// The compiler's flags, which are used if `build` is empty.
    std::vector<std::string> flags{};
};

struct LintResult {
    /// What the checks have found. Each message ends with its check, as `[oecs-ENG0001]`.
    std::vector<Diagnostic> findings;
    /// Why clang could not read all of the source.
    std::vector<Diagnostic> errors;
};

/// Returns what has to be installed before the checks can run, or nothing if they can.
[[nodiscard]] std::string why_lint_cannot_run();

/// The program and arguments that check an absolute path. `fix` must be asked for only where there are no errors, as it
/// would also apply clang's guesses at those.
[[nodiscard]] std::vector<std::string> lint_command(const std::filesystem::path& file, const LintFlags& how,
                                                    bool fix = false);

/// Reads what the command from `lint_command` has printed.
[[nodiscard]] LintResult read_lint_output(std::string_view output, bool succeeded, const std::filesystem::path& file);

} // namespace oecs::detail
