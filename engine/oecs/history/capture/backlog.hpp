#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

namespace oecs::detail {

/// The kinds of record in a backlog. capture_records.hpp has their bytes.
enum class RecordKind : std::uint32_t { Rows, Post, End, Keyframe, Wrap };

/// A ring of records that the game's thread has written and the recorder has yet to work through. A thread of its own
/// does that once enough has gathered; `settle` does the rest on the caller's. If the ring is a mapping of the
/// recording, a record stays in it until the file has its step, so a game that is killed loses none.
///
/// A position counts all the bytes that have gone through the ring. Only the game's thread calls the members.
class Backlog {
public:
    static constexpr std::size_t capacity = std::size_t{8} << 20U;
    /// No more than this may be asked of `begin`.
    static constexpr std::size_t largest_record = capacity / 8;

    /// Whoever takes the records, on one thread at a time.
    class Reader {
    public:
        /// `end` is the position after the record.
        virtual void take(RecordKind kind, std::string_view bytes, std::uint64_t end) = 0;
        /// The position from which the records are still needed, if the ring is mapped.
        [[nodiscard]] virtual std::uint64_t needed_from() const = 0;
        /// Writes what it has made of all whole steps to the file.
        virtual void write_out() = 0;

    protected:
        ~Reader() = default;
    };

    explicit Backlog(Reader& reader);
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;
    /// Drops the records that are left.
    ~Backlog();

    /// Returns room for a record of at most `most` bytes, after waiting for it if the ring is full.
    [[nodiscard]] char* begin(std::size_t most) {
        const std::size_t needed = sizeof(Head) + most + sizeof(std::uint64_t);
        if (end_ + needed > room_until_) [[unlikely]] {
            make_room(needed);
        }
        return ring_.get() + end_ % capacity + sizeof(Head);
    }
    /// Adds the record that `begin` gave room for, which has turned out to have `size` bytes.
    void finish(RecordKind kind, std::size_t size);
    /// Adds a record of any size.
    void add(RecordKind kind, std::string_view bytes);

    /// Returns when the reader has taken all records. Until the next is added, the caller may use what the reader uses.
    /// On the backlog's own thread it does nothing.
    void settle() {
        if (!is_own_thread() && std::exchange(is_unsettled_, false)) {
            take_all_here();
        }
    }
    /// Whoever takes the records calls `follower` after each of the kind End, and `job` after those so far. Both may
    /// use what the reader uses.
    void follow(std::function<void()> follower);
    void after_records(std::function<void()> job);
    /// While this is set, the thread looks for records every few milliseconds, so that nobody has to wake it.
    void set_prompt(bool is_prompt);

    [[nodiscard]] std::uint64_t bytes_added() const { return bytes_added_; }
    /// Whether the reader has taken all records. Any thread may ask.
    [[nodiscard]] bool is_caught_up() const { return finished_ >= published_; }

    /// Goes on in this mapping of `capacity` bytes or, given null, in memory. It must be settled. Returns the position.
    std::uint64_t move_to(std::shared_ptr<char> mapping);
    /// Ends the thread for good. From then on, the records are taken by `settle`, and when the ring is full.
    void end_thread();
    [[nodiscard]] bool has_thread() const { return thread_.joinable(); }
    /// Whether a step has been too large to stay in the mapping, since this was last asked.
    [[nodiscard]] bool take_overrun() { return std::exchange(has_overrun_, false); }
    /// What the reader has thrown, after which it is given no more records. Ask it while the backlog is settled.
    [[nodiscard]] std::exception_ptr failure() const { return failure_; }
    [[nodiscard]] bool has_failed() const { return has_failed_.load(std::memory_order_relaxed); }

    /// Gives `take` the records that a copy of a ring holds from that position on, for as long as they are whole.
    static void recover(std::string_view ring, std::uint64_t position,
                        const std::function<void(RecordKind, std::string_view)>& take);

private:
    struct Head {
        /// It is written last, and tells the record from what an earlier lap has left.
        std::uint64_t position;
        std::uint64_t check;
        std::uint32_t size;
        RecordKind kind;
    };

    static bool is_own_thread();
    void make_room(std::size_t needed);
    void wake();
    void take_all_here();
    void take(RecordKind kind, std::string_view bytes);
    void take_until(std::uint64_t end);
    void take_all();
    void work();

    Reader& reader_;
    std::shared_ptr<char> memory_;
    std::shared_ptr<char> ring_;
    bool is_mapped_ = false;

    // These belong to the game's thread.
    std::uint64_t end_ = capacity;
    std::uint64_t room_until_ = capacity;
    std::uint64_t woken_at_ = capacity;
    std::uint64_t bytes_added_ = 0;
    bool is_unsettled_ = false;
    bool has_overrun_ = false;
    std::thread thread_;

    alignas(64) std::atomic<std::uint64_t> published_{capacity};
    alignas(64) std::atomic<std::uint64_t> released_{capacity};
    std::atomic<std::uint64_t> finished_{capacity};
    std::atomic<bool> has_failed_{false};

    /// Whoever takes records holds this.
    std::mutex taking_;
    std::uint64_t taken_ = capacity;
    std::exception_ptr failure_;
    std::function<void()> follower_;

    std::mutex waking_;
    std::condition_variable wakes_;
    bool has_work_ = false;
    bool is_prompt_ = false;
    bool stops_ = false;
    /// Each job comes with the position that it waits for.
    std::deque<std::pair<std::uint64_t, std::function<void()>>> jobs_;
};

} // namespace oecs::detail
