#include <oecs/probe/write_trap.hpp>

#include <oecs/probe/detail/debug_registers.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

#include <execinfo.h>
#include <fmt/core.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

constexpr int trap_from_perf = 6; // TRAP_PERF, which glibc 2.36 does not define
constexpr std::size_t word_bytes = 8;

std::mutex traps_lock;
std::array<std::atomic<WriteTrap*>, 4> traps{};
std::atomic<int> handlers_running{0};
struct sigaction handler_before {};
bool has_handler = false;
/// Whether `set_debug_registers` may have left a watchpoint in some thread.
std::atomic<bool> has_set_registers{false};

const void* instruction_after([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
    return reinterpret_cast<const void*>(context.uc_mcontext.gregs[REG_RIP]);
#else
    return nullptr;
#endif
}

void on_trap(int signal, siginfo_t* about, void* context) {
    const bool is_from_registers = about->si_code == TRAP_HWBKPT && has_set_registers;
    if (about->si_code != trap_from_perf && !is_from_registers) {
        // It is the game's own, such as that of a failed assertion, and has to end as it would without us.
        if ((handler_before.sa_flags & SA_SIGINFO) != 0) {
            handler_before.sa_sigaction(signal, about, context);
        } else if (handler_before.sa_handler == SIG_DFL) {
            sigaction(SIGTRAP, &handler_before, nullptr);
            raise(SIGTRAP);
        } else if (handler_before.sa_handler != SIG_IGN) {
            handler_before.sa_handler(signal);
        }
        return;
    }
    const int error = errno;
    ++handlers_running;
    for (const auto& slot : traps) {
        WriteTrap* const trap = slot.load();
        // Only the word that was written is sure to be there still: another trap's memory may have been freed.
        if (trap != nullptr && (is_from_registers ? trap->is_readable() : trap->covers(about->si_addr))) {
            trap->note_write(instruction_after(*static_cast<const ucontext_t*>(context)));
        }
    }
    --handlers_running;
    errno = error;
}

std::string why_no_watchpoint(int error) {
    if (error == EACCES || error == EPERM) {
        return "a debugger holds the game, or this system forbids watchpoints both through perf and through ptrace; "
               "allow them with `sysctl kernel.perf_event_paranoid=2`";
    }
    return error == ENOSPC ? "the processor's four watchpoints of 8 bytes are in use; choose a smaller field, or "
                             "remove another breakpoint"
                           : fmt::format("no watchpoint can be set: {}", std::strerror(error));
}

} // namespace

WriteTrap::WriteTrap(const void* address, std::size_t size) : address_(address), size_(size) {
#ifndef __x86_64__
    throw Error{"writes can be caught only on x86-64"};
#endif
    const std::scoped_lock lock{traps_lock};
    auto* const slot = std::ranges::find(traps, nullptr, [](const auto& held) { return held.load(); });
    if (size > max_bytes || slot == traps.end()) {
        throw Error{why_no_watchpoint(ENOSPC)};
    }
    // The first call loads the unwinder, which a signal handler must not do.
    backtrace(frames_.data(), 1);
    reset();
    if (!std::exchange(has_handler, true)) {
        struct sigaction action {};
        action.sa_sigaction = on_trap;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(SIGTRAP, &action, &handler_before);
    }
    slot->store(this);
    try {
        int error = open_events();
        if (error != 0 && error != ENOSPC) {
            std::ranges::for_each(std::exchange(events_, {}), close);
            uses_registers_ = true;
            error = update_registers();
        }
        if (error != 0) {
            throw Error{why_no_watchpoint(error)};
        }
    } catch (...) {
        disarm();
        throw;
    }
}

WriteTrap::~WriteTrap() {
    const std::scoped_lock lock{traps_lock};
    disarm();
}

