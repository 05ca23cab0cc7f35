#pragma once

#include <oecs/foreign/ecs.hpp>
#include <oecs/probe/debug_info.hpp>

#include <map>

namespace oecs::foreign {

/// Finds a tick's systems among the functions that it calls, which -finstrument-functions makes known.
///
/// A function is a system unless another is running, it is a constructor, an operator or part of a library, it is
/// called while the ECS is busy, or one place calls it so often that it must be working on single entities.
class CallTracer {
public:
    /// Hears of the systems. No call may throw.
    class Listener {
    public:
        virtual void function_begins(std::string_view name) noexcept = 0;
        virtual void function_ends() noexcept = 0;

    protected:
        ~Listener() = default;
    };

    /// While one of these exists, no function of this thread is traced. The debugger's own work runs game code too.
    class Pause {
    public:
        Pause();
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        int error_number_;
    };

    CallTracer(const Ecs& ecs, detail::DebugInfo& debug_info, Listener& listener)
        : ecs_(ecs), debug_info_(debug_info), listener_(listener) {}
    CallTracer(const CallTracer&) = delete;
    CallTracer& operator=(const CallTracer&) = delete;
    ~CallTracer() { stop(); }

    /// Traces this thread. `frame` is an address in the stack frame of the function that calls the systems.
    void start(const void* frame);
    void stop();
    /// These bracket a system that is named by hand, within which no function is one.
    void hold() { ++holds_; }
    void release() { --holds_; }

    /// The compiler's hooks call these. `hook` and `caller` are return addresses, and together name the call.
    static void entered(const void* function, const void* hook, const void* caller) noexcept;
    static void left(const void* function) noexcept;

private:
    struct Call {
        /// It is empty if the function is no system.
        std::string system;
        std::uint64_t tick = 0;
        std::size_t count = 0;
    };

    void enter(const void* function, const void* hook, const void* caller);
    [[nodiscard]] std::string system_name(const void* function, const void* hook);

    const Ecs& ecs_;
    detail::DebugInfo& debug_info_;
    Listener& listener_;
    std::map<std::pair<const void*, const void*>, Call> calls_;
    std::map<const void*, bool> is_busy_at_;

    const void* frame_ = nullptr;
    CallTracer* next_ = nullptr;
    std::uint64_t tick_ = 0;
    int holds_ = 0;
    /// The system that is running, and how often it is on the stack.
    const void* running_ = nullptr;
    int depth_ = 0;
};

} // namespace oecs::foreign
