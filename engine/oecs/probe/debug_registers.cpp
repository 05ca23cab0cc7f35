#include <oecs/probe/detail/debug_registers.hpp>

#include <cerrno>

#ifdef __x86_64__

#include <csignal>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <vector>

#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

/// What the child is to do. It shares this process's memory, and so calls nothing that takes a lock.
struct RegisterJob {
    std::span<const std::uintptr_t> words;
    /// Each thread comes with whether it would hear of a write. One that blocks the signal would be killed by it.
    std::vector<std::pair<pid_t, bool>> threads{};
    int error = ECHILD;
};

bool takes_traps(const std::filesystem::path& thread) {
    std::ifstream status{thread / "status"};
    std::uint64_t blocked = ~std::uint64_t{0};
    for (std::string word; status >> word && !(word == "SigBlk:" && status >> std::hex >> blocked);) {
    }
    return (blocked >> (SIGTRAP - 1) & 1U) == 0;
}

bool write_registers(pid_t thread, std::span<const std::uintptr_t> words) {
    constexpr std::size_t control_register = 7;
    const auto write = [thread](std::size_t index, std::uintptr_t value) {
        return ptrace(PTRACE_POKEUSER, thread, offsetof(user, u_debugreg) + index * sizeof value, value) == 0;
    };
    bool is_done = write(control_register, 0);
    std::uintptr_t control = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
        constexpr std::uintptr_t writes_of_eight_bytes = 0b1001;
        control |= std::uintptr_t{1} << 2 * index | writes_of_eight_bytes << (16 + 4 * index);
        is_done = is_done && write(index, words[index]);
    }
    return is_done && write(control_register, control);
}

// The C library's `waitpid` would change the state of the thread that the child was started from.
int wait_for_task(pid_t task) {
    int status = 0;
    syscall(SYS_wait4, task, &status, __WALL, nullptr);
    return status;
}

int trace_threads(void* given) {
    RegisterJob& job = *static_cast<RegisterJob*>(given);
    job.error = 0;
    for (const auto& [thread, hears] : job.threads) {
        if (!hears && !job.words.empty()) {
            continue;
        }
        if (ptrace(PTRACE_SEIZE, thread, 0, 0) != 0) {
            job.error = errno == ESRCH || !hears ? job.error : errno;
            continue;
        }
        ptrace(PTRACE_INTERRUPT, thread, 0, 0);
        const int status = wait_for_task(thread);
        if (WIFSTOPPED(status) && !write_registers(thread, job.words)) {
            job.error = errno;
        }
        // A signal may have stopped the thread first, and is still to be delivered.
        const long signal = WIFSTOPPED(status) && status >> 16 == 0 ? WSTOPSIG(status) : 0;
        ptrace(PTRACE_DETACH, thread, 0, signal);
    }
    return 0;
}

} // namespace

int set_debug_registers(std::span<const std::uintptr_t> words) {
    RegisterJob job{words};
    for (const auto& thread : std::filesystem::directory_iterator{"/proc/self/task"}) {
        job.threads.emplace_back(std::stoi(thread.path().filename()), takes_traps(thread.path()));
    }
    std::vector<std::max_align_t> stack((std::size_t{256} << 10U) / sizeof(std::max_align_t));
    // No handler of the game may run in the child, which also ends without a SIGCHLD.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    // Some distributions let a process be traced by its own children only if it says so.
    prctl(PR_SET_PTRACER, getpid());
    if (const pid_t child = clone(trace_threads, stack.data() + stack.size(), CLONE_VM, &job); child > 0) {
        wait_for_task(child);
    } else {
        job.error = errno;
    }
    prctl(PR_SET_PTRACER, 0);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return job.error;
}

} // namespace oecs::detail

#else

int oecs::detail::set_debug_registers(std::span<const std::uintptr_t> /*words*/) {
    return ENOSYS;
}

#endif
