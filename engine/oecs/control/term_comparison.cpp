#include <oecs/control/term.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/kinds.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace oecs::detail {

namespace {

/// If the type is a bool, a number or an enum, calls `action` with a zero of its C++ type.
template <class Action> void if_numeric(const Type& type, Action action) {
    const Kind wanted = type.kind() == Kind::Enum ? type.element().kind() : type.kind();
    const auto is = [&](Kind kind, auto zero) { return kind == wanted && (action(zero), true); };
    is(Kind::Float, float{}) || is(Kind::Int32, std::int32_t{}) || is(Kind::Double, double{}) ||
        is(Kind::Bool, bool{}) || is(Kind::Int8, std::int8_t{}) || is(Kind::Int16, std::int16_t{}) ||
        is(Kind::Int64, std::int64_t{}) || is(Kind::UInt8, std::uint8_t{}) || is(Kind::UInt16, std::uint16_t{}) ||
        is(Kind::UInt32, std::uint32_t{}) || is(Kind::UInt64, std::uint64_t{});
}

std::optional<long double> number_in(ValueView value) {
    std::optional<long double> number;
    if_numeric(value.type(), [&]<class T>(T) { number = value_at<T>(value.data()); });
    return number;
}

using NumberReader = long double (*)(const void* component, std::size_t offset);

/// Returns what reads a field that is a number within its component's own bytes, or null for any other field.
NumberReader number_reader(const TermField& field, const Pool& pool) {
    NumberReader reader = nullptr;
    if (field.path.offset() && !field.is_size && !field.is_of_each_link(pool)) {
        if_numeric(field.path.type(), [&]<class T>(T) {
            reader = [](const void* component, std::size_t offset) -> long double {
                return value_at<T>(static_cast<const std::byte*>(component) + offset);
            };
        });
    }
    return reader;
}

bool numbers_relate(Relation relation, long double left, long double right) {
    // `== nan` is how one finds them.
    return std::isnan(left) && std::isnan(right) ? relation == Relation::Equal : in_relation(relation, left, right);
}

const Type* searched_type(const Type& type) {
    if (is_text(type.kind()) || type.kind() == Kind::Enum || type.kind() == Kind::Variant) {
        return &type_of(Kind::Text);
    }
    if (type.kind() == Kind::List || type.kind() == Kind::Array) {
        return &type.element();
    }
    return type.kind() == Kind::Map ? &type.key() : nullptr;
}

Value read_operand(Scanner& in, const Type& type, const EntityResolver& resolve) {
    const std::size_t from = in.start();
    Value operand{is_text(type.kind()) ? type_of(Kind::Text) : type};
    try {
        read_value(in, operand.ref(), resolve);
    } catch (const TextError&) {
        if (!is_number(type.kind())) {
            throw;
        }
        // A bound need not be a value of the field: `count > 2.5`, or `< 0` for an unsigned one.
        in.move_to(from);
        operand = Value{type_of(Kind::Double)};
        read_value(in, operand.ref(), resolve);
    }
    return operand;
}

// A set puts its elements in its own order, so a list is compared with what such a field would make of it.
Value as_held(const FieldPath& path, Value list) {
    try {
        Value root{path.root()};
        path.at(root.ref()).assign(list);
        return Value{path.find(root)};
    } catch (const Error&) {
        return list; // a new component has no such part
    }
}

// The bits of such text as `fire|ice`, if every part of it is the whole name of a flag.
std::optional<std::uint64_t> named_flags(const Type& flags, std::string_view lower_case_names) {
    std::uint64_t bits = 0;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = lower_case_names.find('|', start);
        const std::string_view name = lower_case_names.substr(start, end - start);
        const auto found = std::ranges::find_if(flags.enumerators(), [&](const Enumerator& flag) {
            return flag.name.size() == name.size() && contains_folded(flag.name, name);
        });
        if (found == flags.enumerators().end()) {
            return std::nullopt;
        }
        bits |= static_cast<std::uint64_t>(found->value);
    }
    return bits;
}

/// Whether a field comes next. No value begins as one does, with a name and then a step of a path or an arrow.
bool starts_with_field(Scanner in) {
    if (in.accept("size(")) {
        return true;
    }
    if (starts_with_entity(in) && in.peek() != '"') {
        const bool is_wrapped = in.accept("Entity(");
        // A word would take in the first half of an arrow that touches it.
        const bool touches_arrow = in.word().ends_with('-') && in.touches('>');
        return touches_arrow || ((!is_wrapped || in.accept(")")) && in.accept("->"));
    }
    if (in.peek() != '"' && !is_name_character(in.peek())) {
        return false;
    }
    (void)in.name("a value");
    return in.touches('.') || in.touches('[') || in.accept("->");
}

