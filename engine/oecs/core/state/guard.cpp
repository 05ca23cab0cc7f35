#include <oecs/core/state/guard.hpp>

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

GuardedCall::GuardedCall(State& state, Kind kind, const void* code, const void* body, void (*call)(const void*))
    : state_(state), kind_(kind), code_(code), body_(body), run_(call), context_(RunContext::current()),
      writer_(state.writer), draining_(state.draining), posting_(state.posting),
      running_systems_(state.running_systems), holds_(state.holds), loops_(state.loops.size()) {}

bool GuardedCall::can_abandon() const noexcept {
    return RunContext::current() == context_ && state_.writer == writer_ && state_.draining == draining_ &&
           state_.posting == posting_ && state_.running_systems == running_systems_;
}

void GuardedCall::abandon() const noexcept {
    while (state_.loops.size() > loops_) {
        end_loop(state_.loops.back());
    }
    while (state_.holds > holds_) {
        state_.release_hold();
    }
}

} // namespace oecs::detail
