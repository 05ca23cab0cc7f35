#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

namespace oecs {

class SystemGroup;
class World;

/// While a barrier exists, a system, command or subscriber of its world that crashes or never ends fails as if it had
/// thrown, on whichever thread it ran. What it had written stays, and the destructors of its local variables do not
/// run.
///
/// The barrier handles SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT and SIGURG for the process, and passes those that are
/// not its own to the handlers that were there before. Use it on the thread that owns the world, outside any tick.
class FaultBarrier {
public:
    /// Guards the world of `systems`, and makes that group keep its errors, with their stacks. Throws if the world has
    /// a barrier already. Any further group of that world gets stacks too, once `SystemGroup::keep_errors` is called.
    explicit FaultBarrier(SystemGroup& systems);
    FaultBarrier(const FaultBarrier&) = delete;
    FaultBarrier& operator=(const FaultBarrier&) = delete;
    /// The group goes on keeping errors, without stacks.
    ~FaultBarrier();

    /// A behaviour counts as endless when it has used this much processor time on at most 1,024 entities, or spent five
    /// times as long asleep; any other system, or a command, when one run has used five times as much processor time.
    /// Nothing is stopped if it is zero, or while a debugger is attached. At first it is 2 s, or the number of seconds
    /// in the environment variable OECS_LOOP_LIMIT.
    void set_loop_limit(std::chrono::milliseconds limit);
    [[nodiscard]] std::chrono::milliseconds loop_limit() const;

    // ---- For the engine's own use ----

    /// Makes a tool's barrier, which guards only the systems and commands whose code `covers` accepts, on any thread.
    /// It makes no group keep errors, and it gives way to a barrier that the game makes later.
    FaultBarrier(World& world, std::function<bool(const void* code)> covers);
    /// The barrier that guards a world, or null.
    [[nodiscard]] static FaultBarrier* of(World& world);

    // An error's stack first lists addresses, while another thread finds their files and lines.

    /// Gives the errors that the world's groups keep their files and lines.
    void complete_errors();
    /// Gives a copy of an error's stack its files and lines. Returns false if they are not known yet.
    bool complete(std::string& stack, bool may_wait = true);
    /// Sets whether `complete` and `complete_errors` wait for files and lines, as they do at first. A program that
    /// draws frames does not wait.
    void set_waits_for_stacks(bool waits);
    /// Whether the files and lines of some stack are still being looked up.
    [[nodiscard]] bool is_finding_lines() const;

    /// The stack of the command that has just failed, for a subscriber of `observe_commands`; empty if it only threw.
    [[nodiscard]] std::string take_command_stack();

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace oecs
