#include <oecs/systems/detail/event_backlog.hpp>

#include <oecs/systems/scheduler.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

// How many events of one type wait, at the least, for a system that does not name the type. One that takes the world
// may well ask it for them; any other could only through a world that it got elsewhere.
constexpr std::ptrdiff_t backlog_with_world = 50'000;
constexpr std::ptrdiff_t backlog_without_world = 500;

template <class Visit> void for_each_enabled_system(const State& state, Visit visit) {
    for (const SystemHost* host : state.groups) {
        const auto& group = *static_cast<const Scheduler*>(host);
        for (const SystemSlot* system : group.order()) {
            if (system->enabled) {
                visit(group, *system);
            }
        }
    }
}

auto first_event_from(std::vector<StoredEvent>& events, std::uint64_t serial) {
    return std::ranges::lower_bound(events, serial, {}, &StoredEvent::serial);
}

void trim_backlog(const State& state, TypeId type, std::vector<StoredEvent>& events) {
    std::uint64_t needed_from = state.progress.next_event;
    std::ptrdiff_t backlog = backlog_without_world;
    for_each_enabled_system(state, [&](const Scheduler& group, const SystemSlot& system) {
        const auto takes = [&](Use use, TypeId of) {
            return std::ranges::any_of(system.needs(),
                                       [&](const auto& need) { return need.use == use && need.type == of; });
        };
        if (group.is_running() || takes(Use::ReadEvents, type)) {
            needed_from = std::min(needed_from, system.next_event);
        } else if (takes(Use::WholeWorld, {})) {
            backlog = backlog_with_world;
        }
    });
    // Half of them go at once, so that the others seldom have to move.
    if (const auto needed = first_event_from(events, needed_from); needed - events.begin() > 2 * backlog) {
        if (state.listener != nullptr) {
            state.listener->events_trimmed(needed[-backlog - 1].serial);
        }
        events.erase(events.begin(), needed - backlog);
    }
}

} // namespace

void drop_seen_events(State& state) {
    std::uint64_t until = state.progress.next_event;
    for_each_enabled_system(state, [&](const Scheduler& /*group*/, const SystemSlot& system) {
        until = std::min(until, system.next_event);
    });
    bool dropped = false;
    for (std::uint32_t index = 0; index < state.progress.events.size(); ++index) {
        std::vector<StoredEvent>& events = state.progress.events[index];
        const auto unseen = first_event_from(events, until);
        dropped = dropped || unseen != events.begin();
        events.erase(events.begin(), unseen);
        if (std::ssize(events) > 2 * backlog_without_world) {
            trim_backlog(state, TypeId{index}, events);
        }
    }
    if (dropped && state.listener != nullptr) {
        state.listener->events_dropped(until);
    }
}

} // namespace oecs::detail