OtherField read_other_field(Scanner& in, const Schema& schema, const EntityResolver& resolve) {
    std::optional<Entity> start;
    if (const std::size_t from = in.start(); starts_with_entity(in) && in.peek() != '"') {
        while (!in.at_end() && !Scanner{in}.accept("->")) {
            in.move_to(in.position() + 1);
        }
        try {
            start = parse_entity(in.since(from), resolve);
        } catch (const TextError& error) {
            in.fail(from, error.cause());
        }
        in.expect("->");
    }
    std::vector<TermField> hops;
    for (;;) {
        const std::size_t from = in.start();
        TermField field = TermField::read(in, schema, resolve);
        if (!Scanner{in}.accept("->")) {
            return {start, std::move(hops), std::move(field)};
        }
        field.require_entities(in, from, schema);
        if (hops.size() == max_nesting) {
            in.fail(from, "the query nests deeper than the limit of 64");
        }
        in.expect("->");
        hops.push_back(std::move(field));
    }
}

bool are_comparable(const Type& a, const Type& b) {
    const auto counts = [](const Type& type) { return is_number(type.kind()) || type.kind() == Kind::Enum; };
    if (counts(a) && counts(b) && (a.kind() != Kind::Enum || b.kind() != Kind::Enum)) {
        return true;
    }
    return (is_text(a.kind()) && is_text(b.kind())) || same_layout(a, b);
}

} // namespace

bool contains_folded(std::string_view text, std::string_view lower_case_part) {
    const auto same = [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; };
    return lower_case_part.empty() || !std::ranges::search(text, lower_case_part, same).empty();
}

/// The right side of a comparison, made ready to be compared with many values.
struct Comparison::Operand {
    /// No value stands for null.
    Operand(Relation wanted, ValueView right) : relation(wanted), value(std::move(right)) {
        if (value && relation == Relation::Contains && is_text(value.kind())) {
            lower = lower_case(value.as_text());
        }
        number = value ? number_in(value).value_or(0) : 0;
    }

    [[nodiscard]] bool holds_for(ValueView part) const;
    [[nodiscard]] bool is_in(ValueView part) const;

    Relation relation;
    ValueView value;
    Number number = 0;
    std::string lower;
};

bool Comparison::Operand::holds_for(ValueView part) const {
    part = held_value(part);
    if (!part || !value) {
        return relation == (!part && !value ? Relation::Equal : Relation::NotEqual);
    }
    if (relation == Relation::Contains) {
        return is_in(part);
    }
    if (part.kind() == Kind::Variant && value.kind() != Kind::Variant) {
        return in_relation(relation, static_cast<Number>(part.alternative()), number);
    }
    if (const auto found = number_in(part)) {
        return numbers_relate(relation, *found, number);
    }
    return in_relation(relation, is_text(part.kind()) ? part.as_text().compare(value.as_text()) : compare(part, value),
                       0);
}

bool Comparison::Operand::is_in(ValueView part) const {
    if (is_text(part.kind())) {
        return contains_folded(part.as_text(), lower);
    }
    if (part.kind() == Kind::Variant) {
        return contains_folded(part.type().fields()[part.alternative()].name, lower);
    }
    if (const auto flags = part.type().is_flags() ? named_flags(part.type(), lower) : std::nullopt) {
        return *flags == 0 ? part.as_uint() == 0 : (part.as_uint() & *flags) == *flags;
    }
    if (part.kind() == Kind::Enum) {
        return contains_folded(to_field_text(part), lower);
    }
    const auto is_operand = [&](ValueView element) {
        if (const auto found = number_in(element)) {
            return numbers_relate(Relation::Equal, *found, number);
        }
        return is_text(element.kind()) ? element.as_text() == value.as_text() : equal(element, value);
    };
    if (part.kind() == Kind::Map) {
        return std::ranges::any_of(part.entries(), [&](const auto& entry) { return is_operand(entry.first); });
    }
    for (std::size_t i = 0; i < part.size(); ++i) {
        if (is_operand(part.element(i))) {
            return true;
        }
    }
    return false;
}

Comparison Comparison::read(Scanner& in, const Schema& schema, const TermField& field, const EntityResolver& resolve) {
    const Type& held = held_type(field.value_type());
    const std::size_t operator_start = in.start();
    const std::optional<Relation> relation = read_relation(in);
    if (!relation && held.kind() == Kind::Bool) {
        return {Relation::Equal, Value::of(true)};
    }
    if (!relation) {
        in.fail_expecting("one of == != < <= > >= ~");
    }
    const Type* wanted = relation == Relation::Contains ? searched_type(held) : &held;
    if (wanted == nullptr) {
        in.fail(operator_start, "~ searches text, enums, variants, lists and maps, and this is of type " + held.name());
    }
    const std::size_t from = in.start();
    if (starts_with_field(in)) {
        OtherField other = read_other_field(in, schema, resolve);
        if (const Type& given = held_type(other.field.value_type()); !are_comparable(*wanted, given)) {
            in.fail(from, other.field.text(schema) + " is of type " + std::string{given.short_name()} +
                              ", which cannot be compared with " + std::string{wanted->short_name()});
        }
        return {*relation, std::move(other)};
    }
    if (is_wrapper(field.value_type().kind()) && relation != Relation::Contains && in.word() == "null") {
        return {*relation, Value{}};
    }
    in.move_to(from);
    if (wanted->kind() == Kind::Variant && in.peek() != '{') {
        // A name alone stands for every value of that alternative.
        const std::size_t index = read_operand(in, *wanted, resolve).view().alternative();
        return {*relation, Value::of(std::uint64_t{index})};
    }
    Value operand = read_operand(in, *wanted, resolve);
    return {*relation, wanted == &held && held.kind() == Kind::List ? as_held(field.path, std::move(operand))
                                                                    : std::move(operand)};
}

