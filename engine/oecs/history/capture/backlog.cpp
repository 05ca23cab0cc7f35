#include <oecs/history/capture/backlog.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/schema/bytes.hpp>

#include <algorithm>
#include <csignal>

namespace oecs::detail {

namespace {

// The thread is woken when this much has gathered, since each waking costs the game's thread a system call.
constexpr std::uint64_t waking_bytes = std::uint64_t{512} << 10U;
constexpr std::chrono::milliseconds prompt_interval{4};

thread_local bool is_backlog_thread = false;

// The caller holds the records, so whatever `action` reads must not wait for them.
void call_as_backlog(const std::function<void()>& action) {
    const AtExit restore{[before = std::exchange(is_backlog_thread, true)] { is_backlog_thread = before; }};
    action();
}

constexpr std::uint64_t padded(std::uint64_t size) {
    return (size + 7) / 8 * 8;
}

// A killed process leaves every byte that it wrote, but a power cut, or a copy of a file that is in use, can leave some
// sectors as an earlier lap had them. A word from each sector tells those, at next to no cost.
std::uint64_t check_of(const char* bytes, std::size_t size, std::uint64_t position) {
    constexpr std::size_t sector = 512;
    std::uint64_t check = position + size;
    for (std::size_t at = 0; at < size; at += sector) {
        check = check * 31 + value_at<std::uint64_t>(bytes + at);
    }
    return size > 0 ? check * 31 + value_at<std::uint64_t>(bytes + padded(size) - 8) : check;
}

} // namespace

// The memory is not filled in, so that only the part which is used takes any.
Backlog::Backlog(Reader& reader)
    : reader_(reader), memory_(new char[capacity], std::default_delete<char[]>{}), ring_(memory_) {}

Backlog::~Backlog() {
    end_thread();
}

void Backlog::end_thread() {
    {
        const std::scoped_lock lock{waking_};
        stops_ = true;
    }
    if (thread_.joinable()) {
        wakes_.notify_one();
        thread_.join();
    }
}

bool Backlog::is_own_thread() {
    return is_backlog_thread;
}

void Backlog::finish(RecordKind kind, std::size_t size) {
    char* const place = ring_.get() + end_ % capacity;
    Head head{.position = 0, .check = 0, .size = static_cast<std::uint32_t>(size), .kind = kind};
    if (is_mapped_ && kind != RecordKind::Wrap) {
        head.check = check_of(place + sizeof head, size, end_);
    }
    std::memcpy(place, &head, sizeof head);
    std::atomic_signal_fence(std::memory_order_release);
    std::memcpy(place, &end_, sizeof end_);
    end_ += sizeof head + padded(size);
    published_.store(end_, std::memory_order_release);
    bytes_added_ += kind != RecordKind::Wrap ? sizeof head + size : 0;
    is_unsettled_ = true;
    if (end_ - woken_at_ >= waking_bytes) [[unlikely]] {
        wake();
    }
}

void Backlog::add(RecordKind kind, std::string_view bytes) {
    if (bytes.size() <= largest_record) {
        bytes.copy(begin(bytes.size()), bytes.size());
        finish(kind, bytes.size());
        return;
    }
    // The reader takes it at once. The gap that stands for it ends whatever a crash would leave to be recovered.
    (void)begin(0);
    const std::scoped_lock lock{taking_};
    take_all();
    has_overrun_ = is_mapped_;
    end_ = taken_ = end_ + sizeof(Head);
    published_ = end_;
    bytes_added_ += bytes.size();
    if (!failure_) {
        take(kind, bytes);
    }
    finished_ = end_;
}

void Backlog::make_room(std::size_t needed) {
    const auto wait_for = [&](std::uint64_t end) {
        const auto has_room = [&] { return end <= released_.load(std::memory_order_acquire) + capacity; };
        if (has_room()) {
            return;
        }
        const std::scoped_lock lock{taking_};
        take_all();
        if (!has_room() && !failure_) {
            reader_.write_out();
            take_until(end_);
        }
        if (!has_room()) {
            has_overrun_ = true;
            released_ = end_;
        }
    };
    // A record is never split, and what is left of a lap always has room for a head.
    const std::uint64_t lap_end = (end_ / capacity + 1) * capacity;
    if (end_ + needed + sizeof(Head) > lap_end) {
        wait_for(lap_end);
        finish(RecordKind::Wrap, lap_end - end_ - sizeof(Head));
    }
    wait_for(end_ + needed);
    room_until_ =
        std::min(released_.load(std::memory_order_acquire) + capacity, (end_ / capacity + 1) * capacity - sizeof(Head));
}

void Backlog::wake() {
    woken_at_ = end_;
    if (stops_) {
        return;
    }
    if (!thread_.joinable()) {
#ifndef _WIN32
        // The game's signals are not for this thread, which starts with the mask of the one that makes it.
        sigset_t blocked;
        sigset_t before;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
            sigdelset(&blocked, fault);
        }
        pthread_sigmask(SIG_SETMASK, &blocked, &before);
        const AtExit restore{[&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); }};
#endif
        try {
            thread_ = std::thread{[this] { work(); }};
        } catch (const std::system_error&) {
            return; // the game's thread takes the records itself when the ring is full
        }
    }
    {
        const std::scoped_lock lock{waking_};
        has_work_ = true;
    }
    wakes_.notify_one();
}

