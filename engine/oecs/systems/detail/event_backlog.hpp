#pragma once

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

/// Drops the events that every enabled system has seen, as the end of a tick does. It also bounds those that are held
/// only for groups that are not being run, unless a system there takes their type as `Events<T>`.
void drop_seen_events(State& state);

} // namespace oecs::detail
