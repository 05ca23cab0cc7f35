// Nothing here reads the time of day. Processor time stands still for a thread that waits for its turn, and rounds
// stand still while the process is paused.

#include <oecs/host/faults/detail/watchdog.hpp>

#include <oecs/host/faults/detail/guarded_thread.hpp>

#include <ctime>
#include <fstream>
#include <string>

#include <unistd.h>

namespace oecs::detail {

namespace {

using namespace std::chrono_literals;

constexpr auto usual_round = 100ms;
constexpr auto urgent_round = 5ms;

char signature = 0;

std::chrono::nanoseconds work_of(const GuardedThread& thread) {
    clockid_t clock{};
    timespec used{};
    if (pthread_getcpuclockid(thread.handle, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return std::chrono::seconds{used.tv_sec} + std::chrono::nanoseconds{used.tv_nsec};
}

struct Status {
    /// By its own choice, not for the disk or for a processor.
    bool asleep = false;
    bool debugged = false;
};

Status status_of(const GuardedThread& thread) {
    Status status;
    std::ifstream file{"/proc/self/task/" + std::to_string(thread.id) + "/status"};
    for (std::string line; std::getline(file, line);) {
        status.asleep = status.asleep || line.starts_with("State:\tS");
        status.debugged = status.debugged || (line.starts_with("TracerPid:") && !line.ends_with("\t0"));
    }
    return status;
}

bool is_overdue(GuardedThread& thread, std::chrono::milliseconds round) {
    const std::uint64_t stretch = thread.stretch;
    const std::chrono::milliseconds work_limit = thread.work_limit;
    const std::chrono::milliseconds sleep_limit = thread.sleep_limit;
    if (work_limit == 0ms) {
        return false;
    }
    const Status status = stretch == thread.watch.stretch ? status_of(thread) : Status{};
    if (stretch != thread.watch.stretch || status.debugged) {
        thread.watch = {stretch, work_of(thread)};
        return false;
    }
    thread.watch.asleep += status.asleep ? round : 0ms;
    return work_of(thread) - thread.watch.work_at_start > work_limit ||
           (sleep_limit > 0ms && thread.watch.asleep > sleep_limit);
}

} // namespace

std::shared_ptr<Watchdog> Watchdog::share() {
    static std::mutex mutex;
    static std::weak_ptr<Watchdog> running;
    const std::lock_guard lock{mutex};
    std::shared_ptr<Watchdog> watchdog = running.lock();
    if (!watchdog || watchdog->forks_.is_in_child()) {
        // A child process would wait for ever for a thread that only its parent has.
        const auto end = [](Watchdog* ended) { delete (ended->forks_.is_in_child() ? nullptr : ended); };
        running = watchdog = {new Watchdog, end};
    }
    return watchdog;
}

bool Watchdog::sent(const siginfo_t& signal) noexcept {
    return signal.si_code == SI_QUEUE && signal.si_pid == getpid() && signal.si_value.sival_ptr == &signature;
}

Watchdog::Watchdog() : thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
    {
        const std::lock_guard lock{mutex_};
        ending_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Watchdog::watch() {
    // Signals for the process are the program's own business.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pthread_setname_np(pthread_self(), "oecs watchdog");

    std::unique_lock lock{mutex_};
    for (auto round = usual_round; !wake_.wait_for(lock, round, [this] { return ending_; });) {
        bool urgent = false;
        GuardedThread::for_each([&](GuardedThread& thread) {
            if (is_overdue(thread, round)) {
                thread.overdue = thread.watch.stretch;
                pthread_sigqueue(thread.handle, overdue_signal, {.sival_ptr = &signature});
                urgent = true;
            }
        });
        round = urgent ? urgent_round : usual_round;
    }
}

} // namespace oecs::detail
