#include <oecs/control/term.hpp>

#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/link_list.hpp>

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

bool is_nullable(Kind kind) {
    return kind == Kind::Optional || kind == Kind::Managed;
}

std::optional<Operator> read_operator(Scanner& in) {
    static constexpr std::pair<std::string_view, Operator> spellings[] = {
        {"==", Operator::Equal},          {"!=", Operator::NotEqual}, {"<=", Operator::LessOrEqual},
        {">=", Operator::GreaterOrEqual}, {"<", Operator::Less},      {">", Operator::Greater},
        {"~", Operator::Contains}};
    for (const auto& [spelling, relation] : spellings) {
        if (in.accept(spelling)) {
            return relation;
        }
    }
    if (const std::size_t from = in.start(); in.accept("=")) {
        in.fail(from, "equality is written ==");
    }
    return std::nullopt;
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

template <class T> bool in_relation(Operator relation, T a, T b) {
    switch (relation) {
    case Operator::Less:
        return a < b;
    case Operator::LessOrEqual:
        return a <= b;
    case Operator::Greater:
        return a > b;
    case Operator::GreaterOrEqual:
        return a >= b;
    default:
        return (a == b) == (relation == Operator::Equal);
    }
}

} // namespace

bool contains_folded(std::string_view text, std::string_view lower_case_part) {
    const auto same = [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; };
    return lower_case_part.empty() || !std::ranges::search(text, lower_case_part, same).empty();
}

Comparison Comparison::read(Scanner& in, FieldPath path, const EntityResolver& resolve) {
    const bool nullable = is_nullable(path.type().kind());
    const Type& held = nullable ? path.type().element() : path.type();
    const std::size_t operator_start = in.start();
    const std::optional<Operator> relation = read_operator(in);
    if (!relation && held.kind() == Kind::Bool) {
        return {std::move(path), Operator::Equal, Value::of(true)};
    }
    if (!relation) {
        in.fail_expecting("one of == != < <= > >= ~");
    }
    const Type* wanted = relation == Operator::Contains ? searched_type(held) : &held;
    if (wanted == nullptr) {
        in.fail(operator_start, "~ searches text, enums, variants, lists and maps, and this is of type " + held.name());
    }
    const std::size_t from = in.start();
    if (nullable && relation != Operator::Contains && in.word() == "null") {
        return {std::move(path), *relation, Value{}};
    }
    in.move_to(from);
    if (wanted->kind() == Kind::Variant && in.peek() != '{') {
        // A name alone stands for every value of that alternative.
        const std::size_t index = read_operand(in, *wanted, resolve).view().alternative();
        return {std::move(path), *relation, Value::of(std::uint64_t{index})};
    }
    Value operand = read_operand(in, *wanted, resolve);
    return {std::move(path), *relation, std::move(operand)};
}

Comparison::Comparison(FieldPath path, Operator relation, Value operand)
    : path_(std::move(path)), relation_(relation), operand_(std::move(operand)) {
    if (!operand_) {
        return;
    }
    if (const auto number = number_in(operand_)) {
        number_ = *number;
    } else if (operand_.type().kind() == Kind::Text) {
        lower_case_ = lower_case(operand_.view().as_text());
    }
}

template <class T>
std::uint64_t Comparison::filter_numbers(const Pool& pool, std::uint32_t word, std::uint64_t among) const {
    // The operand is a T or a double, so a double holds both unless T is a 64-bit integer.
    using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, Number, double>;
    const auto bound = static_cast<Wide>(number_);
    const std::size_t offset = *path_.offset();
    return keep_ids(word, among, [&](std::uint32_t id) {
        return in_relation<Wide>(relation_, value_at<T>(static_cast<const std::byte*>(pool.row(id)) + offset), bound);
    });
}

std::uint64_t Comparison::filter(const Pool& pool, std::uint32_t word, std::uint64_t among) const {
    if (!path_.root().is_component() && pool.type().many()) {
        return keep_ids(word, among, [&](std::uint32_t id) {
            const LinkList links{ValueView{pool.type(), pool.row(id)}};
            std::size_t index = 0;
            while (index < links.size() && !holds(links[index].data())) {
                ++index;
            }
            return index < links.size();
        });
    }
    std::optional<std::uint64_t> kept;
    if (path_.offset() && relation_ != Operator::Contains && !std::isnan(number_)) {
        if_numeric(path_.type(), [&]<class T>(T) { kept = filter_numbers<T>(pool, word, among); });
    }
    return kept ? *kept : keep_ids(word, among, [&](std::uint32_t id) { return holds(pool.row(id)); });
}

bool Comparison::holds(const void* component) const {
    ValueView part = path_.find({path_.root(), component});
    if (!part) {
        return false;
    }
    if (is_nullable(part.kind())) {
        part = part.size() == 0 ? ValueView{} : part.element(0);
    }
    if (!part || !operand_) {
        return relation_ == (!part && !operand_ ? Operator::Equal : Operator::NotEqual);
    }
    return relation_ == Operator::Contains ? is_in(part) : holds_for(part);
}

bool Comparison::holds_for(Number number) const {
    // `== nan` is how one finds them.
    if (std::isnan(number_) && std::isnan(number)) {
        return relation_ == Operator::Equal;
    }
    return in_relation(relation_, number, number_);
}

bool Comparison::holds_for(ValueView part) const {
    if (part.kind() == Kind::Variant && operand_.type().kind() != Kind::Variant) {
        return holds_for(static_cast<Number>(part.alternative()));
    }
    if (const auto number = number_in(part)) {
        return holds_for(*number);
    }
    return in_relation(
        relation_, is_text(part.kind()) ? part.as_text().compare(operand_.view().as_text()) : compare(part, operand_),
        0);
}

bool Comparison::is_in(ValueView part) const {
    if (is_text(part.kind())) {
        return contains_folded(part.as_text(), lower_case_);
    }
    if (part.kind() == Kind::Variant) {
        return contains_folded(part.type().fields()[part.alternative()].name, lower_case_);
    }
    if (const auto flags = part.type().is_flags() ? named_flags(part.type(), lower_case_) : std::nullopt) {
        return *flags == 0 ? part.as_uint() == 0 : (part.as_uint() & *flags) == *flags;
    }
    if (part.kind() == Kind::Enum) {
        return contains_folded(to_field_text(part), lower_case_);
    }
    const auto is_operand = [&](ValueView element) {
        if (const auto number = number_in(element)) {
            return *number == number_ || (std::isnan(*number) && std::isnan(number_));
        }
        return is_text(element.kind()) ? element.as_text() == operand_.view().as_text() : equal(element, operand_);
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

} // namespace oecs::detail
