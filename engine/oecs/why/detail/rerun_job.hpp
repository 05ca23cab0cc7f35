#pragma once

#include <oecs/history/history.hpp>
#include <oecs/host/scripts/child_process.hpp>
#include <oecs/host/scripts/work_folder.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/why/detail/messages.hpp>

namespace oecs::detail {

/// Another process that runs one step of a history again. It ends with this object.
///
/// That process is the program `oecs`. It is small, so it forks quickly however large this one is, and whatever the
/// game's code does to it stays there.
class RerunJob {
public:
    /// Starts the work. A failure to start becomes the answer.
    RerunJob(const History& history, Moment step, const GameCode& code, RerunRequest request);

    /// Waits for the answer. Throws Cancelled if `progress` returns false.
    RerunAnswer wait(const Progress& progress);

private:
    std::optional<WorkFolder> folder_;
    std::optional<ChildProcess> process_;
    RerunAnswer answer_;
};

} // namespace oecs::detail
