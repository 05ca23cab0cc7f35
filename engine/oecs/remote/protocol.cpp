#include <oecs/remote/protocol.hpp>

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

// A size is always a uint 32: this byte, and four more.
constexpr char size_mark = '\xCE';
constexpr std::size_t head_bytes = 5;

} // namespace

std::size_t begin_message(std::string& out, std::string_view kind) {
    const std::size_t start = out.size();
    out.append(head_bytes, size_mark);
    PackWriter{out}.array(2).text(kind);
    return start;
}

void end_message(std::string& out, std::size_t start) {
    const std::size_t size = out.size() - start - head_bytes;
    if (size > ~std::uint32_t{0}) {
        out.resize(start);
        throw Error{"a message would be over the limit of 4 GiB"};
    }
    for (std::size_t i = 1; i < head_bytes; ++i) {
        out[start + i] = static_cast<char>(size >> (8 * (head_bytes - 1 - i)));
    }
}

void write_bye(std::string& out, std::string_view reason) {
    write_message(out, "bye", [&](MapWriter& body) { body.key("reason").text_or_binary(reason); });
}

void write_pieces(PackWriter& out, std::string_view bytes) {
    out.array((bytes.size() + max_pack_bytes - 1) / max_pack_bytes);
    for (std::size_t at = 0; at < bytes.size(); at += max_pack_bytes) {
        out.binary(bytes.substr(at, max_pack_bytes));
    }
}

std::string read_pieces(PackValue from) {
    std::string bytes;
    for (const PackValue piece : from.items()) {
        bytes += piece.as_bytes();
    }
    return bytes;
}

void write_entity(PackWriter& out, Entity entity) {
    out.unsigned_integer(entity.id() << 8U | entity.version());
}

Entity read_entity(PackValue from) {
    const auto bits = static_cast<std::uint32_t>(from.as_unsigned(~std::uint32_t{0}));
    return make_entity(bits >> 8U, static_cast<std::uint8_t>(bits));
}

std::string text_at(PackValue map, std::string_view key) {
    const auto found = map.find(key);
    return found ? std::string{found->as_bytes()} : std::string{};
}

Message::Message(std::string_view bytes) : document_(bytes) {
    if (document_.root().items().size() != 2) {
        throw Error{"a message is an array of its kind and its body"};
    }
    (void)kind();
    (void)body().entries();
}

void MessageCutter::feed(std::string_view bytes, std::size_t max_bytes, std::deque<std::string>& messages) {
    const auto take = [&](std::string& into, std::size_t wanted) {
        const std::size_t count = std::min(wanted - into.size(), bytes.size());
        into.append(bytes.substr(0, count));
        bytes.remove_prefix(count);
        return into.size() == wanted;
    };
    while (!bytes.empty()) {
        const bool has_size = take(head_, head_bytes);
        if (head_[0] != size_mark) {
            throw Error{"a message does not begin with its size as a uint 32"};
        }
        if (!has_size) {
            return;
        }
        std::size_t size = 0;
        for (const char byte : std::string_view{head_}.substr(1)) {
            size = size << 8U | static_cast<std::uint8_t>(byte);
        }
        if (size > max_bytes) {
            throw Error{fmt::format("a message of {} bytes is over the limit of {}", size, max_bytes)};
        }
        if (take(message_, size)) {
            messages.push_back(std::exchange(message_, {}));
            head_.clear();
        }
    }
}

} // namespace oecs::detail
