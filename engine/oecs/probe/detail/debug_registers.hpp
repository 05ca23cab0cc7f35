#pragma once

#include <cstdint>
#include <span>

namespace oecs::detail {

/// Has the processor raise SIGTRAP after each write to one of these aligned words of 8 bytes, of which there are at
/// most four, in place of those given before. It holds for the threads that exist now and do not block that signal.
///
/// It does so as gdb does, through `ptrace` from a child process that lasts for the call, and so needs no right beyond
/// that of debugging one's own programs. Returns 0, or else the `errno` of the failure.
[[nodiscard]] int set_debug_registers(std::span<const std::uintptr_t> words);

} // namespace oecs::detail
