#pragma once

#include <oecs/remote/agent.hpp>
#include <oecs/remote/protocol.hpp>
#include <oecs/remote/socket_folder.hpp>

#include <atomic>
#include <mutex>

namespace oecs::detail {

class Server;

/// One client, as the game's thread sees it. No member waits for the client.
class Connection {
public:
    Connection(Server& server, Socket socket) : server_(server), socket_(std::move(socket)) {}

    /// The next whole message, if there is one.
    std::optional<std::string> take();
    /// Takes whole messages from `bytes`, and leaves an empty buffer there.
    void send(std::string& bytes);
    /// How many bytes the operating system has yet to take.
    [[nodiscard]] std::size_t backlog() const { return backlog_; }

    /// Tells the client why, if it still reads, and ends the connection.
    void close(std::string_view reason);
    [[nodiscard]] bool is_open() const { return open_; }

private:
    friend class Server;
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool has_room();
    /// These two move bytes to and from the socket, and return false once the client is gone.
    bool read(std::span<char> buffer, std::size_t max_bytes);
    bool write();

    Server& server_;
    const Socket socket_;
    std::atomic<bool> open_ = true;
    std::atomic<std::size_t> backlog_ = 0;

    std::mutex mutex_;
    std::deque<std::string> inbox_;
    std::deque<std::string> outbox_;
    /// Buffers that have been sent. Using them again spares the game the cost of new memory.
    std::vector<std::string> spares_;

    // Only the server's thread uses these.
    std::size_t written_ = 0; ///< of the first in the outbox
    MessageCutter cutter_;
    bool has_spoken_ = false;
    Clock::time_point last_heard_ = Clock::now();
    std::optional<Clock::time_point> closed_at_;
};

/// Listens, greets and moves bytes, on a thread of its own.
class Server {
public:
    Server(const std::string& name, const AgentOptions& options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Gives the connections that have been closed a moment to take what is left.
    ~Server();

    /// Ends the copy of a server that `fork` has made, which has no thread, and leaves the parent's sockets working.
    static void abandon(std::unique_ptr<Server> copy, const Connection* client);

    [[nodiscard]] const std::filesystem::path& path() const { return listed_socket_.path(); }
    /// The next connection whose first message has come, or null.
    std::shared_ptr<Connection> take_arrival();

private:
    friend class Connection;
    using Clock = Connection::Clock;

    void wake() const;
    void run();
    void accept();
    /// Returns false when it is done with the connection.
    bool serve(const std::shared_ptr<Connection>& connection, const Readiness& ready);

    const AgentOptions options_;
    const ListedSocket listed_socket_;
    const std::pair<Socket, Socket> bell_ = Socket::pair();
    std::string greeting_;
    std::atomic<bool> stopping_ = false;

    std::atomic<bool> has_arrivals_ = false;
    std::mutex mutex_;
    std::deque<std::shared_ptr<Connection>> arrivals_;

    std::vector<std::shared_ptr<Connection>> connections_;
    std::vector<char> buffer_;
    std::thread thread_;
};

} // namespace oecs::detail
