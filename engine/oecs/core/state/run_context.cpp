#include <oecs/core/state/run_context.hpp>

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

namespace {
thread_local RunContext* current_context = nullptr;
}

RunContext::Use::Use(RunContext* context) : current_(current_context), previous_(std::exchange(current_, context)) {}

RunContext* RunContext::current() {
    return current_context;
}

void RunContext::refuse(const std::string& operation, const std::string& undeclared) const {
    throw Error{operation + ": the system \"" + std::string{writer.name()} + "\" declares its access, but not " +
                undeclared};
}

void RunContext::commit_marks(State& state) const {
    for (const PoolWord& touched : touches) {
        state.touch(*touched.pool, touched.index, touched.bits);
    }
    for (const PoolWord& marked : marks) {
        state.mark(*marked.pool, marked.index, marked.bits);
    }
}

void RunContext::commit_commands(State& state) {
    for (Value& command : commands) {
        state.queue.enqueue(std::move(command));
    }
    commands.clear();
}

void RunContext::commit_events(State& state) {
    for (Value& event : events) {
        state.world->emit(std::move(event));
    }
    events.clear();
}

void RunContext::discard() {
    first_asked.clear();
    touches.clear();
    marks.clear();
    commands.clear();
    events.clear();
    edits.clear();
}

} // namespace oecs::detail
