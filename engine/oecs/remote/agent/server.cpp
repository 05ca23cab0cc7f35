#include <oecs/remote/agent/detail/server.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

using std::chrono::milliseconds;

// Up to this, the game's thread hands a message to the operating system itself, so that a crash cannot lose it.
constexpr std::size_t direct_bytes = std::size_t{32} << 10U;
constexpr std::size_t read_bytes = std::size_t{64} << 10U;
constexpr std::size_t longest_first_message = std::size_t{64} << 10U;
constexpr std::size_t most_waiting_messages = 64;
constexpr std::size_t most_connections = 32;
constexpr std::size_t most_spares = 8;
constexpr std::size_t largest_spare = std::size_t{8} << 20U;
constexpr milliseconds farewell{250};
constexpr milliseconds beat{50};

} // namespace

std::optional<std::string> Connection::take() {
    const std::scoped_lock lock{mutex_};
    if (inbox_.empty()) {
        return std::nullopt;
    }
    if (inbox_.size() == most_waiting_messages) {
        server_.wake();
    }
    std::string message = std::move(inbox_.front());
    inbox_.pop_front();
    return message;
}

void Connection::send(std::string& bytes) {
    const std::scoped_lock lock{mutex_};
    const bool idle = outbox_.empty();
    if (idle && open_ && !bytes.empty() && bytes.size() <= direct_bytes) {
        bytes.erase(0, socket_.send(bytes).value_or(bytes.size()));
    }
    if (bytes.empty() || !open_) {
        bytes.clear();
        return;
    }
    backlog_ += bytes.size();
    // A copy of a few bytes keeps a large buffer from being held for their sake.
    if (bytes.size() < bytes.capacity() / 8) {
        outbox_.push_back(bytes);
    } else {
        outbox_.push_back(std::move(bytes));
        bytes = spares_.empty() ? std::string{} : std::move(spares_.back());
        spares_.resize(spares_.size() - (spares_.empty() ? 0 : 1));
    }
    bytes.clear();
    if (idle) {
        server_.wake();
    }
}

void Connection::close(std::string_view reason) {
    std::string bytes;
    write_bye(bytes, reason);
    send(bytes);
    open_ = false;
    server_.wake();
}

bool Connection::has_room() {
    const std::scoped_lock lock{mutex_};
    return inbox_.size() < most_waiting_messages;
}

bool Connection::read(std::span<char> buffer, std::size_t max_bytes) {
    const auto count = socket_.receive(buffer);
    if (!count) {
        return false;
    }
    last_heard_ = *count > 0 ? Clock::now() : last_heard_;
    std::deque<std::string> messages;
    try {
        // The limit is that of the first message only as far as its size.
        std::string_view bytes{buffer.data(), *count};
        for (; !has_spoken_ && messages.empty() && !bytes.empty(); bytes.remove_prefix(1)) {
            cutter_.feed(bytes.substr(0, 1), std::min(max_bytes, longest_first_message), messages);
        }
        cutter_.feed(bytes, max_bytes, messages);
    } catch (const std::exception& error) {
        close(error.what());
        return true;
    }
    has_spoken_ = has_spoken_ || !messages.empty();
    const std::scoped_lock lock{mutex_};
    std::ranges::move(messages, std::back_inserter(inbox_));
    return true;
}

bool Connection::write() {
    for (std::unique_lock lock{mutex_}; !outbox_.empty();) {
        // The game's thread only appends, which moves nothing.
        const std::string_view rest = std::string_view{outbox_.front()}.substr(written_);
        lock.unlock();
        const auto sent = socket_.send(rest);
        if (!sent) {
            return false;
        }
        written_ += *sent;
        backlog_ -= *sent;
        if (*sent < rest.size()) {
            break;
        }
        lock.lock();
        std::string spent = std::move(outbox_.front());
        outbox_.pop_front();
        written_ = 0;
        if (spares_.size() < most_spares && spent.capacity() > direct_bytes && spent.capacity() <= largest_spare) {
            spares_.push_back(std::move(spent));
        }
    }
    return true;
}

