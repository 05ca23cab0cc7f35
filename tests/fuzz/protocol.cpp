// Both ends of the agent's protocol, each over a socket in the scratch folder. An input is messages without their
// sizes. Among those for a mirror, a number stands for the action that the session takes once they have been sent.
#include <fuzz/game.hpp>

#include <oecs/history/history.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/remote/protocol.hpp>
#include <oecs/remote/socket.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

namespace fuzz {

namespace {

using namespace std::chrono_literals;
using oecs::detail::MapWriter;
using oecs::detail::Socket;
using oecs::detail::write_message;

constexpr std::size_t size_bytes = 5;

void append_framed(std::string& out, std::string_view message) {
    const std::size_t start = oecs::detail::begin_message(out, "");
    out.resize(start + size_bytes);
    oecs::detail::end_message(out.append(message), start);
}

std::string unframed(std::string_view bytes) {
    std::deque<std::string> messages;
    oecs::detail::MessageCutter{}.feed(bytes, bytes.size(), messages);
    std::string all;
    std::ranges::for_each(messages, [&](const std::string& message) { all += message; });
    return all;
}

Socket listen() {
    std::filesystem::remove(scratch_folder() / "game");
    return Socket::listen(scratch_folder() / "game");
}

Socket connect(const oecs::Agent& agent) {
    std::error_code error;
    Socket socket = Socket::connect(agent.socket(), error);
    require(!error, "an agent takes a connection");
    return socket;
}

void await(const Socket& socket, std::optional<std::chrono::milliseconds> limit) {
    oecs::detail::Readiness wanted{&socket, true};
    oecs::detail::wait_for({&wanted, 1}, limit);
}

/// Sends as much as is taken, and leaves the rest in `bytes`.
void send(const Socket& socket, std::string& bytes) {
    bytes.erase(0, bytes.empty() ? 0 : socket.send(bytes).value_or(bytes.size()));
}

/// Appends what has arrived. Returns false once the other side is gone.
bool receive(const Socket& socket, std::string& bytes) {
    std::array<char, 4096> buffer;
    std::optional<std::size_t> count;
    while ((count = socket.receive(buffer)).value_or(0) > 0) {
        bytes.append(buffer.data(), *count);
    }
    return count.has_value();
}

struct ServedGame {
    /// A light game has played for a while, and has that for its inspector as a recording.
    explicit ServedGame(std::uint64_t animals, bool is_light = false)
        : game((scratch_folder(), game_name), animals),
          agent(game.world(), game.systems(), game_name,
                is_light ? oecs::AgentOptions{.max_bytes = 1U << 16U, .light = true} : oecs::AgentOptions{}) {
        for (int tick = 0; is_light && tick < 8; ++tick) {
            game.systems().run_timed(0.5F);
        }
        // So that the conversation has a selection, and the moments to draw.
        agent.select(oecs::Entity::singleton);
        (void)agent.shown_world();
    }

