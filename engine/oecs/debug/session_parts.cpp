#include <oecs/debug/detail/session_parts.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/host/reload.hpp>

#include <cmath>

namespace oecs {

void Session::Parts::history_begins() {
    logs.read(navigator.timeline(), true);
}

void Session::Parts::step_recorded(Moment number) {
    // Steps that lie only in memory may have to make room before anybody asks for the logs.
    if (!navigator.timeline().recorder().is_on_disk()) {
        logs.read_entries();
    }
    logs.read_problems();
    if (is_replaying && detail::is_hand_edit(navigator.timeline().history().summary(number))) {
        edits.note_edit(number);
    }
}

void Session::Parts::history_branches(Moment fork) {
    logs.read(navigator.timeline(), false);
    navigator.forget_stop();
    edits.forget_from(fork);
    const History& history = navigator.timeline().history();
    history.visit_outlines(std::max(fork, history.first()), history.last(), [&](Moment number, const Step& step) {
        if (step.kind == StepKind::Edit && detail::is_hand_edit(history.summary(number))) {
            edits.note_edit(number);
        }
        return true;
    });
}

void Session::Parts::breakpoint_hit(Hit hit) {
    if (Breakpoint* breakpoint = breakpoints.amend(hit.breakpoint)) {
        ++breakpoint->hits;
        logs.add(std::move(hit));
    }
}

void Session::Parts::breakpoint_unfit(std::uint64_t id, const std::string& reason) {
    if (Breakpoint* breakpoint = breakpoints.amend(id)) {
        breakpoint->enabled = false;
        logs.add(Problem{ProblemKind::Recording, target->world().tick(),
                         "breakpoint " + to_string(breakpoint->condition),
                         "it no longer fits the world, and is switched off: " + reason});
    }
}

void Session::Parts::world_moved() {
    ++own_moves;
    navigator.stop_if_hit();
}

void Session::Parts::game_runs_on() {
    navigator.go_to(navigator.timeline().history().last());
    navigator.forget_stop();
}

void Session::Parts::require_code() const {
    if (!target->why_it_cannot_tick().empty()) {
        throw Error{target->why_it_cannot_tick()};
    }
}

void Session::Parts::run(detail::Target::Run run, std::optional<float> delta_time) {
    require_code();
    if (delta_time && (!std::isfinite(*delta_time) || *delta_time < 0)) {
        throw Error{"delta_time must be a finite number that is not negative"};
    }
    poll_scripts();
    navigator.run(run, delta_time);
}

bool Session::Parts::poll_scripts() {
    std::optional<std::vector<ScriptStatus>> statuses = target->poll_scripts();
    if (statuses) {
        scripts.update(std::move(*statuses), logs.problems, detail::log_tick(target->world()));
    }
    return statuses.has_value();
}

// Cancelled is thrown only once the session has taken in what was replayed.
void Session::Parts::replay(detail::Target::Rewind how, const Progress& progress) {
    bool cancelled = false;
    is_replaying = true;
    const detail::AtExit end{[this] { is_replaying = false; }};
    navigator.rewind(std::move(how), [&](double done) {
        cancelled = progress && !progress(done);
        return !cancelled;
    });
    if (cancelled) {
        throw Cancelled{};
    }
}

ReloadReport Session::Parts::reload(const std::function<ReloadReport()>& action) {
    ReloadReport report;
    navigator.in_the_present([&] {
        report = action();
        edits.follow_types();
    });
    file.note_losses(report.warnings);
    const Moment last = target->timeline() != nullptr ? target->timeline()->history().last() : 0;
    for (const std::string& warning : report.warnings) {
        logs.add(Problem{.kind = ProblemKind::Load,
                         .tick = detail::log_tick(target->world()),
                         .source = "reload",
                         .message = warning,
                         .step = last > 0 ? std::optional{last - 1} : std::nullopt});
    }
    return report;
}

} // namespace oecs
