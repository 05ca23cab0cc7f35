#pragma once

#include <oecs/core/bounded_log.hpp>

#include <cstdint>
#include <deque>
#include <utility>

namespace oecs {

/// The newest 100,000 entries of something. Each entry has a serial, which counts from 0 and is never used again, so
/// a reader that remembers `end_serial()` finds what is new without looking at the rest.
template <class Entry> class Log {
public:
    static constexpr std::size_t capacity = BoundedLog<Entry>::default_limit;

    /// The kept entries have the serials from `first_serial()` up to, but not including, `end_serial()`.
    [[nodiscard]] std::uint64_t first_serial() const { return first_; }
    [[nodiscard]] std::uint64_t end_serial() const { return first_ + entries_.size(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    /// How many have made room for newer ones since the last `clear`.
    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }
    /// Rises whenever an entry is added, amended or cleared away.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Null if that entry is not kept. The pointer lasts as long as the entry.
    [[nodiscard]] const Entry* find(std::uint64_t serial) const {
        return serial >= first_ && serial < end_serial() ? &entries_[serial - first_] : nullptr;
    }
    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }

    /// Returns the entry's serial.
    std::uint64_t add(Entry entry) {
        entries_.push_back(std::move(entry));
        if (entries_.size() > capacity) {
            entries_.pop_front();
            ++first_;
            ++dropped_;
        }
        ++revision_;
        return end_serial() - 1;
    }

    /// Like `find`, to change the entry.
    Entry* amend(std::uint64_t serial) {
        ++revision_;
        return const_cast<Entry*>(find(serial));
    }

    void clear() {
        first_ = end_serial();
        entries_.clear();
        dropped_ = 0;
        ++revision_;
    }

private:
    std::deque<Entry> entries_;
    std::uint64_t first_ = 0;
    std::uint64_t dropped_ = 0;
    std::uint64_t revision_ = 0;
};

} // namespace oecs
