#include <oecs/why/rerun/detail/gate.hpp>

#include <algorithm>
#include <csignal>
#include <system_error>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

// A game that calls `exit` must not seem to have given a result.
constexpr int first_result_status = 100;
constexpr int result_statuses = 20;
// A busy machine may keep a child waiting for many times the processor time that it needs.
constexpr unsigned patience_in_seconds = 20;

[[noreturn]] void refuse_for_errno(const char* action) {
    throw Error{std::string{"cannot "} + action + ": " + std::generic_category().message(errno)};
}

std::chrono::microseconds duration_of(const timeval& time) {
    return std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
}

} // namespace

void* map_shared(std::size_t bytes) {
    void* const memory =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        refuse_for_errno("map memory");
    }
    return memory;
}

int fork_child(std::chrono::microseconds limit) {
    const pid_t child = fork();
    if (child < 0) {
        refuse_for_errno("fork");
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (limit.count() > 0) {
            const itimerval timer{{}, {limit.count() / 1'000'000, limit.count() % 1'000'000}};
            setitimer(ITIMER_PROF, &timer, nullptr);
            alarm(patience_in_seconds + 4 * static_cast<unsigned>(timer.it_value.tv_sec));
        }
    }
    return child;
}

void end_child(int result) {
    _exit(first_result_status + result);
}

ChildEnd wait_for_child(int child) {
    int status = 0;
    rusage usage{};
    while (wait4(child, &status, 0, &usage) < 0) {
        if (errno != EINTR) {
            refuse_for_errno("wait for a child process");
        }
    }
    ChildEnd ended{.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                   .processor_time = duration_of(usage.ru_utime) + duration_of(usage.ru_stime)};
    if (const int result = WEXITSTATUS(status) - first_result_status;
        WIFEXITED(status) && result >= 0 && result < result_statuses) {
        ended.result = result;
    }
    return ended;
}

void Gate::step_begins(Writer writer) {
    if (on_boundary) {
        on_boundary(false);
    }
    if (!open_.empty() && open_.back().interruptions++ == interruptions && open_.back().run == end && finish_) {
        finish_();
    }
    auto counted = std::ranges::find(counts_, writer, &CodeRun::writer);
    if (counted == counts_.end()) {
        counted = counts_.insert(counted, {writer});
    }
    ++counted->nth;
    open_.push_back({*counted, 0, count_steps()});
    command_ = std::exchange(next_command_, {});
    if (open_.back().run == start) {
        pause();
    }
}

void Gate::step_ends() noexcept {
    if (on_boundary) {
        on_boundary(true);
    }
    if (open_.back().run == end && finish_) {
        finish_();
    }
    open_.pop_back();
}

// A child leaves the frames of `on_start` by a jump. Their destructors would only cost time, and free what it uses.
void Gate::pause() {
    if (_setjmp(paused_) == 0) {
        on_start();
    }
}

void Gate::resume(std::function<void()> finish) {
    finish_ = std::move(finish);
    _longjmp(paused_, 1);
}

} // namespace oecs::detail
