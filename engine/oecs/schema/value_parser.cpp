#include <oecs/schema/value_text.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/enum_bits.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/time_unit.hpp>
#include <oecs/schema/value_copy.hpp>

#include <charconv>
#include <cmath>

namespace oecs {

namespace {

using detail::Scanner;

std::string shown(std::string_view word) {
    return quote(detail::shorten(word, 40));
}

template <class Number, class... Base> std::errc read_whole(std::string_view text, Number& number, Base... base) {
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return end == text.data() + text.size() ? fault : std::errc::invalid_argument;
}

void store_integer(ValueRef to, std::string_view word) {
    std::string_view digits = word;
    const bool negative = digits.starts_with('-');
    digits.remove_prefix(negative || digits.starts_with('+') ? 1 : 0);
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(hexadecimal ? 2 : 0);
    if (const std::size_t point = digits.find('.');
        point != std::string_view::npos && digits.find_first_not_of('0', point + 1) == std::string_view::npos) {
        digits = digits.substr(0, point);
    }
    std::uint64_t size = 0;
    const std::errc fault = read_whole(digits, size, hexadecimal ? 16 : 10);
    if (fault == std::errc::invalid_argument) {
        throw Error{"expected a whole number, not " + shown(word)};
    }
    if (fault != std::errc{} || (negative && size > std::uint64_t{1} << 63U)) {
        throw Error{detail::shorten(word, 40) + " is outside the range of " + to.type().name()};
    }
    negative ? to.set_int(static_cast<std::int64_t>(0 - size)) : to.set_uint(size);
}

template <class Floating> void store_floating(ValueRef to, std::string_view word) {
    Floating number = 0;
    const std::errc fault = read_whole(word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0), number);
    if (fault == std::errc::invalid_argument) {
        throw Error{"expected a number, not " + shown(word)};
    }
    if (fault != std::errc{}) {
        throw Error{detail::shorten(word, 40) + " is outside the range of " + to.type().name()};
    }
    if (!std::isnan(number) || !std::isnan(to.as_double())) {
        to.set_double(number);
    }
}

void store_enumerator(ValueRef to, std::string_view word);

void store_flags(ValueRef to, std::string_view text) {
    if (!to.type().is_flags()) {
        throw Error{std::string{to.type().short_name()} + " takes one value, not " + shown(text) +
                    "; describe it with OECS_FLAGS if its values combine"};
    }
    std::uint64_t bits = 0;
    Value flag{to.type()};
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find('|', start);
        std::string_view name = text.substr(start, end - start);
        name.remove_prefix(std::min(name.size(), name.find_first_not_of(' ')));
        name = name.substr(0, name.find_last_not_of(' ') + 1);
        // Bits without a name are written without a sign, even in a signed enum.
        if (std::uint64_t number = 0; read_whole(name, number) == std::errc{} &&
                                      number == detail::bits_of(to.type(), static_cast<std::int64_t>(number))) {
            bits |= number;
        } else {
            store_enumerator(flag.ref(), name);
            bits |= detail::bits_of(to.type(), flag.view().as_int());
        }
    }
    detail::set_bits(to, bits);
}

void store_enumerator(ValueRef to, std::string_view word) {
    if (const Enumerator* named = to.type().find_enumerator(word)) {
        const bool wraps = to.type().element().kind() == Kind::UInt64;
        wraps ? to.set_uint(static_cast<std::uint64_t>(named->value)) : to.set_int(named->value);
        return;
    }
    if (to.type().is_flags() && word == "None") {
        to.set_int(0);
        return;
    }
    if (word.find('|') != std::string_view::npos) {
        store_flags(to, word);
        return;
    }
    if (word.starts_with('-') || (!word.empty() && detail::is_digit(word[0]))) {
        store_integer(to, word);
        return;
    }
    std::vector<std::string_view> known;
    std::string listed;
    for (const Enumerator& enumerator : to.type().enumerators()) {
        known.emplace_back(enumerator.name);
        listed += (listed.empty() ? "; it has " : ", ") + enumerator.name;
    }
    const std::string nearest = detail::did_you_mean(word, known);
    throw Error{std::string{to.type().short_name()} + " has no value " + shown(word) +
                (nearest.empty() ? detail::shorten(listed, 120) : nearest)};
}

