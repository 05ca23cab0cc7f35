#pragma once

#include <oecs/types/concepts.hpp>

namespace oecs {

class ValueView;

namespace detail {

struct Binding;
struct RunProgress;

/// Some of the events of one type. They are found by position at each step, because emitting may move them.
struct EventWindow {
    const RunProgress* progress = nullptr;
    size_t type = 0;
    size_t first = 0;
    size_t count = 0;

    /// These return the event at an index, and throw if a tick, load or copy has taken it away.
    [[nodiscard]] ValueView view(size_t index) const;
    [[nodiscard]] const void* at(size_t index, const Type& wanted) const;
};

template <class T> struct EventCopy {
    static T at(const EventWindow& window, size_t index) {
        return *static_cast<const T*>(window.at(index, type_of<T>()));
    }
};

} // namespace detail

/// What `World::events` returns: copies of events, in the order in which they were emitted. T is the event's type, or
/// Value for one that is asked for by TypeId.
template <class T> class Events {
public:
    /// An iterator is valid for as long as its range is.
    class Iterator {
    public:
        using difference_type = ptrdiff_t;
        using value_type = T;
        using reference = T;
        using pointer = void;

        Iterator() = default;
        Iterator(const Events& range, size_t index) : range_(&range), index_(index) {}

        T operator*() const { return (*range_)[index_]; }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {*range_, index_++}; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }

    private:
        const Events* range_ = nullptr;
        size_t index_ = 0;
    };

    explicit Events(detail::EventWindow window) : window_(window) {}

    /// Counts the events in the range. What is emitted after the range was made is not in it.
    [[nodiscard]] size_t size() const { return window_.count; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Iterator begin() const { return {*this, 0}; }
    [[nodiscard]] Iterator end() const { return {*this, size()}; }

    /// Returns a copy of the event at an index. Throws if a tick, load or copy has taken it away.
    T operator[](size_t index) const { return detail::EventCopy<T>::at(window_, index); }

private:
    friend struct detail::Binding;

    detail::EventWindow window_;
};

} // namespace oecs
