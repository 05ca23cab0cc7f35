// The signal handlers, and the jump from them back to the engine.

#include <oecs/host/faults/detail/fault_signals.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/host/faults/detail/guarded_thread.hpp>
#include <oecs/host/faults/detail/interrupted_stack.hpp>
#include <oecs/host/faults/detail/watchdog.hpp>
#include <oecs/host/faults/last_words.hpp>

#include <algorithm>
#include <cerrno>
#include <csetjmp>
#include <cstring>
#include <string_view>

#include <cxxabi.h>
#include <dlfcn.h>
#include <unistd.h>

namespace oecs::detail {

/// Where a guarded call that is cut short ends up.
struct Landing {
    const GuardedCall* call;
    const void* frame;
    sigjmp_buf jump;
    /// Set while the stack is walked, which may fault in its turn.
    sigjmp_buf* examining = nullptr;
    /// Set once the jump has begun. The watchdog goes on signalling until it has ended, and would find the jump itself.
    std::atomic<bool> jumping{false};
    const char* cause = nullptr;
    InterruptedStack place;
    /// The locks of the function-local statics that the call has begun to initialise.
    std::array<abi::__guard*, 16> statics;
    std::size_t static_count = 0;

    /// Forgets the statics that are whole, which the first byte of a lock tells.
    void keep_unfinished_statics() {
        const auto is_whole = [](const abi::__guard* lock) { return *reinterpret_cast<const char*>(lock) != 0; };
        static_count = static_cast<std::size_t>(
            std::remove_if(statics.data(), statics.data() + static_count, is_whole) - statics.data());
    }
};

namespace {

using namespace std::chrono_literals;

struct Handled {
    int signal;
    struct sigaction previous {};
    bool installed = false;
};

std::array<Handled, 6> handled{{{SIGSEGV}, {SIGBUS}, {SIGFPE}, {SIGILL}, {SIGABRT}, {overdue_signal}}};
std::mutex install_mutex;
int installers = 0;

/// How the Itanium ABI lays out a thread's exceptions. A jump out of a `catch` or a destructor leaves them stale.
struct ExceptionState {
    void* caught;
    unsigned uncaught;
};

void pass_on(int signal, siginfo_t* info, void* context) {
    struct sigaction& kept = std::ranges::find(handled, signal, &Handled::signal)->previous;
    const struct sigaction previous = kept;
    const bool recurs = info->si_code > 0 && signal != overdue_signal;
    if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
        if ((previous.sa_flags & SA_RESETHAND) != 0) {
            kept = {};
        }
        sigset_t blocked = previous.sa_mask;
        if ((previous.sa_flags & SA_NODEFER) == 0) {
            sigaddset(&blocked, signal);
        }
        pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
        (previous.sa_flags & SA_SIGINFO) != 0 ? previous.sa_sigaction(signal, info, context)
                                              : previous.sa_handler(signal);
    } else if (recurs) {
        LastWords::await();
        // The instruction faults again, so a core dump shows it rather than this handler.
        std::signal(signal, SIG_DFL);
    } else if (previous.sa_handler == SIG_DFL && signal != overdue_signal) {
        LastWords::await();
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

const char* cause_of(const siginfo_t& info, const GuardedThread& thread) {
    const auto address = reinterpret_cast<std::uintptr_t>(info.si_addr);
    switch (info.si_signo) {
    case SIGFPE:
        return info.si_code == FPE_INTDIV ? "integer division by zero, or of the least integer by -1"
                                          : "arithmetic fault";
    case SIGILL:
        return "illegal instruction, as where the compiler saw undefined behaviour";
    case SIGABRT:
        return "abort, as from a failed assertion or std::terminate";
    default:
        if (info.si_code <= 0 || info.si_code == SI_KERNEL) {
            return "invalid memory access";
        }
        return thread.is_stack_end(address) ? "stack overflow"
               : address < 0x10000          ? "null pointer access"
                                            : "invalid memory access";
    }
}

[[noreturn]] void land() {
    Landing& landing = *GuardedThread::current()->landing;
    landing.jumping = true;
    siglongjmp(landing.jump, 1);
}

[[noreturn]] void land_from_handler(Landing& landing, const ucontext_t& context) {
    // A signal that has been waiting arrives as soon as the mask is restored.
    landing.jumping = true;
    restore_modes(context);
    land();
}

[[gnu::noinline]] void examine(Landing& landing, InterruptedStack& place, ucontext_t& context,
                               const void* fault_address) {
    sigjmp_buf damaged;
    if (sigsetjmp(damaged, 0) == 0) {
        landing.examining = &damaged;
        place.examine(context, fault_address, landing.frame, landing.call->code());
    }
    landing.examining = nullptr;
}

/// Jumps at once from the game's own code. Otherwise returns whether the jump will follow when the runtime is done.
bool stop_gently(Landing& landing, const InterruptedStack& place, const char* cause, const ucontext_t& context) {
    if (place.diverted || !landing.call->can_abandon()) {
        return place.diverted;
    }
    landing.place = place;
    landing.cause = cause;
    if (place.in_game) {
        land_from_handler(landing, context);
    }
    return place.divert_return(land);
}

void say_fatal(std::string_view cause, std::string_view where) {
    for (const std::string_view part :
         {std::string_view{"oecs: this fault cannot be survived, because it happened inside "}, where,
          std::string_view{": "}, cause, std::string_view{"\n"}}) {
        [[maybe_unused]] const auto written = write(STDERR_FILENO, part.data(), part.size());
    }
}

/// Returns false if the fault is not the barrier's.
bool take_fault(GuardedThread& thread, const siginfo_t& info, ucontext_t& context) {
    const bool from_processor = info.si_code > 0;
    if (!from_processor && (info.si_code != SI_TKILL || info.si_pid != getpid())) {
        return false;
    }
    const bool may_go_on = from_processor && info.si_signo == SIGSEGV &&
                           thread.open_reserve(reinterpret_cast<std::uintptr_t>(info.si_addr));
    Landing* const landing = thread.landing;
    if (landing == nullptr) {
        return may_go_on;
    }
    if (landing->examining != nullptr) {
        siglongjmp(*landing->examining, 1);
    }
    const char* const cause = cause_of(info, thread);
    InterruptedStack place;
    examine(*landing, place, context, info.si_signo == SIGSEGV && from_processor ? info.si_addr : &place);
    if (may_go_on && stop_gently(*landing, place, cause, context)) {
        return true;
    }
    if (place.in_allocator || !landing->call->can_abandon()) {
        if (!may_go_on) {
            say_fatal(cause, place.in_allocator ? "the memory allocator"
                                                : "a post, drain or WriterScope that the game's code began");
        }
        return may_go_on;
    }
    landing->place = place;
    landing->cause = cause;
    land_from_handler(*landing, context);
}

void take_overdue(GuardedThread& thread, ucontext_t& context) {
    Landing* const landing = thread.landing;
    if (landing != nullptr && landing->examining == nullptr && !landing->jumping && thread.overdue == thread.stretch) {
        InterruptedStack place;
        examine(*landing, place, context, &place);
        stop_gently(*landing, place, "endless loop; if it is only slow, raise OECS_LOOP_LIMIT", context);
    }
}

void on_signal(int signal, siginfo_t* info, void* context) {
    const int error_number = errno;
    GuardedThread* const thread = GuardedThread::current();
    auto& interrupted = *static_cast<ucontext_t*>(context);
    if (thread != nullptr && signal == overdue_signal && Watchdog::sent(*info)) {
        take_overdue(*thread, interrupted);
    } else if (thread == nullptr || signal == overdue_signal || !take_fault(*thread, *info, interrupted)) {
        pass_on(signal, info, context);
    }
    errno = error_number;
}

/// Returns false if the call was cut short. No variable here changes between the two returns of sigsetjmp.
[[gnu::noinline]] bool try_call(GuardedThread& thread, Landing& landing) {
    landing.frame = __builtin_frame_address(0);
    if (sigsetjmp(landing.jump, 0) != 0) {
        return false;
    }
    thread.landing.store(&landing, std::memory_order_release);
    landing.call->run();
    return true;
}

} // namespace

FaultSignals::FaultSignals() {
    const std::lock_guard lock{install_mutex};
    [[maybe_unused]] static const bool prepared = (InterruptedStack::find_runtime(), true);
    ++installers;
    struct sigaction own {};
    own.sa_sigaction = on_signal;
    own.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;
    sigaddset(&own.sa_mask, overdue_signal);
    for (Handled& one : handled) {
        if (!std::exchange(one.installed, true)) {
            sigaction(one.signal, &own, &one.previous);
        }
    }
}

FaultSignals::~FaultSignals() {
    const std::lock_guard lock{install_mutex};
    if (--installers > 0) {
        return;
    }
    GuardedThread::release_all();
    for (Handled& one : handled) {
        struct sigaction now {};
        sigaction(one.signal, nullptr, &now);
        if (now.sa_sigaction == on_signal) {
            sigaction(one.signal, &one.previous, nullptr);
        }
        // A handler that came later may pass signals on to this one, so going in front of it would make a circle.
        one.installed = now.sa_sigaction != on_signal && now.sa_handler != SIG_DFL && now.sa_handler != SIG_IGN &&
                        now.sa_handler != one.previous.sa_handler;
    }
}

std::optional<Fault> run_guarded(const GuardedCall& call, std::chrono::milliseconds work_limit,
                                 std::chrono::milliseconds sleep_limit) {
    GuardedThread& thread = GuardedThread::enrol();
    thread.close_reserve();
    Landing* const outer = thread.landing.load(std::memory_order_relaxed);
    void* const exceptions = abi::__cxa_get_globals();
    ExceptionState exceptions_before{};
    std::memcpy(&exceptions_before, exceptions, sizeof exceptions_before);
    Landing landing;
    landing.call = &call;
    {
        const AtExit leave{[&] {
            thread.landing.store(outer, std::memory_order_release);
            if (outer == nullptr) {
                thread.work_limit.store(0ms, std::memory_order_release);
            }
        }};
        if (outer == nullptr) {
            thread.restart_clock();
            thread.sleep_limit.store(sleep_limit, std::memory_order_relaxed);
            thread.work_limit.store(work_limit, std::memory_order_release);
        }
        if (try_call(thread, landing)) {
            return std::nullopt;
        }
        thread.restart_clock();
    }
    std::memcpy(exceptions, &exceptions_before, sizeof exceptions_before);
    landing.keep_unfinished_statics();
    std::for_each_n(landing.statics.begin(), landing.static_count, abi::__cxa_guard_abort);
    call.abandon();
    Fault fault{landing.cause};
    fault.addresses.assign(landing.place.addresses.data(), landing.place.addresses.data() + landing.place.depth);
    return fault;
}

} // namespace oecs::detail

// A static whose initialiser is jumped out of would stay locked, and the next call would wait for it for ever. So this
// stands in front of the C++ library's function, and notes each lock that it takes.
int __cxxabiv1::__cxa_guard_acquire(__guard* lock) {
    using namespace oecs::detail;
    using Acquire = int (*)(__guard*);
    // A static that needs initialising would come back here.
    static constinit std::atomic<Acquire> real{nullptr};
    if (real == nullptr) {
        // The lock must be taken by the library that will release it, which is the first that has these functions.
        const auto first = reinterpret_cast<Acquire>(dlsym(RTLD_DEFAULT, "__cxa_guard_acquire"));
        real =
            first != __cxa_guard_acquire ? first : reinterpret_cast<Acquire>(dlsym(RTLD_NEXT, "__cxa_guard_acquire"));
    }
    const int is_due = real.load()(lock);
    const GuardedThread* const thread = is_due != 0 ? GuardedThread::current() : nullptr;
    if (Landing* const landing = thread != nullptr ? thread->landing.load() : nullptr) {
        landing->keep_unfinished_statics();
        if (landing->static_count < landing->statics.size()) {
            landing->statics[landing->static_count++] = lock;
        }
    }
    return is_due;
}
