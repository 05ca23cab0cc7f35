#include <oecs/debug/detail/local_target.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/debug/detail/logs.hpp>
#include <oecs/debug/guarded_code.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

LocalTarget::LocalTarget(OpenWorld opened, bool records)
    : open_(std::move(opened)), records_from_start_(records || open_.recording),
      runner_(open_.world(), {.hit = [this](Hit hit) { listener_->breakpoint_hit(std::move(hit)); },
                              .unfit =
                                  [this](std::uint64_t id, const std::string& reason) {
                                      std::erase_if(breakpoints_, [id](const Breakpoint& one) { return one.id == id; });
                                      listener_->breakpoint_unfit(id, reason);
                                  }}) {}

void LocalTarget::open(TargetListener& listener) {
    listener_ = &listener;
    for (const std::string& warning : open_.warnings) {
        listener.problem_found(Problem{ProblemKind::Load, log_tick(world()), open_.file, warning});
    }
    if (records_from_start_) {
        start_recording();
    }
}

void LocalTarget::start_recording() {
    if (timeline_) {
        timeline_->recorder().flush();
        return;
    }
    collect_problems();
    std::optional<History> earlier = std::exchange(open_.recording, std::nullopt);
    timeline_ =
        earlier ? std::make_unique<Timeline>(world(), std::move(*earlier)) : std::make_unique<Timeline>(world());
    timeline_->add_branches(std::move(open_.branches));
    give_code();
    timeline_->recorder().tell_every_step(!breakpoints_.empty());
    timeline_->on_step([this](Moment number) {
        if (!is_branching_) {
            failures_.note_step(timeline_->history().outline(number), number);
            listener_->step_recorded(number);
            runner_.check_step(timeline_->history(), number);
        }
    });
    timeline_->on_branch([this](Moment fork) {
        is_branching_ = false;
        listener_->history_branches(fork);
        runner_.watch({});
        runner_.forget_place();
        is_armed_ = false;
        arm();
    });
    const std::string earlier_failure = timeline_->recorder().failure();
    // The steps themselves hold the other kinds of finding.
    timeline_->recorder().on_failure([this](const Finding& finding) { listener_->problem_found(finding); });
    listener_->history_begins();
    if (!earlier_failure.empty()) {
        listener_->problem_found(Finding{.kind = Finding::Kind::Failure, .message = earlier_failure});
    }
}

void LocalTarget::give_code() {
    if (timeline_) {
        timeline_->set_code(game_code() != nullptr ? guarded_code_of(*game_code()) : nullptr);
    }
}

void LocalTarget::watch(const std::vector<Breakpoint>& breakpoints) {
    breakpoints_ = breakpoints;
    if (timeline_) {
        timeline_->recorder().tell_every_step(!breakpoints_.empty());
    }
    is_armed_ = false;
    arm();
}

void LocalTarget::arm() {
    if (!in_past() && !std::exchange(is_armed_, true)) {
        runner_.watch(std::vector{breakpoints_}); // a copy, because one that is unfit leaves the list
    }
}

void LocalTarget::run(Run run, std::optional<float> delta_time) {
    arm();
    if (run == Run::Drain) {
        world().execute_commands();
        world().post_changes();
    } else {
        runner_.run(*find_group(state_of(world()), systems().name()), history(),
                    delta_time ? Tick{TickType::Timed, *delta_time} : Tick{},
                    run == Run::Tick ? Runner::Reach::Tick : Runner::Reach::ChosenSystem,
                    run == Run::Tick ? "tick" : "step");
    }
    collect_problems();
}

std::uint64_t LocalTarget::send(const Value& command, std::string_view sender) {
    arm();
    return send_command(world(), in_current_type(world(), command), sender);
}

void LocalTarget::edit(const Edits& edits, bool are_inverse, std::function<void(Edited)> done) {
    arm();
    const Moment step = timeline_ ? timeline_->history().last() : 0;
    Applied applied = apply_edits(systems(), edits, are_inverse);
    std::vector<Entity> touched = are_inverse ? living_subjects(world(), applied.inverse) : std::vector<Entity>{};
    done({std::move(applied.inverse), step, std::move(applied.created), std::move(touched)});
    world().post_changes();
    collect_problems();
}

void LocalTarget::rewind(Rewind how, const oecs::Progress& progress) {
    // The stacks that are still on their way belong to steps of the history that is being left.
    failures_.tell(*listener_, history(), true);
    is_branching_ = runner_.replaying = true;
    const AtExit end{[this] { is_branching_ = runner_.replaying = false; }};
    const auto go_back = [&] {
        switch (how.kind) {
        case Rewind::Kind::SwitchTo:
            return timeline_->switch_to(how.number);
        case Rewind::Kind::ReplayFromHere:
            return timeline_->replay_from_here(progress);
        case Rewind::Kind::Amend:
            return timeline_->amend(how.number, std::move(how.replacement), progress);
        default:
            return timeline_->resume();
        }
    };
    for (const std::string& warning : go_back()) {
        listener_->problem_found(Problem{ProblemKind::Load, log_tick(world()), "branch", warning});
    }
    timeline_->recorder().flush();
    collect_problems();
}

const GameInfo* LocalTarget::game_code() const {
    return open_.game() != nullptr ? &open_.game()->info() : nullptr;
}

ReloadReport LocalTarget::reload(const std::vector<CodeChange>& changes) {
    return oecs::reload(systems(), changes);
}

ReloadReport LocalTarget::reload(const GameInfo& next) {
    if (open_.game() == nullptr) {
        throw Error{"reload: this world has no game; open it again with --game"};
    }
    ReloadReport report = oecs::reload(*open_.game(), next);
    give_code();
    return report;
}

Scripts* LocalTarget::watch_scripts(const std::filesystem::path& folder, Scripts::Swap swap_in) {
    ScriptOptions options;
    if (game_code() != nullptr) {
        options = script_options_of(module_path().empty() ? binary_at(game_code()->module().detail()) : module_path());
    }
    if (!folder.empty()) {
        options.folder = folder;
    } else if (std::error_code gone; !std::filesystem::is_directory(options.folder, gone)) {
        return nullptr;
    }
    auto next = std::make_unique<Scripts>(systems(), std::move(options), std::move(swap_in));
    if (scripts_) {
        scripts_->unload();
    }
    scripts_ = std::move(next);
    scripts_revision_ = 0;
    return scripts_.get();
}

std::optional<std::vector<ScriptStatus>> LocalTarget::poll_scripts() {
    if (!scripts_) {
        return std::nullopt;
    }
    scripts_->poll(in_past() || world().next_system().empty());
    if (std::exchange(scripts_revision_, scripts_->revision()) == scripts_->revision()) {
        return std::nullopt;
    }
    return scripts_->statuses();
}

} // namespace oecs::detail
