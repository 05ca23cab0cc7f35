#pragma once

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

class Scheduler;

/// Drops the events that every enabled system has seen, as the end of a tick does. It also bounds those that are held
/// only for groups that are not being run, unless a system there takes their type as `Events<T>`. A group that
/// presents holds none back, and gets copies of those that it has missed.
void drop_seen_events(State& state);

/// Lends the world the events that a group which presents has missed, for as long as that group runs.
class MissedEvents {
public:
    explicit MissedEvents(Scheduler& group);
    MissedEvents(const MissedEvents&) = delete;
    MissedEvents& operator=(const MissedEvents&) = delete;
    ~MissedEvents();

private:
    Scheduler& group_;
    State& state_;
};

} // namespace oecs::detail
