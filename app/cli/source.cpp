#include "source.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/value_text.hpp>

#include <iostream>

namespace oecs::cli {

std::vector<Parameter> source_parameters(const std::vector<Parameter>& others) {
    std::vector<Parameter> all{{"SOURCE", "", "A game's name, a game module (.so), a snapshot or a recording"},
                               {"--game", "GAME", "The game to resume a file with: a name, or a module's path"},
                               {"--seed", "N", "The seed of a new world; 1 if not given"}};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

std::unique_ptr<Session> open_source(const Arguments& arguments, bool record) {
    SessionSource source{.name = arguments.value("SOURCE"), .game = arguments.value("--game"), .record = record};
    if (const auto seed = arguments.find("--seed")) {
        parse_argument("--seed", [&] { parse_value(ValueRef::of(source.seed.emplace()), *seed); });
    }
    auto session = Session::open(source, progress_of("reading " + source.name));
    for (const Problem& warning : session->problems()) {
        // A recording also brings the failures that it holds, which are not this run's.
        if (warning.kind == ProblemKind::Load) {
            warn(warning.source, {warning.message});
        }
    }
    session->problems().clear();
    return session;
}

void check_output(const std::string& option, const std::optional<std::string>& file, detail::FileKind kind) {
    if (file) {
        detail::with_context([&] { return option + ' ' + *file; }, [&] { detail::check_output(*file, kind); });
    }
}

History read_recording(const std::string& file) {
    OpenedRecording opened =
        open_recording(file, {.max_bytes = ~std::size_t{0}, .progress = progress_of("reading " + file)});
    warn(file, opened.warnings);
    return std::move(opened.history);
}

void warn(const std::string& file, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        std::cerr << "oecs: " << file << ": warning: " << warning << '\n';
    }
}

Progress progress_of(const std::string& work) {
    static constexpr std::chrono::seconds interval{3};
    using Clock = std::chrono::steady_clock;
    const auto due = std::make_shared<Clock::time_point>(Clock::now() + interval);
    return [work, due](double done) {
        if (Clock::now() >= *due && done < 1) {
            *due = Clock::now() + interval;
            std::cerr << "oecs: " << work << ": " << static_cast<int>(done * 100) << "%\n";
        }
        return true;
    };
}

} // namespace oecs::cli
