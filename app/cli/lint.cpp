#include "subcommand.hpp"

#include <oecs/host/installation.hpp>
#include <oecs/host/scripts/child_process.hpp>
#include <oecs/host/scripts/gameplay_checks.hpp>
#include <oecs/host/scripts/script_options.hpp>
#include <oecs/host/scripts/work_folder.hpp>

#include <algorithm>
#include <fstream>
#include <future>
#include <iostream>
#include <set>
#include <thread>
#include <utility>

namespace oecs::cli {

namespace {

namespace fs = std::filesystem;

bool has_commands(const fs::path& folder) {
    std::error_code ignored;
    return fs::is_regular_file(folder / "compile_commands.json", ignored);
}

detail::LintFlags flags_for(const fs::path& file, const std::optional<std::string>& build) {
    if (build) {
        return {.build = fs::absolute(*build)};
    }
    for (fs::path folder = file; folder != folder.root_path();) {
        folder = folder.parent_path();
        for (const fs::path& candidate : {folder, folder / "build"}) {
            if (has_commands(candidate)) {
                return {.build = candidate};
            }
        }
    }
    return {.flags = {"-xc++", "-std=c++20", "-isystem", installation().headers}};
}

/// Copies a build's commands so that clang reads each forced header itself, and not what GCC has precompiled beside it.
void copy_commands(const fs::path& build, const fs::path& to) {
    constexpr std::string_view forced = " -include ";
    std::ifstream in{build / "compile_commands.json"};
    std::ofstream out{to / "compile_commands.json"};
    for (std::string line; std::getline(in, line); out << line << '\n') {
        for (std::size_t at = line.size(); at > 0 && (at = line.rfind(forced, at - 1)) != std::string::npos;) {
            if (!std::string_view{line}.substr(0, at).ends_with("-Xclang")) {
                line.replace(at, forced.size(), " -Xclang -include -Xclang ");
            }
        }
    }
    if (!in.eof() || !out.flush()) {
        throw std::runtime_error{"lint: cannot copy the compile_commands.json of " + build.native() + " to " +
                                 to.native()};
    }
}

detail::LintResult check(const fs::path& file, detail::LintFlags how, bool fix) {
    const detail::WorkFolder scratch;
    if (!how.build.empty()) {
        copy_commands(std::exchange(how.build, scratch.path()), scratch.path());
    }
    const auto run = [&](bool fixing) {
        detail::ChildProcess tidy{detail::lint_command(file, how, fixing)};
        const bool succeeded = tidy.wait();
        return detail::read_lint_output(tidy.output(), succeeded, file);
    };
    detail::LintResult result = run(false);
    const auto has_fix = [](const Diagnostic& found) {
        return found.details.find(" oecs::TempList") != std::string::npos;
    };
    if (!fix || !result.errors.empty() || std::ranges::none_of(result.findings, has_fix)) {
        return result;
    }
    run(true);
    const std::size_t before = result.findings.size();
    result = run(false);
    std::cerr << file.native() << ": fixed " << before - std::min(before, result.findings.size()) << " of " << before
              << '\n';
    return result;
}

Status lint(const Arguments& arguments) {
    const std::optional<std::string> build = arguments.find("-p");
    if (build && !has_commands(*build)) {
        throw std::runtime_error{"lint: there is no compile_commands.json in " + *build +
                                 "; configure that build with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"};
    }
    std::vector<fs::path> files;
    for (const auto& [name, value] : arguments) {
        if (std::error_code ignored; name == "FILE" && !fs::is_regular_file(value, ignored)) {
            throw std::runtime_error{"lint: " + value + " is not a file"};
        }
        if (name == "FILE") {
            files.push_back(fs::canonical(value));
        }
    }
    if (const std::string lack = detail::why_lint_cannot_run(); !lack.empty()) {
        throw std::runtime_error{"lint: " + lack};
    }
    Status status = Status::Success;
    std::set<std::string> shown; // several sources may share a header
    const bool fix = arguments.has("--fix");
    // Two fixes at once could meet in a header.
    const std::size_t ahead = fix ? 0 : std::max(std::thread::hardware_concurrency(), 1U) - 1;
    std::vector<std::future<detail::LintResult>> results;
    for (std::size_t i = 0; i < files.size(); ++i) {
        while (results.size() < std::min(files.size(), i + ahead + 1)) {
            const fs::path& file = files[results.size()];
            results.push_back(std::async(std::launch::async, check, file, flags_for(file, build), fix));
        }
        const detail::LintResult result = results[i].get();
        for (const Diagnostic& finding : result.findings) {
            if (shown.insert(to_string(finding)).second) {
                std::cout << finding.details << std::endl;
            }
            status = std::max(status, finding.is_warning ? Status::Success : Status::Finding);
        }
        for (const Diagnostic& error : result.errors) {
            std::cerr << error.details << '\n';
            status = Status::BadInput;
        }
    }
    return status;
}

} // namespace

Subcommand lint_subcommand() {
    return {"lint",
            "Run the gameplay checks on C++ sources",
            {{"FILE", "", "One or more scripts, or other sources of a game", true},
             {"-p", "BUILD", "The folder of compile_commands.json; by default the nearest one, or the nearest build/"},
             {"--fix", "", "Turn a tick's std::vector into a TempList where that is safe"}},
            R"(ENG0001 heap allocation in a tick            ENG0004 a managed object changed in place (a warning)
ENG0002 a field that is not plain data       ENG0005 any managed component in a system (off)
ENG0003 a sleep or blocking wait in a system
A file .oecs-lint sets severities, with lines such as "ENG0005 = error". // NOLINT(ENG0001) excuses one line.
Exit status: 1 if a check reports an error; 2 if a file does not compile.

Examples:
  oecs lint scripts/*.cpp
  oecs lint game.cpp -p build --fix)",
            lint};
}

} // namespace oecs::cli
