#pragma once

#include <oecs/history/recorder.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/systems/game.hpp>
#include <oecs/why/detail/messages.hpp>
#include <oecs/why/rerun/detail/gate.hpp>

#include <set>

namespace oecs::detail {

/// A scratch world with the game's code, at the first moment of a recording whose last step is to be run again.
class Stage {
public:
    /// Throws Obstructed if the game's code is missing, or cannot load the world.
    Stage(const RerunRequest& request, const std::filesystem::path& recording);

    /// Runs the recording's inputs in a child, and throws Obstructed unless its last step leaves the world as it was
    /// recorded. Makes that step the gate's `end`, and returns the label that `entity` had after it.
    std::string check(Entity entity);
    /// Runs those inputs here, until the gate's `start`.
    [[noreturn]] void play();

    [[nodiscard]] World& world() const { return game_->world(); }
    [[nodiscard]] Gate& gate() { return gate_; }
    /// The number that the last step has among those of the new run, as `Gate::count_steps` counts them.
    [[nodiscard]] Moment last_step() const { return last_step_; }
    /// Whether that step failed when it was recorded.
    [[nodiscard]] bool has_failed() const { return step_.error.has_value(); }

private:
    struct Verdict;

    void load();
    void feed_inputs();
    /// Returns how the world differs from the recording after the last step, or an empty text.
    std::string attempt(Verdict& verdict, Entity entity);
    [[noreturn]] void judge(Verdict& verdict, Entity entity);

    History recording_;
    Step step_;
    std::size_t steps_of_its_writer_ = 0;
    /// The writers of the recording's steps that failed.
    std::set<std::string> failed_;
    std::unique_ptr<GameInstance> game_;
    std::optional<FaultBarrier> barrier_;
    std::optional<Recorder> recorder_;
    std::function<void(Moment)> on_step_;
    Gate gate_;
    Moment last_step_ = 0;
};

} // namespace oecs::detail
