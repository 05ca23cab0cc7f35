// MessagePack values as values of the type that their shape gives.

#include <oecs/tables/master_memory/detail/shape.hpp>

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/master_memory/detail/csharp_values.hpp>

namespace oecs::detail {

namespace {

using Form = PackShape::Form;

template <class Range, class Append>
void append_each(std::string& out, std::string_view brackets, const Range& range, Append append) {
    out += brackets[0];
    const char* separator = "";
    for (const auto item : range) {
        out += std::exchange(separator, ", ");
        append(item);
    }
    out += brackets[1];
}

void append_bytes(std::string& out, std::string_view bytes) {
    append_each(out, "[]", bytes, [&](char byte) { out += std::to_string(static_cast<std::uint8_t>(byte)); });
}

void append_packed(std::string& out, PackValue value);

/// One whose keys are not all text is a list of pairs.
void append_map(std::string& out, PackValue map) {
    bool as_pairs = false;
    for (const PackEntry entry : map.entries()) {
        as_pairs = as_pairs || entry.key.kind() != PackKind::Text;
    }
    append_each(out, as_pairs ? "[]" : "{}", map.entries(), [&](PackEntry entry) {
        out += as_pairs ? "[" : "";
        append_packed(out, entry.key);
        out += as_pairs ? ", " : ": ";
        append_packed(out, entry.value);
        out += as_pairs ? "]" : "";
    });
}

/// As JSON.
void append_packed(std::string& out, PackValue value) {
    if (is_time(value) || is_zoned_time(value)) {
        append_quoted(out, time_text(value));
        return;
    }
    switch (value.kind()) {
    case PackKind::Nil:
        out += "null";
        break;
    case PackKind::Bool:
        out += value.as_bool() ? "true" : "false";
        break;
    case PackKind::Unsigned:
        out += std::to_string(value.as_unsigned());
        break;
    case PackKind::Negative:
        out += std::to_string(value.as_signed());
        break;
    case PackKind::Float32:
        append_json(out, ValueView::of(value.as_float()));
        break;
    case PackKind::Float64:
        append_json(out, ValueView::of(value.as_double()));
        break;
    case PackKind::Text:
        append_quoted(out, value.as_text());
        break;
    case PackKind::Binary:
        append_bytes(out, value.as_bytes());
        break;
    case PackKind::Ext:
        out += R"({"ext": )" + std::to_string(value.ext_type()) + R"(, "bytes": )";
        append_bytes(out, value.ext_bytes());
        out += '}';
        break;
    case PackKind::Array:
        append_each(out, "[]", value.items(), [&](PackValue item) { append_packed(out, item); });
        break;
    case PackKind::Map:
        append_map(out, value);
        break;
    }
}

std::string text_of(PackValue value, Form form) {
    if (value.kind() == PackKind::Text) {
        return std::string{value.as_text()};
    }
    if (form == Form::Guid || form == Form::Decimal) {
        return form == Form::Guid ? guid_text(value.as_bytes()) : decimal_text(value.as_bytes());
    }
    if (is_time(value) || is_zoned_time(value)) {
        return time_text(value);
    }
    std::string json;
    append_packed(json, value);
    if (json.size() > max_pack_bytes) {
        throw Error{"as text, the value is over the limit of 64 MiB"};
    }
    return json;
}

void fill_from_map(ValueRef to, PackValue map, const PackShape& shape) {
    std::size_t place = 0;
    for (const PackEntry entry : map.entries()) {
        if (shape.form == Form::Record) {
            fill_value(to.field(place), entry.value, shape.parts[place]);
        } else if (shape.form == Form::Pairs) {
            const ValueRef pair = to.append();
            fill_value(pair.field(0), entry.key, shape.parts[0]);
            fill_value(pair.field(1), entry.value, shape.parts[1]);
        } else {
            Value key{to.type().key()};
            fill_value(key.ref(), entry.key, shape.parts[0]);
            const ValueRef value = to.insert(key);
            if (to.size() == place) {
                throw Error{"a dictionary has the key " + preview(key) + " twice"};
            }
            fill_value(value, entry.value, shape.parts[1]);
        }
        ++place;
    }
}

} // namespace

void fill_value(ValueRef to, PackValue value, const PackShape& shape) {
    if (value.is_nil()) {
        return;
    }
    ValueRef present = shape.has_nil ? to.append() : to;
    switch (shape.form) {
    case Form::Bool:
        present.set_bool(value.as_bool());
        break;
    case Form::Signed:
        present.set_int(value.as_signed());
        break;
    case Form::Unsigned:
        present.set_uint(value.as_unsigned());
        break;
    case Form::Float:
        present.assign(ValueView::of(value.as_float()));
        break;
    case Form::Double:
        present.assign(ValueView::of(value.as_double()));
        break;
    case Form::Bytes:
        present.assign(ValueView::of(std::vector<std::uint8_t>(value.as_bytes().begin(), value.as_bytes().end())));
        break;
    case Form::List:
        for (const PackValue item : value.items()) {
            fill_value(present.append(), item, shape.parts[0]);
        }
        break;
    case Form::Tuple:
        for (std::size_t place = 0; const PackValue item : value.items()) {
            fill_value(present.field(place), item, shape.parts[place]);
            ++place;
        }
        break;
    case Form::Record:
    case Form::Map:
    case Form::Pairs:
        fill_from_map(present, value, shape);
        break;
    default:
        present.set_text(text_of(value, shape.form));
    }
}

} // namespace oecs::detail
