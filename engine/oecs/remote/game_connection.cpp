#include <oecs/remote/game_connection.hpp>

namespace oecs::detail {

namespace {

constexpr std::size_t receive_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_held_bytes = std::size_t{16} << 20U;
// After this, a game that hangs within a tick is shown as far as it got.
constexpr std::chrono::milliseconds longest_hold{250};

} // namespace

bool ends_batch(std::string_view message) {
    return message.starts_with("\x92\xA5state");
}

GameConnection::GameConnection(const std::filesystem::path& path) : buffer_(receive_bytes) {
    std::error_code error;
    socket_ = Socket::connect(path, error);
    if (!socket_) {
        // A Unix socket connects at once or not at all, and says to try again while its queue is full.
        throw Error{error == std::errc::connection_refused ? "nothing listens there"
                    : error == std::errc::resource_unavailable_try_again
                        ? "the game takes no connection; it may be stopped in a debugger"
                        : error.message()};
    }
}

void GameConnection::flush() {
    if (!out_.empty()) {
        // That the other side is gone shows in reading, after what it sent last.
        written_ += socket_.send(std::string_view{out_}.substr(written_)).value_or(out_.size() - written_);
    }
    if (written_ == out_.size()) {
        out_ = {};
        written_ = 0;
    }
}

void GameConnection::flush_within(std::chrono::milliseconds limit) {
    const Clock::time_point end = Clock::now() + limit;
    for (flush(); !out_.empty() && Clock::now() < end; flush()) {
        Readiness wanted{&socket_, false, true};
        wait_for({&wanted, 1}, std::chrono::ceil<std::chrono::milliseconds>(std::max(end - Clock::now(), {})));
    }
}

bool GameConnection::receive() {
    const auto count = socket_.receive(buffer_);
    closed_ = !count;
    if (count.value_or(0) == 0) {
        return false;
    }
    last_heard_ = Clock::now();
    std::size_t index = messages_.size();
    cutter_.feed({buffer_.data(), *count}, ~std::uint32_t{0}, messages_);
    for (; index < messages_.size(); ++index) {
        held_bytes_ += messages_[index].size();
        if (ends_batch(messages_[index]) || held_bytes_ > most_held_bytes) {
            ready_ = index + 1;
            held_bytes_ = 0;
        }
    }
    return true;
}

std::optional<std::string> GameConnection::take() {
    // A message of any size must not hold the caller up.
    constexpr int most_reads = 32;
    for (int reads = 0; ready_ == 0 && !closed_ && reads < most_reads && receive(); ++reads) {
    }
    if (ready_ == 0 && (closed_ || Clock::now() - last_heard_ > longest_hold)) {
        ready_ = messages_.size();
        held_bytes_ = 0;
    }
    if (ready_ == 0) {
        return std::nullopt;
    }
    std::string message = std::move(messages_.front());
    messages_.pop_front();
    --ready_;
    return message;
}

Socket GameConnection::end() {
    socket_.shut_down();
    return std::move(socket_);
}

void GameConnection::wait(Clock::duration limit) const {
    if (ready_ == 0 && !closed_) {
        Readiness wanted{&socket_, true, !out_.empty()};
        wait_for({&wanted, 1},
                 std::chrono::ceil<std::chrono::milliseconds>(std::min<Clock::duration>(limit, longest_hold)));
    }
}

} // namespace oecs::detail