int WriteTrap::update_registers() {
    std::vector<std::uintptr_t> words;
    for (const auto& slot : traps) {
        if (const WriteTrap* const trap = slot.load(); trap != nullptr && trap->uses_registers_) {
            const auto first = reinterpret_cast<std::uintptr_t>(trap->address_);
            for (std::uintptr_t word = first / word_bytes * word_bytes; word < first + trap->size_;
                 word += word_bytes) {
                words.push_back(word);
            }
        }
    }
    if (words.size() > traps.size()) {
        return ENOSPC;
    }
    has_set_registers = true;
    const int error = set_debug_registers(words);
    has_set_registers = error != 0 || !words.empty();
    return error;
}

int WriteTrap::open_events() {
    perf_event_attr event{};
    event.type = PERF_TYPE_BREAKPOINT;
    event.size = sizeof event;
    event.bp_type = HW_BREAKPOINT_W;
    event.bp_len = word_bytes;
    event.sample_period = 1;
    event.exclude_kernel = 1;
    event.exclude_hv = 1;
    event.sigtrap = 1;
    event.remove_on_exec = 1;
    const auto first = reinterpret_cast<std::uintptr_t>(address_);
    for (const auto& thread : std::filesystem::directory_iterator{"/proc/self/task"}) {
        for (event.bp_addr = first / word_bytes * word_bytes; event.bp_addr < first + size_;
             event.bp_addr += word_bytes) {
            const long opened =
                syscall(SYS_perf_event_open, &event, std::stoi(thread.path().filename()), -1, -1, PERF_FLAG_FD_CLOEXEC);
            if (opened >= 0) {
                events_.push_back(static_cast<int>(opened));
            } else if (errno != ESRCH) {
                return errno;
            }
        }
    }
    return 0;
}

void WriteTrap::disarm() noexcept {
    std::ranges::for_each(events_, close);
    for (auto& slot : traps) {
        slot.store(slot.load() == this ? nullptr : slot.load());
    }
    try {
        uses_registers_ ? (void)update_registers() : void();
    } catch (const std::exception&) {
        // The watchpoint stays, and so does the handler, which ignores it.
    }
    while (handlers_running > 0) {
        std::this_thread::yield();
    }
    if (!has_set_registers && std::ranges::all_of(traps, [](const auto& held) { return held.load() == nullptr; })) {
        has_handler = false;
        sigaction(SIGTRAP, &handler_before, nullptr);
    }
}

bool WriteTrap::covers(const void* word) const noexcept {
    const auto first = reinterpret_cast<std::uintptr_t>(address_);
    const auto written = reinterpret_cast<std::uintptr_t>(word);
    // One instruction may write several words, of which the kernel names one.
    constexpr std::uintptr_t page_bytes = 4096;
    return written / page_bytes == first / page_bytes || written / page_bytes == (first + size_ - 1) / page_bytes;
}

bool WriteTrap::is_readable() const noexcept {
    std::array<std::byte, max_bytes> copy{};
    const iovec to{copy.data(), size_};
    const iovec from{const_cast<void*>(address_), size_};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == static_cast<ssize_t>(size_);
}

void WriteTrap::note_write(const void* next_instruction) noexcept {
    if (std::memcmp(seen_.data(), address_, size_) == 0 || sprung_.exchange(true)) {
        return;
    }
    auto* const end = frames_.begin() + backtrace(frames_.data(), static_cast<int>(frames_.size()));
    // The frames before the interrupted one are the handler's.
    auto* const interrupted = std::find(frames_.begin(), end, next_instruction);
    if (interrupted == end) {
        frames_[0] = const_cast<void*>(next_instruction);
        frame_count_ = 1;
    } else {
        frame_count_ = static_cast<std::size_t>(std::copy(interrupted, end, frames_.begin()) - frames_.begin());
    }
}

std::vector<const void*> WriteTrap::stack() const {
    std::vector<const void*> calls;
    // Each address is that of the instruction after the write, or after the call.
    std::transform(frames_.begin(), frames_.begin() + frame_count_, std::back_inserter(calls),
                   [](const void* next) { return static_cast<const char*>(next) - 1; });
    return calls;
}

void WriteTrap::reset() {
    std::memcpy(seen_.data(), address_, size_);
    frame_count_ = 0;
    sprung_ = false;
}

} // namespace oecs::detail
