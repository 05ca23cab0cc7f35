#pragma once

#include <oecs/remote/protocol.hpp>
#include <oecs/remote/socket.hpp>

#include <vector>

namespace oecs::detail {

/// A client's end of a connection. It hands messages out in whole batches, each of which ends with the game at rest,
/// unless the rest of a batch is long in coming. Only `wait` and `flush_within` block.
class GameConnection {
public:
    using Clock = std::chrono::steady_clock;

    /// Throws if nothing listens there.
    explicit GameConnection(const std::filesystem::path& path);

    [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
    /// Where messages are appended, for `flush`.
    [[nodiscard]] std::string& out() { return out_; }
    /// Sends as much as the operating system takes.
    void flush();
    /// Goes on sending until all is sent, or the time is up.
    void flush_within(std::chrono::milliseconds limit);

    /// The next message that is ready. Throws if the bytes are no message.
    std::optional<std::string> take();
    /// Whether the other side is gone, and all that it sent has been taken.
    [[nodiscard]] bool is_over() const { return closed_ && messages_.empty(); }
    /// Whether there is something to take or to flush.
    [[nodiscard]] bool has_work() const { return ready_ > 0 || closed_ || !out_.empty(); }
    /// When bytes last arrived.
    [[nodiscard]] Clock::time_point last_heard() const { return last_heard_; }
    /// Ends the connection, and gives up its socket.
    Socket end();
    void wait(Clock::duration limit) const;

private:
    /// Returns false if nothing has arrived.
    bool receive();

    Socket socket_;
    std::string out_;
    std::size_t written_ = 0;
    std::vector<char> buffer_;
    MessageCutter cutter_;
    std::deque<std::string> messages_;
    /// How many of them are ready, and the bytes of the others.
    std::size_t ready_ = 0;
    std::size_t held_bytes_ = 0;
    bool closed_ = false;
    Clock::time_point last_heard_ = Clock::now();
};

/// Whether it is a `state` message, as an agent writes one.
bool ends_batch(std::string_view message);

} // namespace oecs::detail
