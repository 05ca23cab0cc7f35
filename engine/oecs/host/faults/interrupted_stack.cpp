// All that the fault barrier knows about stack frames and processors.

#include <oecs/host/faults/detail/interrupted_stack.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <string_view>

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

namespace oecs::detail {

namespace {

std::array<std::uintptr_t, 7> allocator_functions{};
std::atomic<void (*)()> after_diversion{nullptr};

const link_map* library_of(std::uintptr_t address) {
    dl_find_object object;
    return _dl_find_object(reinterpret_cast<void*>(address), &object) == 0 ? object.dlfo_link_map : nullptr;
}

bool is_runtime(const link_map* library) {
    if (library == nullptr) {
        return false;
    }
    constexpr std::string_view names[] = {
        "libc.so",  "libstdc++.so", "libc++", "libgcc_s.so",     "ld-linux",        "linux-vdso",    "libasan",
        "libubsan", "libtsan",      "libtbb", "liboecs_engine.", "liboecs_tables.", "liboecs_debug."};
    std::string_view name = library->l_name;
    name.remove_prefix(name.rfind('/') + 1);
    return library == library_of(allocator_functions[0]) ||
           std::ranges::any_of(names, [&](std::string_view start) { return name.starts_with(start); });
}

} // namespace

#if defined(__x86_64__)

extern "C" {

[[gnu::visibility("hidden")]] void oecs_diverted_return();

[[gnu::visibility("hidden"), gnu::used]] void oecs_after_diversion() {
    after_diversion.load()();
}

// An exception on its way to the game finds this as its handler, once the runtime's own destructors have run.
[[gnu::visibility("hidden"), gnu::used]] _Unwind_Reason_Code
oecs_diverted_throw(int /*version*/, _Unwind_Action actions, _Unwind_Exception_Class /*language*/,
                    _Unwind_Exception* exception, _Unwind_Context* /*context*/) {
    if ((actions & _UA_SEARCH_PHASE) == 0) {
        abi::__cxa_begin_catch(exception);
        abi::__cxa_end_catch();
        oecs_after_diversion();
    }
    return _URC_HANDLER_FOUND;
}
}

// An unwinder looks at the byte before a return address, hence the nop.
asm(R"(
    .pushsection .text
    .cfi_startproc
    .cfi_personality 0x1b, oecs_diverted_throw
    .cfi_undefined rip
    nop
    .globl oecs_diverted_return
    .hidden oecs_diverted_return
oecs_diverted_return:
    and $-16, %rsp
    call oecs_after_diversion
    ud2
    .cfi_endproc
    .popsection
)");

namespace {

std::uintptr_t diversion() {
    return reinterpret_cast<std::uintptr_t>(&oecs_diverted_return);
}

/// A call through a bad pointer has no frame to unwind, so this steps back into the call instruction.
void undo_bad_call(ucontext_t& context, const void* fault_address) {
    greg_t* const registers = context.uc_mcontext.gregs;
    if (registers[REG_RIP] == reinterpret_cast<greg_t>(fault_address)) {
        registers[REG_RIP] = *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
}

void restore_floating_point(const ucontext_t& context) {
    if (const auto* saved = context.uc_mcontext.fpregs) {
        asm volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(saved->mxcsr), "m"(saved->cwd));
    }
}

} // namespace

#else

namespace {

std::uintptr_t diversion() {
    return 0;
}

void undo_bad_call(ucontext_t& /*context*/, const void* /*fault_address*/) {}

// Only x86 enters a handler with other modes than it had.
void restore_floating_point(const ucontext_t& /*context*/) {}

} // namespace

#endif

namespace {

struct Walk {
    InterruptedStack& found;
    std::uintptr_t top;
    const link_map* game;
    bool reached_game = false;
};

[[gnu::no_sanitize_address]] _Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
    auto& [found, top, game, reached_game] = *static_cast<Walk*>(data);
    int interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (found.depth == 0 && interrupted == 0) {
        return _URC_NO_REASON; // the handler's own
    }
    const std::uintptr_t stack = _Unwind_GetCFA(context);
    // Whether the runtime has yet to return there or has just done so, this frame's code begins with the nop.
    found.diverted = address != 0 && _Unwind_GetRegionStart(context) + 1 == diversion();
    if (address == 0 || found.diverted || stack > top) {
        return _URC_END_OF_STACK;
    }
    // A return address belongs to the line after the call.
    found.addresses[found.depth++] = interrupted != 0 ? address : address - 1;
    if (!reached_game) {
        const link_map* const library = library_of(address - 1);
        reached_game = library == game || !is_runtime(library);
        found.in_game = reached_game && found.depth == 1;
        found.in_allocator =
            found.in_allocator || std::ranges::count(allocator_functions, _Unwind_GetRegionStart(context)) > 0;
        if (auto* slot = reinterpret_cast<std::uintptr_t*>(stack) - 1;
            reached_game && !found.in_game && *slot == address) {
            found.return_slot = slot;
        }
    }
    return found.depth < found.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

} // namespace

void InterruptedStack::find_runtime() {
    constexpr std::array names{"malloc", "free", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"};
    std::ranges::transform(names, allocator_functions.begin(), [](const char* name) {
        return reinterpret_cast<std::uintptr_t>(dlsym(RTLD_DEFAULT, name));
    });
    // The unwinder sets itself up on first use.
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

void InterruptedStack::examine(ucontext_t& context, const void* fault_address, const void* top, const void* code) {
    const mcontext_t registers = context.uc_mcontext;
    undo_bad_call(context, fault_address);
    Walk walk{*this, reinterpret_cast<std::uintptr_t>(top), library_of(reinterpret_cast<std::uintptr_t>(code))};
    _Unwind_Backtrace(visit_frame, &walk);
    context.uc_mcontext = registers;
}

[[gnu::no_sanitize_address]] bool InterruptedStack::divert_return(void (*then)()) const {
    if (return_slot == nullptr || diversion() == 0) {
        return false;
    }
    after_diversion = then;
    *return_slot = diversion();
    return true;
}

void restore_modes(const ucontext_t& context) {
    pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, nullptr);
    restore_floating_point(context);
}

} // namespace oecs::detail
