#include "source.hpp"

#include <oecs/core/foreign.hpp>
#include <oecs/debug/guarded_code.hpp>
#include <oecs/history/foreign_history.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/value_text.hpp>

#include <iostream>

#include <unistd.h>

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
    if (session->is_recording()) {
        session->use_store({.max_disk_bytes = StoreOptions::unlimited});
        session->set_history_limit(std::size_t{256} << 20U);
    }
    for (const Problem& warning : session->problems()) {
        // A recording also brings the failures that it holds, which are not this run's.
        if (warning.kind == ProblemKind::Load) {
            warn(warning.source, {warning.message});
        }
    }
    session->problems().clear();
    detail::number_entities_as(session->world());
    return session;
}

void check_output(const std::string& option, const std::optional<std::string>& file, detail::FileKind kind) {
    if (file) {
        detail::with_context([&] { return option + ' ' + *file; }, [&] { detail::check_output(*file, kind); });
    }
}

Parameter game_parameter() {
    return {"--game", "GAME", "The game that runs light parts again: a name, or a module's path"};
}

OpenedRecording read_recording(const std::string& file, const std::string& game) {
    // Each step is read about once, so a larger cache would only cost memory.
    constexpr std::size_t max_bytes = std::size_t{64} << 20U;
    const auto find_code = [&](const std::string& named) -> MakeGame {
        const std::optional<FoundGame> found =
            game.empty() ? find_available_game(named) : std::optional{detail::choose_game(game, named)};
        return found ? guarded_code_of(found->info) : nullptr;
    };
    OpenedRecording opened = open_recording(
        file, {.max_bytes = max_bytes, .progress = progress_of("reading " + file), .find_code = find_code});
    warn(file, opened.warnings);
    detail::set_foreign_numbers(detail::is_foreign(opened.history));
    return opened;
}

bool warn_of_damage(const History& history) {
    for (const std::string& damage : history.damage()) {
        std::cerr << "oecs: warning: " << damage << '\n';
    }
    return !history.damage().empty();
}

void warn(const std::string& file, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        std::cerr << "oecs: " << file << ": warning: " << warning << '\n';
    }
}

Progress progress_of(const std::string& work) {
    using Clock = std::chrono::steady_clock;
    struct Meter {
        ~Meter() { wipe(); }
        void wipe() { std::cerr << (std::exchange(is_shown, false) ? "\r\033[K" : ""); }

        bool is_on_terminal = isatty(STDERR_FILENO) != 0;
        bool is_shown = false;
        Clock::time_point due = Clock::now() + std::chrono::seconds{is_on_terminal ? 1 : 3};
    };
    return [work, meter = std::make_shared<Meter>()](double done) {
        if (done >= 1) {
            meter->wipe();
        } else if (Clock::now() >= meter->due) {
            meter->due = Clock::now() + std::chrono::milliseconds{meter->is_on_terminal ? 200 : 3000};
            meter->is_shown = meter->is_on_terminal;
            // The cursor goes back to the start of the line, so that any other output takes the line's place.
            std::cerr << (meter->is_shown ? "\033[K" : "") + ("oecs: " + work) + ": " +
                             std::to_string(static_cast<int>(done * 100)) + (meter->is_shown ? "%\r" : "%\n");
        }
        return true;
    };
}

} // namespace oecs::cli
