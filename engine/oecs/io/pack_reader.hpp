#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

namespace oecs::detail {

enum class PackKind : std::uint8_t { Nil, Bool, Unsigned, Negative, Float32, Float64, Text, Binary, Ext, Array, Map };

/// The most bytes in one text or binary value.
inline constexpr std::size_t max_pack_bytes = std::size_t{64} << 20U;

/// The deepest nesting of arrays and maps that is read: two for each level of a described value, and room for a file's
/// frame.
inline constexpr std::size_t max_pack_depth = 160;

/// One parsed value. The contents of an array or a map follow it.
struct PackNode {
    union {
        std::uint64_t bits;
        const char* data;
        std::size_t descendants;
    };
    std::uint32_t size;
    PackKind kind;
};

template <class Item> class PackRange;
struct PackEntry;

/// A view of one value, valid while its PackDocument and that document's bytes are.
/// Asking for a kind that the value is not throws Error: `expected text, found an array`.
class PackValue {
public:
    explicit PackValue(const PackNode* node) : node_(node) {}

    [[nodiscard]] PackKind kind() const { return node_->kind; }
    [[nodiscard]] bool is_nil() const { return kind() == PackKind::Nil; }
    /// Names the value's kind for a message, such as "text" or "an array".
    [[nodiscard]] const char* kind_name() const;

    [[nodiscard]] bool as_bool() const;
    [[nodiscard]] std::int64_t as_signed() const;
    [[nodiscard]] std::uint64_t as_unsigned(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
    /// These two take any number, since other writers pack whole floats as integers. A float of the width that is asked
    /// for keeps every bit.
    [[nodiscard]] float as_float() const;
    [[nodiscard]] double as_double() const;
    /// Returns the bytes of a text value, which are valid UTF-8.
    [[nodiscard]] std::string_view as_text() const;
    /// The bytes of a binary or a text value.
    [[nodiscard]] std::string_view as_bytes() const;
    [[nodiscard]] std::int8_t ext_type() const;
    [[nodiscard]] std::string_view ext_bytes() const;

    [[nodiscard]] PackRange<PackValue> items() const;
    [[nodiscard]] PackRange<PackEntry> entries() const;
    /// An array's item, found by walking. Throws if there are too few.
    [[nodiscard]] PackValue item(std::size_t index) const;
    /// A map's value under a text key, found by walking. `at` throws where `find` gives nothing.
    [[nodiscard]] std::optional<PackValue> find(std::string_view key) const;
    [[nodiscard]] PackValue at(std::string_view key) const;

    /// The node after this value and all its contents.
    [[nodiscard]] const PackNode* after() const {
        return node_ + 1 + (kind() >= PackKind::Array ? node_->descendants : 0);
    }

private:
    void expect(bool holds, const char* wanted) const;

    const PackNode* node_;
};

struct PackEntry {
    explicit PackEntry(const PackNode* node) : key(node), value(key.after()) {}
    [[nodiscard]] const PackNode* after() const { return value.after(); }

    PackValue key;
    PackValue value;
};

/// The contents of an array or a map. Its size can be believed: all of them have been parsed.
template <class Item> class PackRange {
public:
    struct Iterator {
        Item operator*() const { return Item{node}; }
        Iterator& operator++() {
            node = Item{node}.after();
            return *this;
        }
        bool operator==(const Iterator&) const = default;

        const PackNode* node;
    };

    explicit PackRange(const PackNode* container) : container_(container) {}
    [[nodiscard]] Iterator begin() const { return {container_ + 1}; }
    [[nodiscard]] Iterator end() const { return {PackValue{container_}.after()}; }
    [[nodiscard]] std::size_t size() const { return container_->size; }

private:
    const PackNode* container_;
};

/// One MessagePack value, checked and indexed. Text and binary values point into the bytes it was given.
/// Time and memory follow the bytes that are there, whatever sizes they declare.
class PackDocument {
public:
    /// Whether other bytes may follow the value.
    enum class Rest : std::uint8_t { Refused, Allowed };

    /// Throws Error if the bytes end early or are not MessagePack, and for invalid UTF-8, a key that a map repeats,
    /// and anything past max_pack_bytes or max_pack_depth.
    explicit PackDocument(std::string_view bytes, Rest rest = Rest::Refused);

    [[nodiscard]] PackValue root() const { return PackValue{nodes_.data()}; }
    /// How many of the bytes the value takes.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::vector<PackNode> nodes_;
    std::size_t size_ = 0;
};

/// Whether the bytes are valid UTF-8. It is false for overlong forms, surrogates, code points past U+10FFFF and cut
/// characters.
[[nodiscard]] bool is_utf8(std::string_view text);

} // namespace oecs::detail
