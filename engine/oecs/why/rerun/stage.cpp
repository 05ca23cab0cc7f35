#include <oecs/why/rerun/detail/stage.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/diff.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/host/scripts/script_options.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/systems/scheduler.hpp>

#include <cstring>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

constexpr std::chrono::minutes longest_tick{2};

GameInfo find_code(const RerunRequest& request) {
    std::error_code unknown;
    if (const std::optional<GameInfo> linked = find_game(request.game);
        linked && std::filesystem::equivalent(binary_at(linked->module().detail()), request.module, unknown)) {
        return *linked;
    }
    if (!request.module.empty()) {
        return choose_game(request.module, request.game).info;
    }
    if (const std::optional<FoundGame> found = find_available_game(request.game)) {
        return found->info;
    }
    throw Error{request.game.empty() ? "the history names no game, and no module was given"
                                     : quote(request.game) + " is not installed, and no module was given"};
}

std::unique_ptr<GameInstance> start_code(const RerunRequest& request) {
    try {
        std::unique_ptr<GameInstance> game = start_game(find_code(request));
        std::vector<CodeChange> scripts;
        for (const std::string& script : request.scripts) {
            scripts.push_back({.to = Library::load(script)});
        }
        if (!scripts.empty()) {
            reload(game->systems(), scripts);
        }
        // A forked child has no thread but the one that forked it.
        for (SystemHost* group : state_of(game->world()).groups) {
            static_cast<Scheduler*>(group)->workers.reset();
        }
        return game;
    } catch (const Error& error) {
        throw Obstructed{TraceObstacle::CodeMissing, fmt::format("The game's code is missing: {}.", error.what())};
    }
}

template <std::size_t size> void copy_text(char (&to)[size], const std::string& text) {
    to[text.copy(to, size - 1)] = '\0';
}

std::string difference_text(const Difference& difference) {
    return fmt::format("{}{} was {} and is now {}", difference.entity ? owner_text(difference.entity) + ' ' : "",
                       difference.subject, difference.a.value_or("absent"), difference.b.value_or("absent"));
}

} // namespace

struct Stage::Verdict {
    TraceObstacle obstacle = TraceObstacle::None;
    CodeRun run{};
    std::uint32_t interruptions = 0;
    Moment step = 0;
    char note[2048] = {};
    char label[256] = {};
};

Stage::Stage(const RerunRequest& request, const std::filesystem::path& recording)
    : recording_(open_recording(recording).history), step_(recording_.outline(recording_.last() - 1)),
      game_(start_code(request)) {
    recording_.visit_outlines(recording_.first(), recording_.last(), [&](Moment, const Step& step) {
        steps_of_its_writer_ += step.writer == step_.writer ? 1 : 0;
        if (step.error) {
            failed_.insert(writer_text(step));
        }
        return true;
    });
    gate_.count_steps = [this] { return recorder_->history().last(); };
    try {
        load();
    } catch (const Error& error) {
        throw Obstructed{
            TraceObstacle::CodeChanged,
            fmt::format("The game's code has changed, and cannot load the recorded world: {}.", error.what())};
    }
}

void Stage::load() {
    recorder_.reset();
    InputPlayer::restore(recording_, recording_.first(), world(),
                         [&](const std::string& bytes) { load_from_bytes(*game_, bytes); });
    recorder_.emplace(world());
    recorder_->end_thread();
    recorder_->on_finding([](const Finding&) {});
    recorder_->on_step([this](Moment number) { on_step_ ? on_step_(number) : void(); });
}

void Stage::feed_inputs() {
    InputPlayer player{recording_, recording_.first(), world(), *recorder_};
    player.load = [&](const std::string& bytes) { load_from_bytes(*game_, bytes); };
    state_of(world()).step_spy = &gate_;
    player.play_to(recording_.last());
}

