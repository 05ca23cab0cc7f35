#include <oecs/tables/detail/cell_value.hpp>

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/schema/kinds.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

void fill_from_text(ValueRef to, std::string_view text, CellStyle style, std::size_t depth);

[[noreturn]] void refuse(std::string_view text, const std::string& cause) {
    throw Error{shown_cell(text) + ' ' + cause};
}

// Under the column's own mark or, where that is unknown or makes no number of it, the other.
bool read_number(std::string_view text, char decimal, bool whole, Numeral& numeral) {
    const char first = decimal == ',' ? ',' : '.';
    const bool read = read_numeral(text, first, numeral);
    if (read && (decimal != 0 || (!numeral.has_mark && numeral.grouping == 0))) {
        return true;
    }
    Numeral other;
    if (!read_numeral(text, first == '.' ? ',' : '.', other)) {
        return read;
    }
    if (!read || (whole && !numeral.whole() && other.whole() && numeral.grouping != 0)) {
        numeral = other;
    } else if (numeral.to_double() != other.to_double() && (!whole || other.whole())) {
        refuse(text, "may be a fraction or have a separator of thousands; give --decimal . or --decimal ,");
    }
    return true;
}

void fill_integer(ValueRef to, std::string_view text, char decimal) {
    Numeral numeral;
    if (!read_number(text, decimal, true, numeral)) {
        if (!text.starts_with("0x") && !text.starts_with("0X")) {
            refuse(text, "is not a whole number");
        }
        parse_value(to, text);
        return;
    }
    const std::optional<std::uint64_t> size =
        numeral.exponent == 0 && !numeral.inexact ? numeral.digits : numeral.whole();
    if (!size || (numeral.negative && *size > std::uint64_t{1} << 63U)) {
        refuse(text, !size && numeral.exponent <= 0 ? "is not a whole number"
                                                    : "is outside the range of " + to.type().name());
    }
    numeral.negative ? to.set_int(static_cast<std::int64_t>(0 - *size)) : to.set_uint(*size);
}

void fill_floating(ValueRef to, std::string_view text, char decimal) {
    Numeral numeral;
    // C# and C++ write 1.5f.
    const bool suffix = text.size() > 1 && text.back() == 'f' && is_digit(text[text.size() - 2]);
    if (!read_number(text.substr(0, text.size() - (suffix ? 1 : 0)), decimal, false, numeral)) {
        const std::optional<double> special = read_non_finite(text);
        special ? to.set_double(*special) : refuse(text, "is not a number");
        return;
    }
    const std::optional<double> number =
        to.kind() == Kind::Float ? std::optional<double>{numeral.to_float()} : numeral.to_double();
    number ? to.set_double(*number) : refuse(text, "is outside the range of " + to.type().name());
}

void fill_enum(ValueRef to, std::string_view text);

// C# writes flags as `Fire, Ice`.
constexpr std::string_view flag_separators = "|,;+";

void fill_flags(ValueRef to, std::string_view text) {
    std::string names = "0";
    Value flag{to.type()};
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find_first_of(flag_separators, start);
        const std::string_view part = trim(text.substr(start, end - start));
        if (!part.empty() && is_digit(part[0])) {
            (names += '|') += part;
        } else if (!part.empty()) {
            fill_enum(flag.ref(), part);
            names += '|' + to_field_text(flag);
        }
    }
    parse_value(to, quote(names));
}

