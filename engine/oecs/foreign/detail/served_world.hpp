#pragma once

#include <oecs/foreign/detail/tick_steps.hpp>
#include <oecs/probe/write_catcher.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/agent/plugin.hpp>

namespace oecs::foreign {

/// One world of the game, with its mirror and the agent that serves that. The game runs its ticks itself, so an
/// inspector's request to tick or step waits until the game has got there.
class ServedWorld final : public detail::AgentPlugin {
public:
    /// The ECS and the filter must outlast it. `on_hit` is called whenever a breakpoint is hit.
    ServedWorld(Ecs& ecs, const std::string& name, const Options& options, const EditFilter& filter,
                std::function<void()> on_hit);
    ~ServedWorld() override;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Agent& agent() const { return *agent_; }
    [[nodiscard]] Mirror& mirror() { return mirror_; }

    /// Whether the tick under way is being turned into steps.
    [[nodiscard]] bool is_traced() const { return is_traced_; }
    /// Whether its inspector has asked for a tick or step that has yet to be run.
    [[nodiscard]] bool wants_to_run() const { return run_ && !run_->ended; }
    /// Has such a request end before the next system.
    void cut_run_short();

    /// Serves the inspector between two ticks or, while the tick is suspended, two systems. `may_have_changed` says
    /// whether the game has run any code since the last call.
    void serve(bool may_have_changed);
    void begin_tick(float delta_time);
    void end_tick();

    /// Comes to a system, and notes the breakpoints on it.
    void reach_system(const std::string& system);
    /// Answers a request that is to end before the system that was reached.
    void end_run_if_due();
    void suspend();
    void resume();
    void begin_system();
    void end_system();
    /// Goes on with a system in the middle of which another has run.
    void continue_system(const std::string& system);

private:
    /// An inspector's request to tick or step.
    struct Request {
        bool one_system = false;
        bool has_begun_system = false;
        bool has_hit = false;
        /// Once the game has got there, this says whether its tick has ended.
        std::optional<bool> ended{};
    };

    [[nodiscard]] bool is_recorded() const { return detail::state_of(world_).listener != nullptr; }

    void set_attended(bool attended) override;
    void watch(const std::vector<Breakpoint>& breakpoints) override;
    void explain(Hit& hit) override;
    bool admits(std::string_view kind) override;
    std::optional<bool> take_run() override;
    detail::Applied edit(SystemGroup& systems, const detail::Edits& edits, bool are_inverse) override;
    void loaded(std::vector<std::string>& warnings) override;

    const std::string name_;
    const EditFilter& filter_;
    const std::function<void()> on_hit_;
    World world_;
    SystemGroup systems_{world_};
    Mirror mirror_;
    TickSteps steps_{mirror_, systems_};
    detail::WriteCatcher catcher_;
    std::vector<Breakpoint> breakpoints_;
    std::optional<Request> run_;
    bool is_in_tick_ = false;
    bool is_traced_ = false;
    std::optional<Agent> agent_;
};

} // namespace oecs::foreign
