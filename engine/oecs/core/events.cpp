#include <oecs/core/events.hpp>

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <algorithm>

namespace oecs {

namespace {
constexpr std::size_t max_unread_events = 1'000'000;
}

ValueView detail::EventWindow::view(std::size_t index) const {
    if (index >= count || type >= progress->events.size() || first + index >= progress->events[type].size()) {
        throw Error{"events: there is no event at that index"};
    }
    return progress->events[type][first + index].value;
}

const void* detail::EventWindow::at(std::size_t index, const Type& wanted) const {
    const ValueView event = view(index);
    if (&event.type() != &wanted) {
        check_compatible(event.type(), wanted);
    }
    return event.data();
}

void World::emit(Value event) {
    detail::State& state = detail::state_of(*this);
    const Type& type = event.type();
    const auto operation = [&] { return "emit<" + std::string{type.short_name()} + '>'; };
    if (type.role() != Role::Event) {
        throw Error{operation() + ": " + type.name() + " is not an event"};
    }
    const TypeId id = state.bind(type).id();
    if (state.read_spy != nullptr) [[unlikely]] {
        state.read_spy->sends(event);
    }
    if (state.restricted) {
        detail::RunContext& context = state.restricted_context("emit");
        if (!context.permissions->may_write(id)) {
            context.refuse(operation(), "that it emits " + std::string{type.short_name()});
        }
        context.events.push_back(std::move(event));
        return;
    }
    state.require_writable("emit", &type);
    state.event_feed.require_room("emit");
    detail::RunProgress& progress = state.progress;
    progress.events.resize(std::max<std::size_t>(progress.events.size(), id.index() + 1));
    std::vector<detail::StoredEvent>& unread = progress.events[id.index()];
    if (unread.size() >= max_unread_events) {
        throw Error{operation() +
                    ": the limit of 1,000,000 unread events of one type is reached; is a system group not being run?"};
    }
    unread.push_back({progress.next_event, std::move(event)});
    ++progress.next_event;
    if (state.listener != nullptr) {
        state.listener->event_emitted(unread.back());
    }
    if (state.event_feed.has_subscribers()) {
        state.event_feed.publish({unread.back().value, state.writer});
    }
}

detail::EventWindow World::event_window(TypeId type) const {
    const detail::State& state = detail::state_of(*this);
    // A system that declares its access gets no TypeId for a type that the world has never met.
    if (!type && state.restricted) {
        return {&state.progress};
    }
    if (state.schema.type(type).role() != Role::Event) {
        throw Error{"events: " + state.schema.type(type).name() + " is not an event"};
    }
    detail::EventWindow window{&state.progress, type.index()};
    if (type.index() >= state.progress.events.size()) {
        return window;
    }
    const std::vector<detail::StoredEvent>& unread = state.progress.events[type.index()];
    const auto position = [&](std::uint64_t serial) {
        return static_cast<std::size_t>(std::ranges::lower_bound(unread, serial, {}, &detail::StoredEvent::serial) -
                                        unread.begin());
    };
    const detail::RunContext* context = state.context();
    window.first = context != nullptr ? position(context->events_from) : 0;
    window.count = (context != nullptr ? position(context->events_until) : unread.size()) - window.first;
    if (state.read_spy != nullptr) [[unlikely]] {
        state.read_spy->takes_events(type, window.first, window.count);
    }
    return window;
}

Observable<EventReport> World::observe_events() const {
    detail::State& state = detail::state_of(*this);
    return state.event_feed.observe(state.weak_from_this(), "events");
}

} // namespace oecs