void fill_enum(ValueRef to, std::string_view text) {
    if (to.type().is_flags() && text.find_first_of(flag_separators) != std::string_view::npos) {
        fill_flags(to, text);
        return;
    }
    const std::vector<Enumerator>& known = to.type().enumerators();
    std::optional<std::size_t> found = find_named(known, text);
    if (const std::size_t dot = text.find_last_of(".:");
        !found && dot != std::string_view::npos && loose_name(text).starts_with(loose_name(to.type().short_name()))) {
        found = find_named(known, text.substr(dot + 1));
    }
    for (std::size_t i = 0; !found && i < known.size(); ++i) {
        found = !known[i].former_name.empty() && loose_name(known[i].former_name) == loose_name(text) ? std::optional{i}
                                                                                                      : found;
    }
    if (!found) {
        // This takes a number, and words the error.
        parse_value(to, quote(text));
    } else if (to.type().element().kind() == Kind::UInt64) {
        to.set_uint(static_cast<std::uint64_t>(known[*found].value));
    } else {
        to.set_int(known[*found].value);
    }
}

std::string_view without_brackets(std::string_view text) {
    const std::size_t kind = text.size() < 2 ? std::string_view::npos : std::string_view{"([{"}.find(text[0]);
    if (kind == std::string_view::npos || text.back() != ")]}"[kind]) {
        return text;
    }
    // Not those of `(1,2),(3,4)`.
    int depth = 0;
    for (const char c : text.substr(0, text.size() - 1)) {
        depth += c == text[0] ? 1 : (c == text.back() ? -1 : 0);
        if (depth == 0) {
            return text;
        }
    }
    return trim(text.substr(1, text.size() - 2));
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    int depth = 0;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        quoted = quoted != (c == '"');
        depth += quoted ? 0 : (c == '(' || c == '[' || c == '{' ? 1 : (c == ')' || c == ']' || c == '}' ? -1 : 0));
        if (c == separator && depth == 0 && !quoted) {
            parts.push_back(trim(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (const std::string_view last = trim(text.substr(start)); !last.empty()) {
        parts.push_back(last);
    }
    return parts;
}

// At the loosest separator that it has, so that `1,2|3,4` is two pairs.
std::vector<std::string_view> split(std::string_view text, bool at_commas) {
    for (const char separator : {'|', ';', '\n'}) {
        if (auto parts = split_at(text, separator); parts.size() > 1 || text.ends_with(separator)) {
            return parts;
        }
    }
    return split_at(text, at_commas ? ',' : '|');
}

std::optional<std::pair<std::string_view, std::string_view>> key_and_value(std::string_view part) {
    const std::size_t sign = part.find_first_of("=:");
    if (sign == std::string_view::npos) {
        return std::nullopt;
    }
    return std::pair{trim(part.substr(0, sign)), trim(part.substr(sign + 1))};
}

ValueRef named_field(ValueRef to, std::string_view name) {
    const std::optional<std::size_t> index = find_named(to.type().fields(), name);
    return index ? to.field(*index) : to.field(name);
}

// The `index`th of `count` parts of a list, array or struct.
ValueRef part_of(ValueRef to, std::size_t index, std::size_t count) {
    if (to.kind() == Kind::List) {
        return to.append();
    }
    const std::size_t wanted = to.kind() == Kind::Struct ? to.type().fields().size() : to.size();
    if (count != wanted) {
        throw Error{to.type().name() + " takes exactly " + counted(wanted, "value") + ", not " + std::to_string(count)};
    }
    return to.kind() == Kind::Struct ? to.field(index) : to.element(index);
}

ValueRef new_entry(ValueRef map, const Value& key) {
    const std::size_t before = map.size();
    ValueRef entry = map.insert(key);
    if (map.size() == before) {
        throw Error{"the key " + preview(key) + " is given twice"};
    }
    return entry;
}

// JSON, or the alternative's name with its value after it: `Idle`, `Walking(speed=2)`, `int32: 5`.
void fill_variant(ValueRef to, std::string_view text, CellStyle style, std::size_t depth) {
    const std::size_t end =
        to.type().find_field(text) ? text.size() : std::min(text.find_first_of("({[:="), text.size());
    const std::optional<std::size_t> index = find_named(to.type().fields(), trim(text.substr(0, end)));
    if (!index) {
        // This words the error too.
        parse_value(to, end == 0 ? std::string{text} : quote(trim(text.substr(0, end))));
        return;
    }
    const ValueRef held = to.choose(*index);
    const std::string_view rest = text.substr(end);
    if (rest.starts_with(':') || rest.starts_with('=')) {
        fill_from_text(held, trim(rest.substr(1)), style, depth + 1);
    } else if (!rest.empty()) {
        fill_from_text(held, held.kind() < Kind::Struct ? without_brackets(rest) : rest, style, depth + 1);
    }
}

// JSON, or parts as designers write them: `1|2|3`, `(1, 2)`, `(X=1,Y=2)`, `fire:3; ice:1`.
void fill_parts(ValueRef to, std::string_view text, CellStyle style, std::size_t depth) {
    if (text.starts_with('[') || text.starts_with('{')) {
        try {
            parse_value(to, text);
            return;
        } catch (const TextError&) {
            if (style.exported || text.find('\\') != std::string_view::npos) {
                throw;
            }
        }
    }
    const std::string_view inner = without_brackets(text);
    const bool nested = is_sequence(to.kind()) && unwrapped(to.type().element()).kind() >= Kind::Struct;
    const bool fractions = style.decimal == ',' && to.kind() == Kind::List && is_floating(to.type().element().kind());
    const std::vector<std::string_view> parts =
        split(inner, !fractions && (!nested || inner.find_first_of("([{") != std::string_view::npos));
    if (to.kind() > Kind::Array) {
        to.clear();
    }
    style.decimal = style.decimal == 0 ? '.' : style.decimal;
    const auto fill = [&](ValueRef part, std::string_view from) {
        const bool quoted = from.size() > 1 && from.front() == '"' && from.back() == '"';
        fill_from_text(part, quoted ? from.substr(1, from.size() - 2) : from, style, depth + 1);
    };
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const auto pair = is_sequence(to.kind()) ? std::nullopt : key_and_value(parts[i]);
        if (to.kind() == Kind::Map) {
            Value key{to.type().key()};
            pair ? fill(key.ref(), pair->first) : refuse(parts[i], "is not a key and a value, such as fire:3");
            fill(new_entry(to, key), pair->second);
        } else if (pair && find_named(to.type().fields(), pair->first)) {
            fill(named_field(to, pair->first), pair->second);
        } else {
            fill(part_of(to, i, parts.size()), parts[i]);
        }
    }
}

void fill_from_text(ValueRef to, std::string_view text, CellStyle style, std::size_t depth) {
    const Kind kind = to.kind();
    if (to.is_proxied()) {
        to.write_at_once([&](ValueRef saved) { fill_from_text(std::move(saved), text, style, depth); });
        return;
    }
    // A list with a number for each byte is always too long to be the text itself.
    if (kind == Kind::Chars && (spells_zeros(text) || (text.starts_with('[') && text.size() > to.type().size()))) {
        parse_value(to, text);
        return;
    }
    if (is_text(kind)) {
        // Only what a game itself has put there may fill a char array without a zero to end it.
        style.exported ? to.set_bytes(text) : to.set_text(text);
        return;
    }
    if (is_wrapper(kind)) {
        const bool null = !is_text(unwrapped(to.type()).kind()) && (text.empty() || text == "null" || text == "NULL");
        null ? to.clear() : fill_from_text(opened(to), text, style, depth);
        return;
    }
    text = trim(text);
    if (is_integer(kind)) {
        fill_integer(to, text, style.decimal);
    } else if (is_floating(kind)) {
        fill_floating(to, text, style.decimal);
    } else if (kind == Kind::Bool) {
        const std::optional<bool> flag = read_flag(text);
        flag ? to.set_bool(*flag) : refuse(text, "is not true or false");
    } else if (kind == Kind::Enum) {
        fill_enum(to, text);
    } else if (kind == Kind::Entity) {
        const bool handle = is_handle(text) || text == "null" || text == "singleton";
        handle ? to.set_entity(parse_entity(text))
               : refuse(text, "is not an entity such as 42:v3; if it is the key of a row, give --link");
    } else if (depth >= max_nesting) {
        refuse(text, "nests deeper than the limit of 64");
    } else if (kind == Kind::Variant) {
        fill_variant(to, text, style, depth);
    } else {
        fill_parts(to, text, style, depth);
    }
}

void fill_from_value(ValueRef to, ValueView from) {
    if (&to.type() == &from.type()) {
        to.assign(from);
        return;
    }
    if (to.is_proxied()) {
        to.write_at_once([&](ValueRef saved) { fill_from_value(std::move(saved), from); });
        return;
    }
    from = unwrapped(from);
    if (!from) {
        is_wrapper(to.kind()) ? to.clear() : void();
        return;
    }
    to = opened(to);
    if (is_floating(from.kind()) && is_floating(to.kind())) {
        to.set_double(from.as_double());
        return;
    }
    if (from.kind() < Kind::Struct || to.kind() < Kind::Struct || from.kind() == Kind::Variant ||
        to.kind() == Kind::Variant) {
        fill_from_text(to, to_field_text(from), {.decimal = '.'}, 0);
        return;
    }
    if (to.kind() > Kind::Array) {
        to.clear();
    }
    const auto fill_named = [&](ValueView key, ValueView value) {
        if (to.kind() == Kind::Map) {
            Value converted{to.type().key()};
            fill_from_value(converted.ref(), key);
            fill_from_value(new_entry(to, converted), value);
        } else {
            fill_from_value(named_field(to, to_field_text(key)), value);
        }
    };
    const std::vector<Field>& fields = from.type().fields();
    const auto is_known = [&](const Field& field) { return find_named(to.type().fields(), field.name).has_value(); };
    if (from.kind() == Kind::Map) {
        std::ranges::for_each(from.entries(), [&](const auto& entry) { fill_named(entry.first, entry.second); });
    } else if (from.kind() == Kind::Struct && (to.kind() == Kind::Map || std::ranges::any_of(fields, is_known))) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            fill_named(ValueView::of(fields[i].name), from.field(i));
        }
    } else {
        const std::size_t count = from.kind() == Kind::Struct ? fields.size() : from.size();
        for (std::size_t i = 0; i < count; ++i) {
            fill_from_value(part_of(to, i, count), from.kind() == Kind::Struct ? from.field(i) : from.element(i));
        }
    }
}

} // namespace