std::string Stage::attempt(Verdict& verdict, Entity entity) {
    std::size_t to_come = steps_of_its_writer_;
    std::string difference = fmt::format("{} no longer runs there, or writes nothing", writer_text(step_));
    on_step_ = [&](Moment number) {
        if (to_come == 0) {
            return;
        }
        const Step step = recorder_->history().outline(number);
        // A command that throws has been refused by the game's rules, which is a difference like any other.
        const bool has_failed =
            step.error && (step.kind != StepKind::Command || !barrier_->take_command_stack().empty());
        if (has_failed && !failed_.contains(writer_text(step))) {
            verdict.obstacle = TraceObstacle::Crashes;
            copy_text(verdict.note, fmt::format("The game's code crashes when tick {} is run again: {} failed: {}.",
                                                step_.tick, writer_text(step), *step.error));
            end_child(0);
        }
        if (step.writer != step_.writer || --to_come > 0) {
            return;
        }
        const HistoryCursor then{recording_, recording_.last()};
        const DiffOptions first_only{.across_versions = true, .max_differences = 1};
        std::vector<Difference> found = diff(then.world(), world(), first_only);
        // In the middle of a system, a world is ahead of its history in what that system has seen.
        if (!found.empty()) {
            found = diff(then.world(), HistoryCursor{recorder_->history(), number + 1}.world(), first_only);
        }
        difference = found.empty() ? "" : difference_text(found.front());
        if (found.empty() && !gate_.open().empty()) {
            verdict.run = gate_.open().back().run;
            verdict.interruptions = gate_.open().back().interruptions;
            verdict.step = number;
            copy_text(verdict.label, world().is_alive(entity) ? Labeller{world()}.label(entity) : "");
        }
    };
    gate_.on_boundary = [&](bool ends) {
        if (difference.empty() && verdict.obstacle == TraceObstacle::None) {
            verdict.interruptions = ends ? Gate::at_its_end : verdict.interruptions;
            end_child(0);
        }
    };
    feed_inputs();
    on_step_ = {};
    gate_.on_boundary = {};
    return difference;
}

void Stage::judge(Verdict& verdict, Entity entity) {
    barrier_.emplace(game_->systems());
    try {
        const std::string first = attempt(verdict, entity);
        // New code gives the same difference every time, and code that uses a clock or a global variable does not.
        verdict.obstacle = TraceObstacle::DoesNotRepeat;
        load();
        const bool repeats = attempt(verdict, entity) == first;
        verdict.obstacle = repeats ? TraceObstacle::CodeChanged : verdict.obstacle;
        copy_text(verdict.note,
                  repeats ? fmt::format("The game's code has changed since the recording, or it uses something that is "
                                        "not recorded: in tick {}, {}.",
                                        step_.tick, first)
                          : fmt::format("The game does not repeat: tick {} comes out differently each time it is run; "
                                        "{}. Does it use a clock, or a variable outside the world?",
                                        step_.tick, first));
    } catch (...) {
        verdict.obstacle = TraceObstacle::Crashes;
        copy_text(verdict.note,
                  fmt::format("Tick {} fails when it is run again: {}.", step_.tick, exception_message()));
    }
    end_child(0);
}

std::string Stage::check(Entity entity) {
    auto& verdict = make_shared_with_children<Verdict>();
    const int child = fork_child(longest_tick);
    if (child == 0) {
        judge(verdict, entity);
    }
    if (const ChildEnd ended = wait_for_child(child); !ended.result) {
        throw Obstructed{TraceObstacle::Crashes,
                         fmt::format("The game's code crashes when tick {} is run again: {}.", step_.tick,
                                     ended.signal != 0 ? strsignal(ended.signal) : "it ends the program")};
    }
    if (const auto left_out = recording_.left_out_at(recording_.last());
        verdict.obstacle == TraceObstacle::CodeChanged && !left_out.empty()) {
        throw Obstructed{TraceObstacle::DoesNotRepeat,
                         fmt::format("Tick {} does not repeat, because the changes to {} were left out of the history.",
                                     step_.tick, left_out.front())};
    }
    if (verdict.obstacle != TraceObstacle::None) {
        throw Obstructed{verdict.obstacle, verdict.note};
    }
    gate_.end = verdict.run;
    gate_.interruptions = verdict.interruptions;
    last_step_ = verdict.step;
    return verdict.label;
}

void Stage::play() {
    // Only a failure that was recorded can happen now. The barrier has a thread, which is best done without.
    if (!failed_.empty()) {
        barrier_.emplace(game_->systems());
    }
    feed_inputs();
    throw Obstructed{TraceObstacle::DoesNotRepeat,
                     fmt::format("The game does not repeat: {} ran in one run of tick {}, and not in the next.",
                                 writer_text(step_), step_.tick)};
}

} // namespace oecs::detail
