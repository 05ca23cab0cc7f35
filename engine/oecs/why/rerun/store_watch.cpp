#include <oecs/why/rerun/detail/store_watch.hpp>

#include <algorithm>
#include <csignal>
#include <utility>

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

namespace oecs::detail {

void CallStack::take() {
    depth = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* self) {
            auto& stack = *static_cast<CallStack*>(self);
            // A return address belongs to the line after the call; that of an interrupted frame is exact.
            int is_exact = 0;
            const std::uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
            if (is_exact != 0) {
                stack.depth = 0;
            }
            if (address != 0) {
                stack.addresses[stack.depth++] = address - (is_exact != 0 ? 0 : 1);
            }
            return stack.depth < stack.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        this);
}

#if defined(__x86_64__)

namespace {

constexpr greg_t single_step_flag = 0x100;

// It is not on the heap, so that the handlers never write to a page that they guard.
struct StoreWatch {
    bool is_on = false;
    WatchedRanges ranges{};
    CaughtStore* caught = nullptr;
    std::uint64_t stores = 0;
    std::uint64_t stop_before = 0;
    void (*stop)(std::uintptr_t) = nullptr;
    std::uint64_t sum = 0;
    std::uintptr_t instruction = 0;
    std::uintptr_t page_size = 0;
    struct sigaction earlier_fault {};
    struct sigaction earlier_trap {};
} store_watch;

std::pair<std::uintptr_t, std::uintptr_t> pages_of(const WatchedBytes& range) {
    const auto first = reinterpret_cast<std::uintptr_t>(range.first);
    const std::uintptr_t within = store_watch.page_size - 1;
    return {first & ~within, range.size == 0 ? first & ~within : (first + range.size + within) & ~within};
}

// Memory that the step has yet to get from the system cannot be watched, and is given up.
void protect_pages(int rights) {
    for (WatchedBytes& range : store_watch.ranges) {
        const auto [begin, end] = pages_of(range);
        if (mprotect(reinterpret_cast<void*>(begin), end - begin, rights) != 0) {
            range.size = 0;
        }
    }
}

// The bytes may be those of a row that does not exist yet.
__attribute__((no_sanitize("address"))) std::uint64_t sum_of_watched() {
    std::uint64_t sum = 0;
    for (const WatchedBytes& range : store_watch.ranges) {
        for (std::size_t i = 0; i < range.size; ++i) {
            sum = (sum ^ (static_cast<const std::uint8_t*>(range.first)[i] & range.mask)) * 0x100000001B3U + 1;
        }
    }
    return sum;
}

void on_store(int /*signal*/, siginfo_t* fault, void* context) {
    const auto is_hit = [address = reinterpret_cast<std::uintptr_t>(fault->si_addr)](const WatchedBytes& range) {
        return address >= pages_of(range).first && address < pages_of(range).second;
    };
    if (std::ranges::none_of(store_watch.ranges, is_hit)) {
        // The game has crashed, and does so again for the handler that was there before.
        unwatch_stores();
        return;
    }
    greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    store_watch.instruction = static_cast<std::uintptr_t>(registers[REG_RIP]);
    if (++store_watch.stores == store_watch.stop_before) {
        unwatch_stores();
        store_watch.stop(store_watch.instruction);
        return;
    }
    protect_pages(PROT_READ | PROT_WRITE);
    registers[REG_EFL] |= single_step_flag;
}

void after_store(int /*signal*/, siginfo_t* /*trap*/, void* context) {
    static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL] &= ~single_step_flag;
    if (const std::uint64_t sum = sum_of_watched(); sum != std::exchange(store_watch.sum, sum)) {
        store_watch.caught->stack.take();
        store_watch.caught->stack.addresses[0] = store_watch.instruction;
        store_watch.caught->ordinal = store_watch.stores;
    }
    protect_pages(PROT_READ);
}

void handle_with(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO;
    sigaction(signal, &action, &earlier);
}

} // namespace

void watch_stores(const WatchedRanges& ranges, CaughtStore& caught, std::uint64_t stop_before,
                  void (*stop)(std::uintptr_t instruction)) {
    store_watch = {.is_on = true,
                   .ranges = ranges,
                   .caught = &caught,
                   .stop_before = stop_before,
                   .stop = stop,
                   .page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE))};
    handle_with(SIGSEGV, on_store, store_watch.earlier_fault);
    handle_with(SIGTRAP, after_store, store_watch.earlier_trap);
    protect_pages(PROT_READ);
    store_watch.sum = sum_of_watched();
}

void unwatch_stores() {
    if (std::exchange(store_watch.is_on, false)) {
        protect_pages(PROT_READ | PROT_WRITE);
        sigaction(SIGSEGV, &store_watch.earlier_fault, nullptr);
        sigaction(SIGTRAP, &store_watch.earlier_trap, nullptr);
    }
}

#else

void watch_stores(const WatchedRanges& /*ranges*/, CaughtStore& /*caught*/, std::uint64_t /*stop_before*/,
                  void (* /*stop*/)(std::uintptr_t instruction)) {}

void unwatch_stores() {}

#endif

} // namespace oecs::detail