Server::Server(const std::string& name, const AgentOptions& options)
    : options_(options), listed_socket_(name), buffer_(read_bytes) {
    write_message(greeting_, "hello", [&](MapWriter& body) {
        body.key("protocol").unsigned_integer(protocol_version);
        body.key("name").text(name);
        body.key("process").signed_integer(process_id());
    });
    thread_ = quiet_thread([this] { run(); });
}

Server::~Server() {
    stopping_ = true;
    wake();
    thread_.join();
}

// The copy is never destroyed, because the thread may have been halfway through changing it.
void Server::abandon(std::unique_ptr<Server> copy, const Connection* client) {
    const Socket listening{copy.release()->listed_socket_.socket().descriptor()};
    const Socket connected{client != nullptr ? client->socket_.descriptor() : -1};
}

void Server::wake() const {
    (void)bell_.first.send("!");
}

std::shared_ptr<Connection> Server::take_arrival() {
    if (!has_arrivals_) {
        return nullptr;
    }
    const std::scoped_lock lock{mutex_};
    std::shared_ptr<Connection> next;
    if (!arrivals_.empty()) {
        next = std::move(arrivals_.front());
        arrivals_.pop_front();
    }
    has_arrivals_ = !arrivals_.empty();
    return next;
}

void Server::accept() {
    Socket socket = listed_socket_.socket().accept();
    if (!socket) {
        // With no descriptor left, the same client would be offered again at once.
        std::this_thread::sleep_for(milliseconds{1});
        return;
    }
    if (connections_.size() >= most_connections) {
        const auto silent =
            std::ranges::find(connections_, false, [](const auto& other) { return other->has_spoken_; });
        if (silent == connections_.end()) {
            return;
        }
        connections_.erase(silent);
    }
    std::string greeting = greeting_;
    connections_.emplace_back(std::make_shared<Connection>(*this, std::move(socket)))->send(greeting);
}

bool Server::serve(const std::shared_ptr<Connection>& connection, const Readiness& ready) {
    Connection& client = *connection;
    const Clock::time_point now = Clock::now();
    const bool had_spoken = client.has_spoken_;
    if (ready.hung_up || (ready.reads && !client.read(buffer_, options_.max_message_bytes)) || !client.write()) {
        return false;
    }
    if (client.has_spoken_ && !had_spoken) {
        const std::scoped_lock lock{mutex_};
        std::erase_if(arrivals_, [](const auto& other) { return !other->is_open(); });
        arrivals_.push_back(connection);
        has_arrivals_ = true;
    }
    if (!client.has_room()) {
        client.last_heard_ = now;
    }
    const bool is_due = client.cutter_.is_within() || !client.has_spoken_;
    if (client.is_open() && (stopping_ || (is_due && now - client.last_heard_ > options_.message_timeout))) {
        client.close(stopping_ ? game_ended : "a message was not sent to its end in time");
    }
    if (!client.is_open() && !client.closed_at_) {
        client.closed_at_ = now;
    }
    return !client.closed_at_ || (client.backlog() > 0 && now - *client.closed_at_ < farewell);
}

void Server::run() {
    std::vector<Readiness> ready;
    while (!stopping_ || !connections_.empty()) {
        ready.clear();
        bool has_deadline = false;
        for (const auto& client : connections_) {
            ready.push_back({&client->socket_, client->is_open() && client->has_room(), client->backlog() > 0});
            has_deadline = has_deadline || !client->has_spoken_ || client->cutter_.is_within() || !client->is_open();
        }
        ready.push_back({&bell_.second, true});
        ready.push_back({&listed_socket_.socket(), !stopping_});
        wait_for(ready, has_deadline ? std::optional{beat} : std::nullopt);
        if (ready[connections_.size()].reads) {
            (void)bell_.second.receive(buffer_);
        }
        for (std::size_t i = 0; i < connections_.size(); ++i) {
            if (!serve(connections_[i], ready[i])) {
                connections_[i]->open_ = false;
                connections_[i]->socket_.shut_down();
                connections_[i].reset();
            }
        }
        std::erase(connections_, nullptr);
        if (ready.back().reads && !stopping_) {
            accept();
        }
    }
}

} // namespace oecs::detail
