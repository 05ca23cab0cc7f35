#pragma once

// Runs the gameplay checks of engine/lint through clang-tidy.

#include <oecs/host/script_status.hpp>

#include <string_view>

namespace oecs::detail {

/// How a source is compiled.
struct LintFlags {
    /// A folder with a compile_commands.json.
    std::filesystem::path build{};
    /// Used if there is none.
    std::vector<std::string> flags{};
};

struct LintResult {
    /// Each message ends with its check, as `[oecs-ENG0001]`.
    std::vector<Diagnostic> findings;
    /// Why clang could not read all of the source.
    std::vector<Diagnostic> errors;
};

/// What to install; empty if the checks can run.
[[nodiscard]] std::string why_lint_cannot_run();

/// The program and arguments that check an absolute path. `fix` must be asked for only where there are no errors, as it
/// would also apply clang's guesses at those.
[[nodiscard]] std::vector<std::string> lint_command(const std::filesystem::path& file, const LintFlags& how,
                                                    bool fix = false);

/// Reads what that command printed.
[[nodiscard]] LintResult read_lint_output(std::string_view output, bool succeeded, const std::filesystem::path& file);

} // namespace oecs::detail
