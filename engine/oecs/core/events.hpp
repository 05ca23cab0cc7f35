#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/schema/value.hpp>
#include <oecs/types/events.hpp>

namespace oecs {

/// What `World::observe_events` reports.
struct EventReport {
    Value value{};
    Writer sender{};
};

namespace detail {

struct StoredEvent {
    /// Counts a world's events of all types, from 0.
    std::uint64_t serial = 0;
    Value value{};
};

template <> struct EventCopy<Value> {
    static Value at(const EventWindow& window, std::size_t index) { return Value{window.view(index)}; }
};

} // namespace detail

} // namespace oecs