// Each lap of a foreign id's versions has an id of its own here, and the resolver knows which is meant.
Entity resolve_foreign_id(std::uint32_t id, const EntityResolver& resolve) {
    Entity unmatched;
    for (std::uint32_t lap = detail::foreign_laps; lap-- > 0;) {
        try {
            const Entity found = resolve(detail::fold_numbers({id, lap * Entity::max_version}).id(), 0);
            if (found.version() != 0) {
                return found;
            }
            unmatched = found;
        } catch (const Error&) {
            continue;
        }
    }
    return unmatched ? unmatched : throw Error{"no entity has the id " + std::to_string(id)};
}

Entity foreign_entity(std::string_view word, detail::EntityNumbers numbers, const EntityResolver& resolve) {
    const Entity entity = detail::fold_numbers(numbers);
    if (entity == detail::invalid_foreign_entity) {
        throw Error{"there is no entity " + detail::shorten(word, 40) + ": ids run from 0 to " +
                    std::to_string(detail::max_foreign_id) + ", and versions from 0 to 4095"};
    }
    if (word.find(":v") != std::string_view::npos) {
        return resolve ? resolve(entity.id(), entity.version()) : entity;
    }
    return resolve ? resolve_foreign_id(numbers.id, resolve)
                   : throw Error{"give the entity's version too, as in " + std::to_string(numbers.id) + ":v0"};
}

Entity entity_from_word(std::string_view word, const EntityResolver& resolve) {
    if (word == "null" || word == "singleton") {
        return word == "null" ? Entity::null : Entity::singleton;
    }
    if (word == "invalid" && detail::has_foreign_numbers()) {
        return detail::invalid_foreign_entity;
    }
    const std::size_t colon = word.find(":v");
    std::uint32_t id = ~std::uint32_t{0};
    std::uint32_t version = 0;
    if (read_whole(word.substr(0, colon), id) == std::errc::invalid_argument ||
        (colon != std::string_view::npos && read_whole(word.substr(colon + 2), version) != std::errc{})) {
        throw Error{"expected an entity such as 42, 42:v3 or singleton, not " + shown(word)};
    }
    if (detail::has_foreign_numbers()) {
        return foreign_entity(word, {id, version}, resolve);
    }
    if (id == 0 || id > Entity::max_id) {
        throw Error{"there is no entity " + detail::shorten(word, 40) + ": ids run from 1 to 16777215"};
    }
    if (colon != std::string_view::npos && (version == 0 || version > Entity::max_version)) {
        throw Error{"there is no entity " + detail::shorten(word, 40) + ": versions run from 1 to 255"};
    }
    if (!resolve && version == 0) {
        throw Error{"give the entity's version too, as in " + std::to_string(id) + ":v1"};
    }
    return resolve ? resolve(id, version) : detail::make_entity(id, version);
}

std::string read_word(Scanner& in, std::string_view what) {
    if (in.peek() == '"') {
        return in.string();
    }
    const std::string_view word = in.word();
    if (word.empty()) {
        in.fail_expecting(what);
    }
    return std::string{word};
}

class Reader {
public:
    Reader(Scanner& in, const EntityResolver& resolve) : in_(in), resolve_(resolve) {}

