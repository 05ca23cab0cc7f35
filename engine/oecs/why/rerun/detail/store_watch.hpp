#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace oecs::detail {

/// Some memory, of whose bytes only the bits in `mask` count.
struct WatchedBytes {
    const void* first = nullptr;
    std::size_t size = 0;
    std::uint8_t mask = 0xFF;
};
using WatchedRanges = std::array<WatchedBytes, 4>;

/// Addresses of code, innermost first. Each lies within its call or, for a store, is that of the instruction.
struct CallStack {
    /// Takes the stack of the caller. After the first time, this is safe in a signal handler.
    void take();

    std::array<std::uintptr_t, 96> addresses{};
    std::size_t depth = 0;
};

/// The last store that changed the watched bytes.
struct CaughtStore {
    CallStack stack{};
    /// Counts the stores to the watched pages, from 1. It is 0 if none has changed the bytes.
    std::uint64_t ordinal = 0;
};

/// Catches the stores to some memory, in a process with one thread. The pages are made read-only, and each instruction
/// that faults there is run in a single step. It needs no special rights, and catches nothing but on x86-64.
///
/// If `stop_before` is the ordinal of a store, `stop` is called in the signal handler just before that one, with the
/// address of its instruction, and nothing is watched from then on.
void watch_stores(const WatchedRanges& ranges, CaughtStore& caught, std::uint64_t stop_before = 0,
                  void (*stop)(std::uintptr_t instruction) = nullptr);
/// Ends the watch, if there is one.
void unwatch_stores();

} // namespace oecs::detail
