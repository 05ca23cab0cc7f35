#pragma once

#include <exception>
#include <string>
#include <vector>

namespace oecs::detail {

struct StackFrame {
    /// Its library and offset, such as `libgame.so+0x1a2b`, if the code has no symbols.
    std::string function;
    /// Empty, and `line` 0, if the code was compiled without `-g1` or more.
    std::string file;
    int line = 0;

    friend bool operator==(const StackFrame&, const StackFrame&) = default;
};

/// While one exists, every `throw` in the process notes its stack, which makes throwing about twice as slow.
class ThrowTracing {
public:
    ThrowTracing();
    ThrowTracing(const ThrowTracing&) = delete;
    ThrowTracing& operator=(const ThrowTracing&) = delete;
    ~ThrowTracing();
};

/// Where `exception` was thrown, innermost frame first, on whichever thread that was. Empty unless it is one of the
/// last 64 thrown under a ThrowTracing. It reads debug information, which takes a moment.
[[nodiscard]] std::vector<StackFrame> throw_trace(const std::exception_ptr& exception);

/// A line for each frame: `at move(oecs::World&) (game.cpp:12)`. Equal neighbours share one, with their count.
[[nodiscard]] std::string to_string(const std::vector<StackFrame>& trace);

} // namespace oecs::detail
