#include <oecs/io/pack_reader.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/types/error.hpp>

#include <array>
#include <bit>
#include <string>

namespace oecs::detail {

const char* PackValue::kind_name() const {
    static constexpr std::array names{"nil",  "a bool",      "an integer",   "a negative integer", "a float", "a float",
                                      "text", "binary data", "an extension", "an array",           "a map"};
    return names[static_cast<std::size_t>(kind())];
}

void PackValue::expect(bool holds, const char* wanted) const {
    if (!holds) {
        throw Error(std::string{"expected "} + wanted + ", found " + kind_name());
    }
}

bool PackValue::as_bool() const {
    expect(kind() == PackKind::Bool, "a bool");
    return node_->bits != 0;
}

std::int64_t PackValue::as_signed() const {
    return static_cast<std::int64_t>(
        kind() == PackKind::Negative ? node_->bits : as_unsigned(std::numeric_limits<std::int64_t>::max()));
}

std::uint64_t PackValue::as_unsigned(std::uint64_t most) const {
    expect(kind() == PackKind::Unsigned, kind() == PackKind::Negative ? "zero or more" : "an integer");
    if (node_->bits > most) {
        throw Error("expected at most " + std::to_string(most) + ", found " + std::to_string(node_->bits));
    }
    return node_->bits;
}

float PackValue::as_float() const {
    return kind() == PackKind::Float32 ? std::bit_cast<float>(static_cast<std::uint32_t>(node_->bits))
                                       : static_cast<float>(as_double());
}

double PackValue::as_double() const {
    switch (kind()) {
    case PackKind::Unsigned:
        return static_cast<double>(node_->bits);
    case PackKind::Negative:
        return static_cast<double>(as_signed());
    case PackKind::Float32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(node_->bits));
    default:
        expect(kind() == PackKind::Float64, "a number");
        return std::bit_cast<double>(node_->bits);
    }
}

std::string_view PackValue::as_text() const {
    expect(kind() == PackKind::Text, "text");
    return {node_->data, node_->size};
}

std::string_view PackValue::as_bytes() const {
    expect(kind() == PackKind::Binary || kind() == PackKind::Text, "text or binary data");
    return {node_->data, node_->size};
}

std::int8_t PackValue::ext_type() const {
    return static_cast<std::int8_t>(ext_bytes().data()[-1]);
}

std::string_view PackValue::ext_bytes() const {
    expect(kind() == PackKind::Ext, "an extension");
    return {node_->data, node_->size};
}

PackRange<PackValue> PackValue::items() const {
    expect(kind() == PackKind::Array, "an array");
    return PackRange<PackValue>{node_};
}

PackRange<PackEntry> PackValue::entries() const {
    expect(kind() == PackKind::Map, "a map");
    return PackRange<PackEntry>{node_};
}

PackValue PackValue::item(std::size_t index) const {
    std::size_t seen = 0;
    for (const PackValue value : items()) {
        if (seen++ == index) {
            return value;
        }
    }
    throw Error("expected at least " + std::to_string(index + 1) + " items, found " + std::to_string(seen));
}

std::optional<PackValue> PackValue::find(std::string_view key) const {
    for (const PackEntry entry : entries()) {
        if (entry.key.kind() == PackKind::Text && entry.key.as_text() == key) {
            return entry.value;
        }
    }
    return std::nullopt;
}

PackValue PackValue::at(std::string_view key) const {
    if (const auto value = find(key)) {
        return *value;
    }
    throw Error("\"" + std::string{key} + "\" is missing");
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = static_cast<std::uint8_t>(text.front()) < 0x80 ? 1 : utf8_length(text);
        if (length == 0) {
            return false;
        }
        text.remove_prefix(length);
    }
    return true;
}

} // namespace oecs::detail