    void read(ValueRef to, std::size_t depth = 0) {
        const std::size_t from = in_.start();
        const Kind kind = to.kind();
        if (to.is_proxied()) {
            in_.blame(from, [&] { to.write_at_once([&](ValueRef saved) { read(std::move(saved), depth); }); });
        } else if (kind < Kind::Struct) {
            in_.blame(from, [&] { read_scalar(to); });
        } else if (kind == Kind::Optional || kind == Kind::Managed) {
            if (in_.word() == "null") {
                to.clear();
                return;
            }
            in_.move_to(from);
            read(to.size() == 0 ? to.append() : to.element(0), depth);
        } else if (depth >= max_nesting) {
            in_.fail(from, "the value nests deeper than the limit of 64");
        } else if (kind == Kind::Variant) {
            read_variant(to, depth + 1);
        } else if (in_.peek() != '{' && in_.peek() != '[' && detail::time_unit(to.type())) {
            read(to.field(0), depth + 1);
        } else if (kind == Kind::Map) {
            read_map(to, depth + 1);
        } else if (kind == Kind::List) {
            to.clear();
            detail::read_list(in_, [&] { read(to.append(), depth + 1); });
        } else if (kind == Kind::Struct && in_.peek() != '[') {
            read_struct(to, depth + 1);
        } else {
            read_all_parts(to, depth + 1);
        }
    }

private:
    void read_scalar(ValueRef to) {
        const Kind kind = to.kind();
        if (kind == Kind::Chars && in_.peek() == '[') {
            read_bytes(to);
        } else if (is_text(kind)) {
            to.set_bytes(in_.string());
        } else if (kind == Kind::Entity) {
            to.set_entity(detail::read_entity(in_, resolve_));
        } else if (kind == Kind::Enum) {
            store_enumerator(to, read_enumerators(to.type()));
        } else if (kind == Kind::Bool) {
            const std::string word = read_word(in_, "true or false");
            if (word != "true" && word != "false") {
                throw Error{"expected true or false, not " + shown(word)};
            }
            to.set_bool(word == "true");
        } else if (is_integer(kind)) {
            store_integer(to, read_word(in_, "a whole number"));
        } else if (kind == Kind::Float) {
            store_floating<float>(to, read_word(in_, "a number"));
        } else {
            store_floating<double>(to, read_word(in_, "a number"));
        }
    }

    // In a query a bar also means "or", so it joins only what can be flags of this type.
    std::string read_enumerators(const Type& type) {
        std::string text = read_word(in_, "a value of " + std::string{type.short_name()});
        for (std::size_t end = in_.position(); type.is_flags(); end = in_.position()) {
            const std::string_view next = in_.accept("|") ? in_.word() : std::string_view{};
            if (next.empty() || (!detail::is_digit(next[0]) && type.find_enumerator(next) == nullptr)) {
                in_.move_to(end);
                break;
            }
            (text += '|') += next;
        }
        return text;
    }

    void read_bytes(ValueRef to) {
        std::string bytes;
        detail::read_list(in_, [&] { read(ValueRef::of(bytes.append(1, '\0').back())); });
        to.set_bytes(bytes);
    }

    void read_variant(ValueRef to, std::size_t depth) {
        const auto choose = [&](const std::string& name, std::size_t from) {
            return in_.blame(from, [&] { return to.choose(to.type().field_index(name)); });
        };
        const std::size_t start = in_.start();
        if (in_.peek() != '{') {
            choose(in_.name("an alternative of " + to.type().name()), start);
            return;
        }
        std::size_t count = 0;
        detail::read_object(in_, [&](const std::string& name, std::size_t from) {
            if (++count == 1) {
                read(choose(name, from), depth);
            } else {
                in_.fail(from, "a variant holds only one alternative");
            }
        });
        if (count == 0) {
            in_.fail(start, "name an alternative of " + to.type().name());
        }
    }

    void read_struct(ValueRef to, std::size_t depth) {
        std::vector<bool> given(to.type().fields().size());
        detail::read_object(in_, [&](const std::string& key, std::size_t from) {
            const std::size_t index = in_.blame(from, [&] { return to.type().field_index(key); });
            if (given[index]) {
                in_.fail(from, shown(key) + " is given twice");
            }
            given[index] = true;
            read(to.field(index), depth);
        });
    }

