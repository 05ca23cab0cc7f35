#pragma once

#include <oecs/types/error.hpp>

#include <cstdint>
#include <deque>
#include <utility>

namespace oecs {

/// The newest entries of something, oldest first. Each has a serial, which counts from 0 and is never used again, so a
/// reader that remembers `end_serial()` finds what is new without looking at the rest. A reference to an entry lasts
/// as long as the entry is kept.
template <class Entry> class Log {
public:
    static constexpr std::size_t default_limit = 100'000;

    /// A log keeps at most `limit` entries, and at least one.
    Log() = default;
    explicit Log(std::size_t limit) : limit_(limit > 0 ? limit : 1) {}

    /// These count and list the entries that are still kept.
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }
    /// These return an entry by position, where the oldest is 0. They throw if there is no such entry.
    const Entry& operator[](std::size_t index) const {
        if (index >= size()) {
            throw Error{"the log has no entry at that index"};
        }
        return entries_[index];
    }
    [[nodiscard]] const Entry& front() const { return (*this)[0]; }
    [[nodiscard]] const Entry& back() const { return (*this)[size() - 1]; }

    /// The kept entries have the serials from `first_serial()` up to, but not including, `end_serial()`.
    [[nodiscard]] std::uint64_t first_serial() const { return first_; }
    [[nodiscard]] std::uint64_t end_serial() const { return first_ + size(); }
    /// Returns the entry with that serial, or null if it is not kept.
    [[nodiscard]] const Entry* find(std::uint64_t serial) const {
        return serial >= first_ && serial < end_serial() ? &entries_[serial - first_] : nullptr;
    }
    /// Calls `visit(entry)` for each entry from the serial `next` on, and moves `next` past them. Entries that are
    /// added during the call are left for the next one.
    template <class Visit> void for_each_new(std::uint64_t& next, Visit&& visit) const {
        const std::uint64_t until = end_serial();
        const std::uint64_t from = std::exchange(next, until);
        for (std::uint64_t serial = from > first_ && from <= until ? from : first_; serial < until; ++serial) {
            if (const Entry* entry = find(serial)) {
                visit(*entry);
            }
        }
    }

    /// Counts the entries that have been dropped to make room for newer ones since the last `clear`.
    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }
    /// Returns a number that rises whenever an entry is added, amended or cleared away.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Adds an entry, dropping the oldest if the log is full, and returns the new one's serial.
    std::uint64_t add(Entry entry) {
        entries_.push_back(std::move(entry));
        if (size() > limit_) {
            entries_.pop_front();
            ++first_;
            ++dropped_;
        }
        ++revision_;
        return end_serial() - 1;
    }
    /// Returns the entry with that serial for changing, or null if it is not kept.
    Entry* amend(std::uint64_t serial) {
        ++revision_;
        return const_cast<Entry*>(find(serial));
    }
    /// Removes all entries. Serials go on from where they were.
    void clear() {
        first_ = end_serial();
        entries_.clear();
        dropped_ = 0;
        ++revision_;
    }

private:
    std::deque<Entry> entries_;
    std::size_t limit_ = default_limit;
    std::uint64_t first_ = 0;
    std::uint64_t dropped_ = 0;
    std::uint64_t revision_ = 0;
};

} // namespace oecs