Comparison::Comparison(Relation relation, Value operand)
    : relation_(relation), operand_(std::move(operand)), number_(Operand{relation, operand_}.number) {}

template <class T>
std::uint64_t Comparison::filter_numbers(const Pool& pool, std::size_t offset, std::uint32_t word,
                                         std::uint64_t among) const {
    // The operand is a T or a double, so a double holds both unless T is a 64-bit integer.
    using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, Number, double>;
    const auto bound = static_cast<Wide>(number_);
    // What the relation says of a value below, at and above the bound, and of a NaN, spares each row a branch.
    const std::uint64_t below = in_relation(relation_, 0, 1);
    const std::uint64_t at = in_relation(relation_, 0, 0);
    const std::uint64_t above = in_relation(relation_, 1, 0);
    const std::uint64_t unordered = relation_ == Relation::NotEqual;
    const std::uint64_t verdicts = unordered | below << 1U | above << 2U | at << 3U;
    const auto holds = [&](const void* row) {
        const auto value = static_cast<Wide>(value_at<T>(static_cast<const std::byte*>(row) + offset));
        return (verdicts >> (unsigned{value <= bound} | unsigned{value >= bound} << 1U) & 1U) != 0;
    };
    if (const auto* const first = static_cast<const std::byte*>(pool.straight_row(word * 64))) {
        const std::size_t stride = pool.type().size();
        return keep_ids(word, among, [&](std::uint32_t id) { return holds(first + id % 64 * stride); });
    }
    return keep_ids(word, among, [&](std::uint32_t id) { return holds(pool.row(id)); });
}

std::uint64_t Comparison::filter(const WorldTables& tables, const TermField& field, std::uint32_t word,
                                 std::uint64_t among) const {
    const Pool& pool = field.pool(tables);
    among &= pool.ids().word(word);
    if (other_) {
        return filter_by_field(tables, field, *other_, word, among);
    }
    std::optional<std::uint64_t> kept;
    if (const auto offset = field.path.offset(); offset && !field.is_size && !field.is_of_each_link(pool) &&
                                                 relation_ != Relation::Contains && !std::isnan(number_)) {
        if_numeric(field.path.type(), [&]<class T>(T) { kept = filter_numbers<T>(pool, *offset, word, among); });
    }
    if (kept || among == 0) {
        return kept.value_or(0);
    }
    const Operand operand{relation_, operand_};
    return keep_ids(word, among, [&](std::uint32_t id) {
        return field.any_value(pool, id, [&](ValueView part) { return operand.holds_for(std::move(part)); });
    });
}

std::uint64_t Comparison::filter_by_field(const WorldTables& tables, const TermField& field, const OtherField& other,
                                          std::uint32_t word, std::uint64_t among) const {
    const Pool& pool = field.pool(tables);
    const Pool& other_pool = other.field.pool(tables);
    const NumberReader left = number_reader(field, pool);
    const NumberReader right = number_reader(other.field, other_pool);
    if (other.is_own() && left != nullptr && right != nullptr) {
        const std::size_t left_offset = field.path.offset().value_or(0);
        const std::size_t right_offset = other.field.path.offset().value_or(0);
        return keep_ids(word, among & other_pool.ids().word(word), [&](std::uint32_t id) {
            return numbers_relate(relation_, left(pool.row(id), left_offset), right(other_pool.row(id), right_offset));
        });
    }
    // `Likes.warmth > Likes.trust` speaks of one link.
    const bool in_one_link = other.is_own() && field.type == other.field.type && field.is_of_each_link(pool) &&
                             other.field.is_of_each_link(pool);
    return keep_ids(word, among, [&](std::uint32_t id) {
        return field.any_root(pool, id, [&](const void* root) {
            const auto holds_with = [&](ValueView value) {
                const Operand operand{relation_, held_value(std::move(value))};
                return field.test_value(root, [&](ValueView part) { return operand.holds_for(std::move(part)); });
            };
            const auto holds_at = [&](std::uint32_t owner) {
                return other.field.any_value(other_pool, owner, holds_with);
            };
            if (in_one_link) {
                return other.field.test_value(root, holds_with);
            }
            return other.is_own() ? holds_at(id) : std::ranges::any_of(other.owners(tables, id), holds_at);
        });
    });
}

} // namespace oecs::detail
