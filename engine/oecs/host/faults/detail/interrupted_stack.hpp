#pragma once

#include <array>
#include <cstdint>

#include <ucontext.h>

namespace oecs::detail {

/// The stack of a thread at the moment when a signal interrupted it. All its members are safe in a signal handler.
///
/// "The runtime" is the engine and the C and C++ libraries: code that may hold a lock or be halfway through a change.
struct InterruptedStack {
    /// Finds the allocator's functions. It must be called once, outside any handler, before the rest is used.
    static void find_runtime();

    /// Walks the interrupted stack as far as the frame at `top`. The library that has `code` is never the runtime.
    /// Faults if the stack is damaged; what it has found by then is good.
    void examine(ucontext_t& context, const void* fault_address, const void* top, const void* code);

    /// Makes the runtime call `then` instead of returning, or throwing, to the game. `then` must not return, and is the
    /// same function each time. Returns false if that cannot be done, as on any processor but x86-64.
    bool divert_return(void (*then)()) const;

    /// The addresses of the frames, with the innermost first. Only `depth` of them are set.
    std::array<std::uintptr_t, 64> addresses;
    std::size_t depth = 0;
    /// Whether the game's own code was running.
    bool in_game = false;
    bool in_allocator = false;
    /// Whether `divert_return` has been used on a call that is still under way.
    bool diverted = false;
    /// Where the runtime's way back to the game is kept, if it is known.
    std::uintptr_t* return_slot = nullptr;
};

/// Gives this thread back the signal mask and floating-point modes that a jump out of a handler would lose.
void restore_modes(const ucontext_t& context);

} // namespace oecs::detail