ValueView unwrapped(ValueView value) {
    while (value && is_wrapper(value.kind())) {
        value = value.size() == 0 ? ValueView{} : value.element(0);
    }
    return value;
}

const Type& unwrapped(const Type& type) {
    return is_wrapper(type.kind()) ? unwrapped(type.element()) : type;
}

ValueRef opened(ValueRef value) {
    while (is_wrapper(value.kind())) {
        value = value.size() == 0 ? value.append() : value.element(0);
    }
    return value;
}

TypeRef nullable(const Type& element) {
    for (const Type* compiled : {&type_of<std::optional<bool>>(), &type_of<std::optional<std::int32_t>>(),
                                 &type_of<std::optional<std::int64_t>>(), &type_of<std::optional<double>>(),
                                 &type_of<std::optional<std::string>>()}) {
        if (compiled->element().kind() == element.kind()) {
            return compiled->share();
        }
    }
    return optional_of(element);
}

void fill_from_cell(ValueRef to, const Table::Cell& cell, CellStyle style) {
    try {
        if (cell.value) {
            fill_from_value(to, cell.value);
        } else if (style.exported && !cell.literal && cell.text == "null" && is_wrapper(to.kind())) {
            to.clear();
        } else if (!cell.text.empty() || is_text(unwrapped(to.type()).kind())) {
            fill_from_text(to, cell.text, style, 0);
        }
    } catch (const TextError& error) {
        throw Error{error.cause()};
    }
}

} // namespace oecs::detail
