#include <oecs/host/scripts/gameplay_checks.hpp>

#include <oecs/host/installation.hpp>
#include <oecs/host/scripts/detail/compiler_text.hpp>

#include <algorithm>
#include <cstdlib>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;

fs::path plugin() {
    return installation().plugins / "liboecs_tidy.so";
}

// Only this version: an older one loads the plugin, finds nothing, and succeeds.
std::string tidy_name() {
    const char* const chosen = std::getenv("OECS_CLANG_TIDY");
    return chosen != nullptr && *chosen != '\0' ? chosen : "clang-tidy-16";
}

bool is_on_path(const std::string& program) {
    std::error_code ignored;
    const char* const path = std::getenv("PATH");
    for (std::string_view rest = path != nullptr ? path : "/usr/bin"; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        if (fs::is_regular_file(fs::path{folder} / program, ignored)) {
            return true;
        }
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
    }
    return program.find('/') != std::string::npos && fs::is_regular_file(program, ignored);
}

/// Whether clang only objects to an option that was meant for GCC.
bool is_about_an_option(const Diagnostic& error) {
    return error.message.starts_with("unknown argument") || error.message.starts_with("unsupported option");
}

} // namespace

std::string why_lint_cannot_run() {
    if (std::error_code ignored; !fs::exists(plugin(), ignored)) {
        return "this oecs was built without the gameplay checks; install clang-tidy-16, libclang-16-dev and "
               "llvm-16-dev, "
               "then configure and build it again";
    }
    return is_on_path(tidy_name())
               ? ""
               : "the gameplay checks need " + tidy_name() +
                     ", which was not found; install clang-tidy-16, or give its path in OECS_CLANG_TIDY";
}

std::vector<std::string> lint_command(const fs::path& file, const LintFlags& how, bool fix) {
    std::vector<std::string> command{
        tidy_name(), "--load=" + plugin().native(), "--config={Checks: '-*,oecs-*', HeaderFilterRegex: '.*'}",
        "--quiet",   "--use-color=false",           "--extra-arg=-Wno-everything",
        file};
    if (fix) {
        // A finding of error severity stops plain --fix.
        command.emplace_back("--fix-errors");
    }
    if (!how.build.empty()) {
        command.push_back("-p=" + how.build.native());
    } else {
        command.emplace_back("--");
        command.insert(command.end(), how.flags.begin(), how.flags.end());
    }
    return command;
}

LintResult read_lint_output(std::string_view output, bool succeeded, const fs::path& file) {
    std::string kept;
    for (std::string_view rest = output; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        const bool is_summary = line.ends_with(" generated.") || line.starts_with("Error while processing ") ||
                                line.starts_with("Found compiler error");
        if (!is_summary) {
            kept += (line.starts_with("error: ") ? file.native() + ": " : "") + std::string{line} + '\n';
        }
    }
    LintResult result;
    const std::vector<Diagnostic> all = parse_diagnostics(kept, file, {installation().headers});
    for (const Diagnostic& found : all) {
        if (found.message.find(" [oecs-ENG") != std::string::npos) {
            result.findings.push_back(found);
        } else if (!found.is_warning && !is_about_an_option(found)) {
            result.errors.push_back(found);
        }
    }
    // OECS_BEHAVIOUR refuses such a field itself, in words that say no more.
    if (std::ranges::any_of(result.findings,
                            [](const Diagnostic& found) { return found.message.ends_with("ENG0002]"); })) {
        std::erase_if(result.errors,
                      [](const Diagnostic& error) { return error.message.find("ENG0002: ") != std::string::npos; });
    }
    const bool crashed = output.find("PLEASE submit a bug report") != std::string_view::npos;
    const bool skipped = output.find("Compile command not found") != std::string_view::npos;
    if ((!succeeded && all.empty()) || crashed || skipped) {
        const std::string message = skipped ? "compile_commands.json has no command for it" : tidy_name() + " failed";
        result.errors.push_back({.file = file,
                                 .message = message,
                                 .details = file.native() + ": error: " + message + '\n' + std::string{output}});
    }
    std::ranges::stable_sort(result.findings, {},
                             [](const Diagnostic& found) { return std::tie(found.file, found.line); });
    return result;
}

} // namespace oecs::detail
