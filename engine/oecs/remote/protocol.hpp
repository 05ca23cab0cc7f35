#pragma once

// Messages as bytes. See docs/protocol.md.

#include <oecs/io/map_writer.hpp>
#include <oecs/io/pack_reader.hpp>
#include <oecs/types/entity.hpp>
#include <oecs/types/error.hpp>

#include <deque>

namespace oecs::detail {

inline constexpr std::uint64_t protocol_version = 2;
/// The reason for the `bye` of an agent that is being destroyed.
inline constexpr const char* game_ended = "the game has ended";

/// A request that is well formed and cannot be carried out. Any other Error in reading one ends its connection.
class Refusal : public Error {
public:
    using Error::Error;
};

/// Returns `action()`, and turns whatever it throws into a Refusal.
template <class Action> auto refusing(Action action) {
    try {
        return action();
    } catch (const std::exception& cause) {
        throw Refusal{cause.what()};
    }
}

/// Starts a message, whose body is to be appended. Returns what `end_message` takes.
std::size_t begin_message(std::string& out, std::string_view kind);
/// Throws, and takes the message back, if it is over 4 GiB.
void end_message(std::string& out, std::size_t start);

/// Appends a message whose body `fill` writes into a MapWriter. If that throws, nothing is appended.
template <class Fill> void write_message(std::string& out, std::string_view kind, Fill fill) {
    const std::size_t start = begin_message(out, kind);
    try {
        MapWriter body{out};
        fill(body);
    } catch (...) {
        out.resize(start);
        throw;
    }
    end_message(out, start);
}

/// Appends the last message of a connection.
void write_bye(std::string& out, std::string_view reason);

/// Bytes of any length, as a list of binary values.
void write_pieces(PackWriter& out, std::string_view bytes);
std::string read_pieces(PackValue from);

void write_entity(PackWriter& out, Entity entity);
Entity read_entity(PackValue from);
/// The text under that key; empty if there is none.
std::string text_at(PackValue map, std::string_view key);

/// One message. Its bytes must outlast it.
class Message {
public:
    /// Throws unless the bytes are a kind and a map.
    explicit Message(std::string_view bytes);

    [[nodiscard]] std::string_view kind() const { return document_.root().item(0).as_text(); }
    [[nodiscard]] PackValue body() const { return document_.root().item(1); }
    [[nodiscard]] std::size_t size() const { return document_.size(); }

private:
    PackDocument document_;
};

/// Cuts a stream of bytes into messages. Its memory follows the bytes that have come, whatever size they declare.
class MessageCutter {
public:
    /// Appends the messages that these bytes complete. Throws if one has no size, or is larger than `max_bytes`.
    void feed(std::string_view bytes, std::size_t max_bytes, std::deque<std::string>& messages);
    /// Whether a message has begun and not ended.
    [[nodiscard]] bool is_within() const { return !head_.empty(); }

private:
    std::string head_;
    std::string message_;
};

} // namespace oecs::detail
