#pragma once

#include <oecs/core/subscription.hpp>
#include <oecs/debug/target.hpp>
#include <oecs/host/fault_barrier.hpp>

namespace oecs::detail {

/// Gathers the failures of a world's systems, commands and subscribers. A failure that a recorded step holds needs only
/// its stack added; any other is told as a problem of its own, as all are in a run that is not recorded.
class FailureWatch {
public:
    FailureWatch(SystemGroup& systems, FaultBarrier& barrier);
    FailureWatch(const FailureWatch&) = delete;
    FailureWatch& operator=(const FailureWatch&) = delete;

    /// Takes note of a step that has just been recorded.
    void note_step(const Step& step, Moment number);
    /// Tells of the failures so far, in order, up to the first whose stack still lacks its files and lines.
    /// With `waits`, it waits for those even if the barrier has been told not to.
    void tell(TargetListener& listener, const History* history, bool waits = false);

private:
    struct Failure {
        Problem problem;
        bool is_recorded = false;
    };

    void gather();

    const SystemGroup& systems_;
    FaultBarrier& barrier_;
    /// The recorded steps that have failed since the last call of `tell`, by their kind of problem and their message.
    std::multimap<std::pair<ProblemKind, std::string>, Moment> failed_steps_;
    std::deque<Failure> untold_;
    /// How many at the front of `untold_` have been looked for among the steps.
    std::size_t placed_ = 0;
    std::uint64_t system_errors_seen_ = 0;
    std::uint64_t subscriber_errors_seen_ = 0;
    std::uint64_t late_warnings_seen_ = 0;
    Subscription command_watch_;
};

} // namespace oecs::detail
