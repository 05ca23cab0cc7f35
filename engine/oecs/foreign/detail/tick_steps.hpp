#pragma once

#include <oecs/foreign/detail/mirror.hpp>
#include <oecs/systems/scheduler.hpp>
#include <oecs/systems/system_group.hpp>

#include <chrono>
#include <set>

namespace oecs::foreign {

/// Turns a recorded tick of the game into steps of the mirror, each with the writes of one system.
///
/// Comparing everything around every system would be slow in a large world. So a large pool is compared only after the
/// systems that ask for it, and also before those that have been seen to write it. A write counts as a system's only if
/// the pool was compared on both sides of that system; any other is put down to `probably NAME`, or to nobody.
class TickSteps {
public:
    TickSteps(Mirror& mirror, SystemGroup& systems);
    TickSteps(const TickSteps&) = delete;
    TickSteps& operator=(const TickSteps&) = delete;

    /// Takes in what the game has written since the last tick.
    void catch_up();
    void begin_tick(Tick tick);
    /// Ends the last system's step, and takes in what was written since.
    void reach_system(std::string_view name);
    /// Starts to time the system that was reached. `goes_on` says that another has run in the middle of it.
    void begin_system(bool goes_on);
    void end_system();
    void end_tick();

    /// These put the mirror at rest before the system that was reached, and go on from there.
    void suspend() { call_.reset(); }
    void resume();
    /// Ends the step and the call that are open, if the game ends in the middle of a tick.
    void abandon() {
        close_step();
        call_.reset();
    }

private:
    using Clock = std::chrono::steady_clock;

    struct System {
        detail::SystemSlot* slot = nullptr;
        Writer likely_writer{};
        /// The sources that it has been seen to change.
        std::set<const Followed*> writes{};
    };

    System& system_named(std::string_view name);
    void open_step(Writer writer);
    void close_step();
    void take_unattributed(const Mirror::Choice& wanted, bool all_entities);

    Mirror& mirror_;
    SystemGroup& group_;
    detail::State& state_;
    detail::Scheduler& scheduler_;
    std::map<std::string, System, std::less<>> systems_;

    std::optional<detail::CallScope> call_;
    bool has_open_step_ = false;
    /// The system that was last reached in this tick, and when it began.
    System* current_ = nullptr;
    Clock::time_point began_{};
};

} // namespace oecs::foreign
