#pragma once

#include <functional>

namespace oecs {
class World;
}

namespace oecs::detail {

/// Describes code of a game or a script that is to be run outside any tick.
struct Containment {
    /// Any address in the library whose code is run. A stack shows only the frames of that library.
    const void* code = nullptr;
    /// A world that the code is given, and that is used again after a failure.
    World* world = nullptr;
    /// Whether the code may take longer than a system may.
    bool may_be_slow = false;
};

/// If `action` throws, crashes or never ends, throws an Error with the cause alone. That error outlasts the library,
/// which the library's own exceptions do not. As under a FaultBarrier, a crash skips the destructors within `action`.
void run_contained(const Containment& how, const std::function<void()>& action);

} // namespace oecs::detail
