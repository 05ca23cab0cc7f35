#pragma once

#include <oecs/core/writer.hpp>
#include <oecs/schema/value.hpp>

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

/// Some of the events of one type. They are found by position at each step, because emitting may move them.
struct EventWindow {
    const std::vector<std::vector<StoredEvent>>* by_type = nullptr;
    std::size_t type = 0;
    std::size_t first = 0;
    std::size_t count = 0;

    /// Throws if a tick, load or copy has taken the event away.
    [[nodiscard]] ValueView at(std::size_t index) const;
};

} // namespace detail

/// What `World::events` returns: copies of events, in the order in which they were emitted. T is the event's type, or
/// Value for one that is asked for by TypeId.
template <class T> class Events {
public:
    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = T;
        using reference = T;
        using pointer = void;
        using iterator_category = std::input_iterator_tag;

        Iterator() = default;
        Iterator(const Events& range, std::size_t index) : range_(&range), index_(index) {}

        T operator*() const { return (*range_)[index_]; }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {*range_, index_++}; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }

    private:
        const Events* range_ = nullptr;
        std::size_t index_ = 0;
    };

    explicit Events(detail::EventWindow window) : window_(window) {}

    [[nodiscard]] std::size_t size() const { return window_.count; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, size()}; }

    T operator[](std::size_t index) const {
        if constexpr (std::is_same_v<T, Value>) {
            return Value{window_.at(index)};
        } else {
            return window_.at(index).template as<T>();
        }
    }

private:
    detail::EventWindow window_;
};

} // namespace oecs