    void read_all_parts(ValueRef to, std::size_t depth) {
        const std::size_t from = in_.start();
        const bool fields = to.kind() == Kind::Struct;
        const std::size_t wanted = fields ? to.type().fields().size() : to.size();
        const std::string rule = to.type().name() + " takes exactly " + std::to_string(wanted) + " values";
        std::size_t count = 0;
        detail::read_list(in_, [&] {
            if (count == wanted) {
                in_.fail(in_.start(), rule);
            }
            read(fields ? to.field(count) : to.element(count), depth);
            ++count;
        });
        if (count != wanted) {
            in_.fail(from, rule + ", not " + std::to_string(count));
        }
    }

    void read_map(ValueRef to, std::size_t depth) {
        to.clear();
        detail::read_object(in_, [&](const std::string& text, std::size_t from) {
            Value key{to.type().key()};
            try {
                parse_field_text(key.ref(), text, resolve_);
            } catch (const TextError& error) {
                in_.fail(from, error.cause());
            }
            const std::size_t before = to.size();
            const ValueRef entry = to.insert(key);
            if (to.size() == before) {
                in_.fail(from, shown(text) + " is given twice");
            }
            read(entry, depth);
        });
    }

    Scanner& in_;
    const EntityResolver& resolve_;
};

void read_sequence(Scanner& in, std::string_view open, std::string_view close, const std::function<void()>& part) {
    in.expect(open);
    if (in.accept(close)) {
        return;
    }
    do {
        part();
    } while (in.accept(","));
    if (!in.accept(close)) {
        in.fail_expecting("\",\" or " + quote(close));
    }
}

} // namespace

namespace detail {

void read_list(Scanner& in, const std::function<void()>& element) {
    read_sequence(in, "[", "]", element);
}

void read_object(Scanner& in, const std::function<void(const std::string&, std::size_t)>& member) {
    read_sequence(in, "{", "}", [&] {
        const std::size_t from = in.start();
        const std::string key = in.name("a name");
        in.expect(":");
        member(key, from);
    });
}

Entity read_entity(Scanner& in, const EntityResolver& resolve) {
    const std::size_t from = in.start();
    const bool wrapped = in.accept("Entity(");
    const std::string word = read_word(in, "an entity such as 42, 42:v3 or singleton");
    if (wrapped) {
        in.expect(")");
    }
    return in.blame(from, [&] { return entity_from_word(word, resolve); });
}

void read_value(Scanner& in, ValueRef to, const EntityResolver& resolve) {
    Reader{in, resolve}.read(to);
}

} // namespace detail

Entity parse_entity(std::string_view text, const EntityResolver& resolve) {
    Scanner in{text};
    const Entity entity = detail::read_entity(in, resolve);
    in.expect_end();
    return entity;
}

void parse_value(ValueRef to, std::string_view text, const EntityResolver& resolve) {
    Value parsed = detail::detached_copy(to);
    Scanner in{text};
    detail::read_value(in, parsed.ref(), resolve);
    if (is_number(to.kind()) && in.touches(',')) {
        in.fail(in.position(), "a number has no comma; decimals follow a point, as in 1.5");
    }
    in.expect_end();
    if (!equal(parsed, to) && to_json(parsed) != to_json(to)) {
        in.blame(0, [&] { detail::assign_fields(to, parsed); });
    }
}

void parse_field_text(ValueRef to, std::string_view text, const EntityResolver& resolve) {
    const Type& held = to.kind() == Kind::Optional ? to.type().element() : to.type();
    const bool may_be_json = (to.kind() == Kind::Optional && (text == "null" || text.starts_with('"'))) ||
                             (to.kind() == Kind::Chars && detail::spells_zeros(text));
    const bool literal = is_text(held.kind()) || (held.kind() == Kind::Enum && held.find_enumerator(text) != nullptr) ||
                         (held.is_flags() && text.find('|') != std::string_view::npos && !text.starts_with('"')) ||
                         (held.kind() == Kind::Variant && held.find_field(text));
    if (!literal || may_be_json) {
        parse_value(to, text, resolve);
        return;
    }
    try {
        parse_value(to, quote(text), resolve);
    } catch (const TextError& error) {
        throw TextError{text, 0, text.size(), error.cause()};
    }
}

} // namespace oecs
