#pragma once

#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/debug/detail/opening.hpp>
#include <oecs/debug/detail/script_log.hpp>
#include <oecs/debug/session.hpp>

namespace oecs {

/// The parts of a session. It passes what the target tells on to each part that has to know.
struct Session::Parts final : detail::TargetListener {
    explicit Parts(std::unique_ptr<detail::Target> given) : target(std::move(given)) {}

    void history_begins() override;
    void step_recorded(Moment number) override;
    void history_branches(Moment fork) override;
    void breakpoint_hit(Hit hit) override;
    void breakpoint_unfit(std::uint64_t id, const std::string& reason) override;
    void problem_found(Problem problem) override { logs.add(std::move(problem)); }
    void problem_found(const Finding& finding) override { logs.add(finding); }
    void stack_found(Moment number, std::string stack) override { logs.add_stack(number, std::move(stack)); }
    void world_moved() override;
    void game_runs_on() override;
    void edits_lost() override { edits.forget_from(0); }

    /// Throws if the world has no code to run it.
    void require_code() const;
    void run(detail::Target::Run run, std::optional<float> delta_time);
    bool poll_scripts();
    void replay(detail::Target::Rewind how, const Progress& progress);
    ReloadReport reload(const std::function<ReloadReport()>& action);

    std::unique_ptr<detail::Target> target;
    detail::SnapshotFile file;
    /// The serial of the first of the world's late warnings that `file` has not been told of.
    std::uint64_t late_warnings_noted = 0;
    detail::Logs logs{target->world()};
    detail::ScriptLog scripts;
    Breakpoints breakpoints{*target, logs.hits};
    detail::Navigator navigator{*target, logs.hits};
    detail::EditHistory edits{*target, navigator, logs};
    Editor editor{*target, edits, logs.commands};
    /// Set while recorded inputs are fed in again. The edits among them cannot be undone.
    bool is_replaying = false;
    /// Counts the changes to the world that the session did not ask for.
    std::uint64_t own_moves = 0;
};

} // namespace oecs
