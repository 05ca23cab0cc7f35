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
            if (system->enabled && !group.presents()) {
                visit(group, *system);
            }
        }
    }
}

auto first_event_from(std::vector<StoredEvent>& events, std::uint64_t serial) {
    return std::ranges::lower_bound(events, serial, {}, &StoredEvent::serial);
}

bool takes(const SystemSlot& system, Use use, TypeId type) {
    return std::ranges::any_of(system.needs(), [&](const auto& need) { return need.use == use && need.type == type; });
}

// The serial of the first event of that type which a system of the group may yet ask for.
std::uint64_t first_wanted(const Scheduler& group, TypeId type) {
    std::uint64_t first = ~std::uint64_t{0};
    for (const SystemSlot* system : group.order()) {
        if (system->enabled && (takes(*system, Use::ReadEvents, type) || takes(*system, Use::WholeWorld, {}))) {
            first = std::min(first, system->next_event);
        }
    }
    return first;
}

void erase_events(const State& state, TypeId type, std::vector<StoredEvent>& events,
                  std::vector<StoredEvent>::iterator end) {
    for (SystemHost* host : state.groups) {
        auto& group = *static_cast<Scheduler*>(host);
        if (!group.presents() || group.is_running()) {
            continue;
        }
        if (const auto first = first_event_from(events, first_wanted(group, type)); first < end) {
            group.missed_events.resize(std::max(group.missed_events.size(), state.progress.events.size()));
            std::vector<StoredEvent>& missed = group.missed_events[type.index()];
            missed.insert(missed.end(), first, end);
            if (std::ssize(missed) > 2 * backlog_with_world) {
                missed.erase(missed.begin(), missed.end() - backlog_with_world);
            }
        }
    }
    events.erase(events.begin(), end);
}

void trim_backlog(const State& state, TypeId type, std::vector<StoredEvent>& events) {
    std::uint64_t needed_from = state.progress.next_event;
    std::ptrdiff_t backlog = backlog_without_world;
    for_each_enabled_system(state, [&](const Scheduler& group, const SystemSlot& system) {
        if (group.is_running() || takes(system, Use::ReadEvents, type)) {
            needed_from = std::min(needed_from, system.next_event);
        } else if (takes(system, Use::WholeWorld, {})) {
            backlog = backlog_with_world;
        }
    });
    // Half of them go at once, so that the others seldom have to move.
    if (const auto needed = first_event_from(events, needed_from); needed - events.begin() > 2 * backlog) {
        if (state.listener != nullptr) {
            state.listener->events_trimmed(needed[-backlog - 1].serial);
        }
        erase_events(state, type, events, needed - backlog);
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
        if (unseen != events.begin()) {
            dropped = true;
            erase_events(state, TypeId{index}, events, unseen);
        }
        if (std::ssize(events) > 2 * backlog_without_world) {
            trim_backlog(state, TypeId{index}, events);
        }
    }
    if (dropped && state.listener != nullptr) {
        state.listener->events_dropped(until);
    }
}

MissedEvents::MissedEvents(Scheduler& group) : group_(group), state_(group.world()) {
    std::vector<std::vector<StoredEvent>>& events = state_.progress.events;
    events.resize(std::max(events.size(), group.missed_events.size()));
    // All that can fail comes first, so that the world is never left with some of them.
    for (std::uint32_t index = 0; index < group.missed_events.size(); ++index) {
        std::vector<StoredEvent>& missed = group.missed_events[index];
        // A reload may have given the type another layout since.
        std::erase_if(missed, [&](const StoredEvent& event) {
            return !same_layout(event.value.type(), state_.schema.type(TypeId{index}));
        });
        events[index].reserve(events[index].size() + missed.size());
    }
    for (std::size_t index = 0; index < group.missed_events.size(); ++index) {
        std::vector<StoredEvent>& missed = group.missed_events[index];
        events[index].insert(events[index].begin(), std::move_iterator{missed.begin()},
                             std::move_iterator{missed.end()});
    }
}

MissedEvents::~MissedEvents() {
    // A system may have cleared the world, so the events that were lent are known only by their serials.
    for (std::uint32_t index = 0; index < group_.missed_events.size(); ++index) {
        std::vector<StoredEvent>& missed = group_.missed_events[index];
        const std::uint64_t lent_until = missed.empty() ? 0 : missed.back().serial + 1;
        missed.clear();
        if (lent_until > 0 && index < state_.progress.events.size()) {
            std::vector<StoredEvent>& events = state_.progress.events[index];
            const auto end = first_event_from(events, lent_until);
            const auto first = std::min(end, first_event_from(events, first_wanted(group_, TypeId{index})));
            std::move(first, end, std::back_inserter(missed));
            events.erase(events.begin(), end);
        }
    }
}

} // namespace oecs::detail
