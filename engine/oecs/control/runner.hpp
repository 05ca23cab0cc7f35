#pragma once

#include <oecs/control/watch.hpp>

#include <map>

namespace oecs::detail {

class Scheduler;

/// Runs a world's ticks, a whole one or a system at a time, and cuts a tick short when a step meets a breakpoint.
/// A session uses it on a world of its own, and an agent on its game's.
class Runner {
public:
    /// What a runner tells its user. Both are called while the world is as the step left it, and may only read it.
    struct Callbacks {
        std::function<void(Hit hit)> hit;
        /// A breakpoint no longer fits the world's types, and is watched no more.
        std::function<void(std::uint64_t breakpoint, const std::string& reason)> unfit;
    };

    /// How far one call of `run` goes.
    enum class Reach : std::uint8_t {
        /// To the end of the tick.
        Tick,
        /// One system, unless a breakpoint stops before it. This is a game that takes its ticks a system at a time.
        System,
        /// One system, whatever breakpoint it has. This is a user who steps into it.
        ChosenSystem,
    };

    Runner(const World& world, Callbacks callbacks) : world_(world), callbacks_(std::move(callbacks)) {}

    /// Replaces the breakpoints with the enabled ones among `wanted`. A new one starts from the world as it is, and one
    /// that stays goes on as it was.
    void watch(const std::vector<Breakpoint>& wanted);
    /// Checks the breakpoints against a step. It is to be called for every step, as the step ends.
    void check_step(const History& history, Moment number);

    /// Runs the group until `reach` or the first hit, and returns whether the tick has ended. `begin_with` is used if
    /// no tick is under way. `history` is that of the world, or null if it is not recorded.
    bool run(Scheduler& group, const History* history, Tick begin_with, Reach reach, const char* operation);

    /// Makes the runner forget before which system it last stopped, because the world has been put somewhere else.
    void forget_place() { announced_.clear(); }
    /// Counts the hits so far.
    [[nodiscard]] std::uint64_t hit_count() const { return hit_count_; }

    /// A replay runs its ticks whole, so while this is set, a breakpoint on a system is hit once the system has run.
    bool replaying = false;

private:
    struct Watched {
        Breakpoint breakpoint;
        std::unique_ptr<Watch> watch;
    };

    void tell(const Watched& watched, Hit hit);
    void announce_next_system(Scheduler& group, const History& history);

    const World& world_;
    Callbacks callbacks_;
    std::vector<Watched> watched_;
    std::uint64_t hit_count_ = 0;
    /// For each group's name, the tick and system that were last checked, so that one run of a system stops only once.
    std::map<std::string, std::pair<std::uint64_t, std::string>> announced_;
};

} // namespace oecs::detail
