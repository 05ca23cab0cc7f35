#pragma once

#include <oecs/why/detail/messages.hpp>
#include <oecs/why/rerun/detail/store_watch.hpp>

namespace oecs::detail {

/// Gives an answer the functions, files and lines of a stack. It leaves out the engine's own frames, and all those that
/// the stack has in common with `base`.
void describe_stack(const CallStack& stack, const CallStack& base, RerunAnswer& answer);

} // namespace oecs::detail
