#include <oecs/schema/value_text.hpp>

#include <oecs/schema/enum_bits.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace oecs {

namespace {

template <class Number> void append_number(std::string& out, Number number) {
    char digits[32];
    out.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

// Returns the name of a value or, for flags, such text as `Fire|Ice`, `Fire|8` or `None`. It is empty if no part
// has a name.
std::string enum_name(const ValueView& value) {
    const Type& type = value.type();
    if (const Enumerator* named = type.find_enumerator(value.as_int())) {
        return named->name;
    }
    if (type.is_flags() && value.as_int() == 0 && type.find_enumerator("None") == nullptr) {
        return "None";
    }
    std::string text;
    std::uint64_t left = type.is_flags() ? detail::bits_of(type, value.as_int()) : 0;
    for (const bool singly : {true, false}) {
        for (auto flag = type.enumerators().begin(); flag != type.enumerators().end() && left != 0; ++flag) {
            const std::uint64_t bits = detail::bits_of(type, flag->value);
            if (bits != 0 && std::has_single_bit(bits) == singly && (left & bits) == bits) {
                text += (text.empty() ? "" : "|") + flag->name;
                left &= ~bits;
            }
        }
    }
    return text.empty() || left == 0 ? text : text + '|' + std::to_string(left);
}

bool has_no_parts(const Type& type) {
    return type.kind() == Kind::Struct && type.fields().empty();
}

class TextWriter {
public:
    /// With a `limit`, writes the form for reading, and stops soon after that many bytes.
    explicit TextWriter(std::string& out, std::optional<std::size_t> limit = {}) : out_(out), limit_(limit) {}

    void write(ValueView value, std::size_t depth = 0) {
        const Kind kind = value.kind();
        if (kind < Kind::Struct) {
            write_scalar(value);
        } else if (kind == Kind::Optional || kind == Kind::Managed) {
            value.size() == 0 ? void(out_ += "null") : write(value.element(0), depth);
        } else if (depth < max_nesting) {
            write_parts(value, depth + 1);
        } else if (limit_) {
            out_ += "…";
        } else {
            throw Error{"a value of type " + value.type().name() + " nests deeper than the limit of 64"};
        }
    }

private:
    void write_parts(ValueView value, std::size_t depth) {
        if (value.kind() == Kind::Struct) {
            const auto& fields = value.type().fields();
            write_each("{}", fields.size(), [&](std::size_t i) {
                write_word(fields[i].name);
                out_ += ": ";
                write(value.field(i), depth);
            });
        } else if (value.kind() == Kind::Variant) {
            const Field& held = value.type().fields()[value.alternative()];
            has_no_parts(*held.type) ? write_word(held.name) : write_each("{}", 1, [&](std::size_t) {
                write_word(held.name);
                out_ += ": ";
                write(value.element(0), depth);
            });
        } else if (value.kind() == Kind::Map) {
            const auto entries = value.entries();
            write_each("{}", entries.size(), [&](std::size_t i) {
                limit_ ? write(entries[i].first, depth) : write_word(to_field_text(entries[i].first));
                out_ += ": ";
                write(entries[i].second, depth);
            });
        } else {
            write_each("[]", value.size(), [&](std::size_t i) { write(value.element(i), depth); });
        }
    }

    template <class WritePart> void write_each(std::string_view brackets, std::size_t count, WritePart write_part) {
        out_ += brackets[0];
        for (std::size_t i = 0; i < count && !(limit_ && out_.size() > *limit_); ++i) {
            if (i > 0) {
                out_ += ", ";
            }
            write_part(i);
        }
        out_ += brackets[1];
    }

    void write_word(std::string_view word) { limit_ ? void(out_ += word) : detail::append_quoted(out_, word); }

    void write_scalar(ValueView value) {
        const Kind kind = value.kind();
        if (kind == Kind::Bool) {
            out_ += value.as_bool() ? "true" : "false";
        } else if (is_floating(kind)) {
            write_floating(value);
        } else if (is_text(kind)) {
            // A character that is cut here lies beyond the limit.
            detail::append_quoted(out_, limit_ ? value.as_text().substr(0, *limit_ + 4) : value.as_bytes());
        } else if (kind == Kind::Entity) {
            value.as_entity() ? write_word(entity_text(value.as_entity())) : void(out_ += "null");
        } else if (const std::string name = kind == Kind::Enum ? enum_name(value) : ""; !name.empty()) {
            write_word(name);
        } else if ((kind == Kind::Enum ? value.type().element().kind() : kind) == Kind::UInt64) {
            append_number(out_, value.as_uint());
        } else {
            append_number(out_, value.as_int());
        }
    }

    void write_floating(ValueView value) {
        const double number = value.as_double();
        if (std::isnan(number)) {
            write_word("nan");
        } else if (std::isinf(number)) {
            write_word(number < 0 ? "-inf" : "inf");
        } else if (value.kind() == Kind::Float) {
            append_number(out_, static_cast<float>(number));
        } else {
            append_number(out_, number);
        }
    }

    std::string& out_;
    std::optional<std::size_t> limit_;
};

} // namespace

void append_json(std::string& out, ValueView value) {
    TextWriter{out}.write(value);
}

std::string to_json(ValueView value) {
    std::string out;
    append_json(out, value);
    return out;
}

std::string to_field_text(ValueView value) {
    if (is_text(value.kind())) {
        const std::string_view text = value.as_bytes();
        const bool needs_quotes =
            value.kind() == Kind::Chars && (text != value.as_text() || detail::spells_zeros(text));
        return needs_quotes ? quote(text) : std::string{text};
    }
    if (value.kind() == Kind::Optional && value.size() == 1 && !is_text(value.type().element().kind())) {
        return to_field_text(value.element(0));
    }
    if (std::string name = value.kind() == Kind::Enum ? enum_name(value) : ""; !name.empty()) {
        return name;
    }
    if (value.kind() == Kind::Variant && has_no_parts(value.element(0).type())) {
        return value.type().fields()[value.alternative()].name;
    }
    return value.kind() < Kind::Struct ? preview(value) : to_json(value);
}

std::string preview(ValueView value, std::size_t limit) {
    std::string out;
    limit = std::min(limit, out.max_size());
    if (value) {
        TextWriter{out, limit}.write(value);
    }
    return detail::shorten(out, limit);
}

} // namespace oecs
