#pragma once

#include <oecs/types/error.hpp>

#include <cstdint>
#include <vector>

namespace oecs {

/// Keeps the newest entries, up to a limit, and counts those that it has dropped.
template <class T> class BoundedLog {
public:
    static constexpr std::size_t default_limit = 100'000;

    class Iterator {
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = T;

        Iterator() = default;
        Iterator(const BoundedLog* log, std::size_t index) : log_(log), index_(index) {}
        const T& operator*() const { return (*log_)[index_]; }
        const T* operator->() const { return &**this; }
        Iterator& operator++() {
            ++index_;
            return *this;
        }
        Iterator operator++(int) { return {log_, index_++}; }
        friend bool operator==(const Iterator&, const Iterator&) = default;

    private:
        const BoundedLog* log_ = nullptr;
        std::size_t index_ = 0;
    };

    BoundedLog() = default;
    explicit BoundedLog(std::size_t limit) : limit_(limit > 0 ? limit : 1) {}

    void push_back(T entry) {
        if (entries_.size() < limit_) {
            entries_.push_back(std::move(entry));
        } else {
            entries_[oldest_] = std::move(entry);
            oldest_ = (oldest_ + 1) % limit_;
            ++dropped_;
        }
        ++total_;
    }
    void clear() {
        entries_.clear();
        oldest_ = 0;
        dropped_ = 0;
    }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    /// How many have made room for newer ones since the last `clear`.
    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }
    /// How many were ever added. It never falls, so the difference between two readings is the number of new entries.
    [[nodiscard]] std::uint64_t total() const { return total_; }

    /// The oldest is 0. Throws if there is no such entry.
    const T& operator[](std::size_t index) const {
        if (index >= size()) {
            throw Error{"the log has no entry at that index"};
        }
        return entries_[(oldest_ + index) % size()];
    }
    [[nodiscard]] const T& front() const { return (*this)[0]; }
    [[nodiscard]] const T& back() const { return (*this)[size() - 1]; }
    [[nodiscard]] Iterator begin() const { return {this, 0}; }
    [[nodiscard]] Iterator end() const { return {this, size()}; }

private:
    std::vector<T> entries_;
    std::size_t limit_ = default_limit;
    std::size_t oldest_ = 0;
    std::uint64_t dropped_ = 0;
    std::uint64_t total_ = 0;
};

} // namespace oecs
