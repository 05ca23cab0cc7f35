#pragma once

#include <oecs/control/runner.hpp>
#include <oecs/debug/detail/failure_watch.hpp>
#include <oecs/debug/detail/opening.hpp>

namespace oecs::detail {

/// A game that runs in this process, under a fault barrier, and ticks only when it is told to.
class LocalTarget final : public Target {
public:
    /// A world that was opened from a recording is always recorded.
    LocalTarget(OpenWorld opened, bool records);

    void open(TargetListener& listener) override;
    [[nodiscard]] TargetTraits traits() const override { return {}; }
    [[nodiscard]] World& world() const override { return open_.world(); }
    [[nodiscard]] SystemGroup& systems() const override { return open_.systems(); }
    [[nodiscard]] const std::string& why_it_cannot_tick() const override { return open_.why_it_cannot_tick; }

    [[nodiscard]] Timeline* timeline() const override { return timeline_.get(); }
    void start_recording() override;
    void leave_out(std::vector<std::string> types) override { timeline_->recorder().leave_out(std::move(types)); }
    [[nodiscard]] std::vector<std::string> left_out() const override { return timeline_->recorder().left_out(); }

    void require_ready() override {}
    void watch(const std::vector<Breakpoint>& breakpoints) override;
    void run(Run run, std::optional<float> delta_time) override;
    std::uint64_t send(const Value& command, std::string_view sender) override;
    void edit(const Edits& edits, bool are_inverse, std::function<void(Edited)> done) override;
    void rewind(Rewind how, const oecs::Progress& progress) override;
    void collect_problems() override { failures_.tell(*listener_, history()); }

    [[nodiscard]] const GameInfo* game_code() const override;
    [[nodiscard]] GameInstance* game_instance() const override { return open_.game(); }
    [[nodiscard]] std::filesystem::path module_path() const override { return open_.module_path; }
    [[nodiscard]] FaultBarrier* fault_barrier() override { return &barrier_; }
    ReloadReport reload(const std::vector<CodeChange>& changes) override;
    ReloadReport reload(const GameInfo& next) override;
    Scripts* watch_scripts(const std::filesystem::path& folder, Scripts::Swap swap_in) override;
    [[nodiscard]] Scripts* scripts() const override { return scripts_.get(); }
    std::optional<std::vector<ScriptStatus>> poll_scripts() override;

private:
    [[nodiscard]] const History* history() const { return timeline_ ? &timeline_->history() : nullptr; }
    [[nodiscard]] bool in_past() const { return timeline_ && timeline_->in_past(); }
    /// Gives the runner the breakpoints, unless the past is shown: each has to start from the present.
    void arm();
    /// Gives the history the game's code as it is now, for its light parts.
    void give_code();

    OpenWorld open_;
    bool records_from_start_;
    TargetListener* listener_ = nullptr;
    FaultBarrier barrier_{open_.systems()};
    FailureWatch failures_{open_.systems(), barrier_};
    Runner runner_;
    /// The breakpoints that the runner is to watch for, and whether it has been given them.
    std::vector<Breakpoint> breakpoints_;
    bool is_armed_ = true;
    /// Set while one history gives way to another. The listener hears of the new one as a whole afterwards.
    bool is_branching_ = false;
    std::unique_ptr<Timeline> timeline_;
    std::unique_ptr<Scripts> scripts_;
    std::uint64_t scripts_revision_ = 0;
};

} // namespace oecs::detail