void Backlog::follow(std::function<void()> follower) {
    settle();
    const std::scoped_lock lock{taking_};
    follower_ = std::move(follower);
}

void Backlog::after_records(std::function<void()> job) {
    {
        const std::scoped_lock lock{waking_};
        jobs_.emplace_back(end_, std::move(job));
    }
    is_unsettled_ = true;
    if (!has_thread()) {
        settle();
    } else if (!is_prompt_) {
        wake();
    }
}

void Backlog::set_prompt(bool is_prompt) {
    {
        const std::scoped_lock lock{waking_};
        is_prompt_ = is_prompt;
    }
    is_prompt ? wake() : settle();
}

void Backlog::work() {
    is_backlog_thread = true;
    for (;;) {
        {
            std::unique_lock lock{waking_};
            const auto is_woken = [&] { return has_work_ || stops_; };
            is_prompt_ ? (void)wakes_.wait_for(lock, prompt_interval, is_woken) : wakes_.wait(lock, is_woken);
            if (stops_) {
                return;
            }
            has_work_ = false;
        }
        const std::scoped_lock lock{taking_};
        take_all();
    }
}

void Backlog::take_all_here() {
    const std::scoped_lock lock{taking_};
    take_all();
    // Going on from the start of the ring keeps it in the processor's cache.
    if (!is_mapped_ && end_ % capacity > waking_bytes / 8) {
        end_ = taken_ = (end_ / capacity + 1) * capacity;
        published_ = finished_ = released_ = room_until_ = end_;
    }
    woken_at_ = end_;
}

void Backlog::take_all() {
    for (;;) {
        std::unique_lock lock{waking_};
        if (jobs_.empty()) {
            // A job that comes later waits for a position from here on.
            const std::uint64_t end = published_.load(std::memory_order_acquire);
            lock.unlock();
            // With nothing to take, the game's thread may be using the reader.
            if (taken_ < end || !is_own_thread()) {
                take_until(end);
            }
            return;
        }
        const auto [position, job] = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        take_until(position);
        if (!failure_) {
            call_as_backlog(job);
        }
    }
}

void Backlog::take(RecordKind kind, std::string_view bytes) {
    reader_.take(kind, bytes, taken_);
    if (kind == RecordKind::End && follower_) {
        call_as_backlog(follower_);
    }
}

void Backlog::take_until(std::uint64_t end) {
    const auto release = [&] {
        const std::uint64_t needed = is_mapped_ && !failure_ ? std::min(reader_.needed_from(), taken_) : taken_;
        released_.store(std::max(needed, released_.load(std::memory_order_relaxed)), std::memory_order_release);
    };
    try {
        for (std::uint64_t released_at = taken_; taken_ < end && !failure_;) {
            const char* place = ring_.get() + taken_ % capacity;
            const auto head = value_at<Head>(place);
            taken_ += sizeof head + padded(head.size);
            if (head.kind != RecordKind::Wrap) {
                take(head.kind, {place + sizeof head, head.size});
            }
            if (is_mapped_ && head.kind == RecordKind::End &&
                taken_ - std::min(reader_.needed_from(), taken_) > capacity / 3) {
                reader_.write_out();
            }
            if (taken_ - released_at >= waking_bytes) {
                released_at = taken_;
                release();
            }
        }
    } catch (...) {
        failure_ = std::current_exception();
        has_failed_ = true;
    }
    finished_ = taken_ = std::max(taken_, end);
    release();
}

std::uint64_t Backlog::move_to(std::shared_ptr<char> mapping) {
    const std::scoped_lock lock{taking_};
    is_mapped_ = mapping != nullptr;
    ring_ = is_mapped_ ? std::move(mapping) : memory_;
    end_ = taken_ = woken_at_ = (end_ / capacity + 1) * capacity;
    published_ = finished_ = released_ = room_until_ = end_;
    return end_;
}

void Backlog::recover(std::string_view ring, std::uint64_t position,
                      const std::function<void(RecordKind, std::string_view)>& take) {
    for (const std::uint64_t lap_end = position + capacity; ring.size() == capacity && position < lap_end;) {
        const std::string_view rest = ring.substr(position % capacity);
        const auto head = rest.size() >= sizeof(Head) ? value_at<Head>(rest.data()) : Head{};
        if (head.position != position || rest.size() < sizeof head + padded(head.size) ||
            (head.kind != RecordKind::Wrap && head.check != check_of(rest.data() + sizeof head, head.size, position))) {
            return;
        }
        if (head.kind != RecordKind::Wrap) {
            take(head.kind, rest.substr(sizeof head, head.size));
        }
        position += sizeof head + padded(head.size);
    }
}

} // namespace oecs::detail