    oecs::GameInstance game;
    oecs::Agent agent;
};

bool read_requests(std::string_view input) {
    succeeds([&] { (void)unframed(input); });
    // The refusal of this request names it, which tells that all before it have been served.
    constexpr std::string_view last_request = "no more requests";
    std::string out;
    std::ranges::for_each(values_of(input), [&](std::string_view message) { append_framed(out, message); });
    write_message(out, last_request, [](MapWriter& body) { body.key("id").unsigned_integer(0); });

    ServedGame served{few_animals, input.size() % 2 == 0};
    const Socket socket = connect(served.agent);
    std::string in;
    bool is_open = true;
    while (is_open && in.find(last_request) == std::string::npos) {
        send(socket, out);
        await(socket, 1ms);
        served.agent.poll();
        is_open = receive(socket, in);
    }
    served.game.systems().run_timed(0.5F);
    look_at(served.agent.shown_world());
    (void)served.agent.shown_shapes();
    require_round_trip(served.game.world());
    return is_open;
}

bool is_action(std::string_view value) {
    return static_cast<std::uint8_t>(value.front()) < actions().size();
}

void take_action(oecs::Session& session, std::size_t action) {
    actions()[action](session);
    session.attachment()->select(session.world().find(static_cast<std::uint32_t>(action)));
}

bool read_news(std::string_view input) {
    const std::vector<std::string_view> values = values_of(input);
    auto next = values.begin();
    bool has_snapshot = false;
    const auto next_batch = [&] {
        std::string out;
        for (; next != values.end() && !is_action(*next); ++next) {
            append_framed(out, *next);
            has_snapshot =
                has_snapshot || next->starts_with("\x92\xA8snapshot") || next->starts_with("\x92\xA9recording");
        }
        // Without this, a mirror would wait for the rest of the batch.
        write_message(out, "state", [](MapWriter& body) { body.key("paused").boolean(true); });
        return out;
    };

    const Socket listening = listen();
    std::future<Socket> greeting = std::async(std::launch::async, [&] {
        await(listening, std::nullopt);
        Socket accepted = listening.accept();
        (void)accepted.send(next_batch());
        return has_snapshot ? std::move(accepted) : Socket{};
    });
    std::unique_ptr<oecs::Session> session;
    if (!succeeds([&] { session = oecs::attach((scratch_folder() / "game").string()); })) {
        return false;
    }
    const Socket socket = greeting.get();
    oecs::Attachment& attachment = *session->attachment();
    attachment.set_patience(2ms);
    while (attachment.update(1h), next != values.end()) {
        const auto action = static_cast<std::uint8_t>(next++->front());
        (void)socket.send(next_batch());
        succeeds([&] { take_action(*session, action); });
    }
    look_at(session->world());
    succeeds([&] { (void)oecs::save_to_bytes(session->world()); });
    succeeds([&] { session->go_to(session->history().last() / 2); });
    return attachment.state() != oecs::Attachment::State::Ended;
}

/// What a real session and a real game say to each other.
struct Conversation {
    std::string requests;
    std::string news;
};

Conversation overhear(std::uint64_t animals, const std::vector<std::size_t>& play, bool is_light = false) {
    const Socket listening = listen();
    std::mutex mutex;
    Conversation heard;
    std::future<void> relay = std::async(std::launch::async, [&] {
        ServedGame served{animals, is_light};
        await(listening, std::nullopt);
        const Socket inspector = listening.accept();
        const Socket game = connect(served.agent);
        std::string up;
        std::string down;
        for (bool is_open = true; is_open; await(game, 1ms)) {
            std::string requests;
            std::string news;
            is_open = receive(inspector, requests) && receive(game, news);
            const std::scoped_lock lock{mutex};
            heard.requests += requests;
            heard.news += news;
            send(game, up += requests);
            send(inspector, down += news);
            served.agent.poll();
        }
    });
    std::string news;
    const auto take_whole_messages = [&] {
        const std::scoped_lock lock{mutex};
        std::deque<std::string> messages;
        oecs::detail::MessageCutter{}.feed(heard.news, ~std::uint32_t{0}, messages);
        for (const std::string& message : messages) {
            heard.news.erase(0, size_bytes + message.size());
            news += message;
        }
    };
    auto session = oecs::attach((scratch_folder() / "game").string());
    for (const std::size_t action : play) {
        take_whole_messages();
        news += static_cast<char>(action);
        take_action(*session, action);
    }
    take_whole_messages();
    session.reset();
    relay.get();
    return {unframed(heard.requests), news};
}

/// Returns the inputs, which between them must have a message of each of these kinds.
Inputs covering(Inputs inputs, std::initializer_list<std::string_view> kinds) {
    for (const std::string_view kind : kinds) {
        const std::string head = std::string{'\x92', static_cast<char>(0xA0 + kind.size())}.append(kind);
        require(std::ranges::any_of(inputs,
                                    [&](const std::string& input) { return input.find(head) != std::string::npos; }),
                "a seed has the message " + std::string{kind});
    }
    return inputs;
}

/// The requests that no action of a session makes.
std::string rare_requests() {
    std::string out;
    write_message(out, "attach", [](MapWriter& body) { body.key("protocol").unsigned_integer(1); });
    std::uint64_t id = 0;
    for (const char* kind : {"pause", "save", "continue", "tick", "cancel"}) {
        write_message(out, kind, [&](MapWriter& body) {
            body.key("id").unsigned_integer(++id);
            body.key("request").unsigned_integer(id - 1);
        });
    }
    return unframed(out);
}

/// The news that a game with nothing wrong does not send in so short a play.
std::string rare_news() {
    std::string out;
    for (const char* kind : {"progress", "failure", "stack", "unfit", "report"}) {
        write_message(out, kind, [](MapWriter& body) {
            for (const char* key : {"request", "tick", "step", "breakpoint"}) {
                body.key(key).unsigned_integer(1);
            }
            for (const char* key : {"system", "message", "stack", "text", "reason", "topic", "value"}) {
                body.key(key).text("scripts");
            }
            body.key("done").float64(0.5);
        });
    }
    return unframed(out);
}

Inputs requests() {
    Inputs inputs{rare_requests()};
    for (const auto& play : plays()) {
        inputs.push_back(overhear(few_animals, play).requests);
    }
    return covering(inputs, {"pause", "continue", "tick", "step", "drain", "send", "edit", "breakpoints", "leave_out",
                             "save", "load", "replay", "cancel", "select", "show"});
}

Inputs news() {
    Inputs inputs{overhear(many_animals, {0, 5}).news + rare_news(), overhear(few_animals, {0, 15, 15, 16}, true).news};
    for (const auto& play : plays()) {
        inputs.push_back(overhear(few_animals, play).news);
    }
    return covering(inputs,
                    {"recording", "snapshot", "step", "schema", "selected", "systems", "reply", "hit", "finding"});
}

} // namespace

const Reader agent_reader{"agent", read_requests, requests, true};
const Reader mirror_reader{"mirror", read_news, news, true};

} // namespace fuzz
