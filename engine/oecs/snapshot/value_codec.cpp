#include <oecs/snapshot/value_codec.hpp>

#include <oecs/io/error_context.hpp>

#include <cstring>

namespace oecs::detail {
namespace {

/// No value takes more memory for each byte of its encoding. A larger fixed text is padded, to keep that true.
constexpr std::size_t most_growth = 256;

bool is_padded(const Type& type) {
    return type.kind() != Kind::Text && type.size() > most_growth;
}

void check_depth(std::size_t depth) {
    if (depth >= max_nesting) {
        throw Error{"the value is nested deeper than the limit of 64"};
    }
}

void check_count(std::size_t found, std::size_t least, std::size_t most) {
    if (found < least || found > most) {
        throw Error{"expected " + std::string{least == most ? "" : "at most "} + std::to_string(most) +
                    " items, found " + std::to_string(found)};
    }
}

/// Names the outermost field only: a whole path through a deep value would bury the cause.
template <class Action> void in_field(const Field& field, std::size_t depth, Action action) {
    depth == 0 ? with_context([&] { return "field " + field.name; }, action) : action();
}

void write_scalar(PackWriter& out, ValueView value) {
    const Type& type = value.type();
    const Kind kind = type.kind() == Kind::Enum ? type.element().kind() : type.kind();
    if (kind == Kind::Bool) {
        out.boolean(value.as_bool());
    } else if (is_integer(kind)) {
        is_signed_integer(kind) ? out.signed_integer(value.as_int()) : out.unsigned_integer(value.as_uint());
    } else if (kind == Kind::Float) {
        out.float32(value.as<float>());
    } else if (kind == Kind::Double) {
        out.float64(value.as_double());
    } else if (kind == Kind::Entity) {
        out.unsigned_integer(value.as_entity().bits());
    } else if (is_padded(type)) {
        value.as_bytes().copy(out.blank_binary(type.size()), type.size());
    } else {
        out.text_or_binary(value.as_bytes());
    }
}

void write_value(PackWriter& out, ValueView value, std::size_t depth) {
    if (value.kind() < Kind::Struct) {
        write_scalar(out, value);
        return;
    }
    check_depth(depth);
    if (value.kind() == Kind::Struct) {
        const std::vector<Field>& fields = value.type().fields();
        out.array(fields.size());
        for (std::size_t i = 0; i < fields.size(); ++i) {
            in_field(fields[i], depth, [&] { write_value(out, value.field(i), depth + 1); });
        }
    } else if (value.kind() == Kind::Variant) {
        write_value(out.array(2).unsigned_integer(value.alternative()), value.element(0), depth + 1);
    } else if (value.kind() == Kind::Map) {
        out.array(value.size());
        for (const auto& [key, element] : value.entries()) {
            write_value(out.array(2), key, depth + 1);
            write_value(out, element, depth + 1);
        }
    } else {
        const std::size_t size = value.size();
        out.array(size);
        for (std::size_t i = 0; i < size; ++i) {
            write_value(out, value.element(i), depth + 1);
        }
    }
}

void read_scalar(ValueRef to, PackValue from) {
    const Kind kind = to.kind();
    if (kind == Kind::Bool) {
        to.set_bool(from.as_bool());
    } else if (is_integer(kind) || kind == Kind::Enum) {
        from.kind() == PackKind::Negative ? to.set_int(from.as_signed()) : to.set_uint(from.as_unsigned());
    } else if (kind == Kind::Float) {
        // Through a double, a signalling NaN would lose its bits.
        const float number = from.as_float();
        std::memcpy(to.data(), &number, sizeof number);
    } else if (kind == Kind::Double) {
        to.set_double(from.as_double());
    } else if (kind == Kind::Entity) {
        to.set_entity(entity_from_bits(static_cast<std::uint32_t>(from.as_unsigned(UINT32_MAX))));
    } else {
        const std::string_view text = from.as_bytes();
        to.set_bytes(is_padded(to.type()) && kind != Kind::Chars ? text.substr(0, text.find('\0')) : text);
    }
}

} // namespace

void write_value(PackWriter& out, ValueView value) {
    write_value(out, value, 0);
}

// Twice the growth leaves room for alignment.
ValueReader::ValueReader(std::size_t document_bytes) : allowance_(std::uint64_t{document_bytes} * 2 * most_growth) {}

void ValueReader::charge(const Type& type, std::size_t count) {
    const std::uint64_t bytes = type.is_compiled() ? 0 : std::uint64_t{type.detail().footprint} * count;
    if (bytes > allowance_) {
        throw Error{type.name() + " is declared larger than the data that is there"};
    }
    allowance_ -= bytes;
}

void ValueReader::read(ValueRef to, PackValue from) {
    read(to, from, 0);
}

Value ValueReader::read(const Type& type, PackValue from) {
    charge(type);
    Value value{type};
    read(value.ref(), from, 0);
    return value;
}

void ValueReader::read(ValueRef to, PackValue from, std::size_t depth) {
    if (to.is_proxied()) {
        to.write_at_once([&](ValueRef saved) { read(std::move(saved), from, depth); });
    } else if (to.kind() < Kind::Struct) {
        read_scalar(to, from);
    } else if (to.kind() == Kind::Variant) {
        check_depth(depth);
        check_count(from.items().size(), 2, 2);
        const std::size_t alternative = from.item(0).as_unsigned(to.type().fields().size() - 1);
        charge(*to.type().fields()[alternative].type);
        read(to.choose(alternative), from.item(1), depth + 1);
    } else {
        check_depth(depth);
        read_parts(to, from.items(), depth);
    }
}

void ValueReader::read_parts(ValueRef to, PackRange<PackValue> parts, std::size_t depth) {
    const Type& type = to.type();
    const Kind kind = type.kind();
    if (kind <= Kind::Array) {
        const std::size_t count = kind == Kind::Struct ? type.fields().size() : type.length();
        check_count(parts.size(), count, count);
    } else {
        check_count(parts.size(), 0, kind == Kind::List || kind == Kind::Map ? parts.size() : 1);
        to.clear();
        charge(type.element(), parts.size());
    }
    std::size_t index = 0;
    for (const PackValue part : parts) {
        if (kind == Kind::Struct) {
            in_field(type.fields()[index], depth, [&] { read(to.field(index), part, depth + 1); });
        } else if (kind == Kind::Map) {
            charge(type.key());
            Value key{type.key()};
            read(key.ref(), part.item(0), depth + 1);
            read(to.insert(key), part.item(1), depth + 1);
        } else {
            read(kind == Kind::Array ? to.element(index) : to.append(), part, depth + 1);
        }
        ++index;
    }
}

} // namespace oecs::detail
