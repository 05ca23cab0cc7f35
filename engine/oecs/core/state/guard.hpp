#pragma once

// The hook through which a tool survives crashes in a game's code. The engine itself has no guard; see
// host/fault_barrier.hpp.

#include <oecs/core/writer.hpp>

#include <cstddef>
#include <string>

namespace oecs::detail {

struct RunContext;
struct State;

/// One call of a game's code, with what it takes to make the world whole if that call never returns.
class GuardedCall {
public:
    enum class Kind : std::uint8_t { Behaviour, System, Command };

    /// Prepares a call of `body`. `code` is any address in the library whose code `body` calls.
    template <class Body>
    GuardedCall(State& state, Kind kind, const void* code, const Body& body)
        : GuardedCall(state, kind, code, &body, [](const void* data) { (*static_cast<const Body*>(data))(); }) {}

    void run() const { run_(body_); }
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] const void* code() const { return code_; }

    /// Whether the call can be cut short. It cannot while it is inside a drain, post or WriterScope of its own, which
    /// nothing could finish for it. This is safe in a signal handler.
    [[nodiscard]] bool can_abandon() const noexcept;
    /// Ends the query loops that the call left open.
    void abandon() const noexcept;

private:
    GuardedCall(State& state, Kind kind, const void* code, const void* body, void (*call)(const void*));

    State& state_;
    Kind kind_;
    const void* code_;
    const void* body_;
    void (*run_)(const void*);

    const RunContext* context_;
    Writer writer_;
    bool draining_;
    bool posting_;
    int running_systems_;
    int holds_;
    std::size_t loops_;
};

class Guard {
public:
    /// Runs the call, on any thread. If it has to be cut short, abandons it and throws.
    virtual void run(const GuardedCall& call) = 0;
    /// Says that this thread's call is not stuck: a behaviour has gone on to further rows.
    virtual void note_progress() noexcept = 0;
    /// Returns the stack of the exception that this thread is handling, or nothing if that is not known.
    virtual std::string current_stack() = 0;

protected:
    ~Guard() = default;
};

} // namespace oecs::detail
