#include <oecs/schema/convert.hpp>

#include <oecs/schema/enum_bits.hpp>
#include <oecs/schema/kinds.hpp>
#include <oecs/schema/time_unit.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace oecs::detail {

namespace {

bool is_numeric(Kind kind) {
    return is_number(kind) || kind == Kind::Bool || kind == Kind::Enum;
}

bool is_unsigned(const Type& type) {
    return !is_signed_integer(type.kind() == Kind::Enum ? type.element().kind() : type.kind());
}

template <class Named> const Named* find_successor(const std::vector<Named>& members, const Named& old) {
    const auto same = std::ranges::find(members, old.name, &Named::name);
    const auto renamed = std::ranges::find(members, old.name, &Named::former_name);
    const auto found = same != members.end() ? same : renamed;
    return found != members.end() ? &*found : nullptr;
}

// The bits that have an enumerator to themselves, if every other enumerator combines those; otherwise 0.
std::uint64_t flags_of(const Type& type) {
    std::uint64_t flags = 0;
    std::uint64_t used = 0;
    for (const Enumerator& enumerator : type.enumerators()) {
        const std::uint64_t bits = bits_of(type, enumerator.value);
        flags |= std::has_single_bit(bits) ? bits : 0;
        used |= bits;
    }
    return used == flags ? flags : 0;
}

// Whether the enumerators have consecutive values, as those of a plain list do.
bool counts_up(const Type& type) {
    const auto skips = [](const Enumerator& a, const Enumerator& b) {
        return static_cast<std::uint64_t>(a.value) + 1 != static_cast<std::uint64_t>(b.value);
    };
    return std::ranges::adjacent_find(type.enumerators(), skips) == type.enumerators().end();
}

bool is_bytes(const Type& type) {
    return type.kind() == Kind::Array && (type.element().kind() == Kind::Int8 || type.element().kind() == Kind::UInt8);
}

// The alternative that is called after a type that was not in a variant, or that now stands alone.
const Field* alternative_for(const Type& variant, const Type& alone) {
    return find_successor(variant.fields(), Field{std::string{alone.short_name()}});
}

// A count of one unit as a count of another, which is a whole number if it can be.
Value rescaled(const ValueView& count, TimeUnit from, TimeUnit to) {
    const bool is_whole = is_signed_integer(count.kind());
    const long double old = is_whole ? static_cast<long double>(count.as_int()) : count.as_double();
    const long double scaled = old * (static_cast<long double>(from.above) * static_cast<long double>(to.below)) /
                               (static_cast<long double>(from.below) * static_cast<long double>(to.above));
    return std::abs(scaled) < 0x1p63L && scaled == std::round(scaled) ? Value::of(static_cast<std::int64_t>(scaled))
                                                                      : Value::of(static_cast<double>(scaled));
}

// Returns false if the value is rounded, and throws if it does not fit.
bool set_number(ValueRef to, ValueView from) {
    const double number = from.as_double();
    if (is_floating(to.kind())) {
        to.set_double(number);
        const bool wide = is_integer(from.kind()) && std::abs(number) >= 0x1p53;
        return std::isnan(number) || (to.as_double() == number && !wide);
    }
    if (to.kind() == Kind::Bool) {
        to.set_bool(number != 0);
        return number == 0 || number == 1;
    }
    if (!is_floating(from.kind()) && from.kind() != Kind::Bool) {
        is_unsigned(from.type()) ? to.set_uint(from.as_uint()) : to.set_int(from.as_int());
        return true;
    }
    const double whole = std::round(number);
    if (!(whole >= -0x1p63 && whole < 0x1p64)) {
        throw Error{"not a whole number"};
    }
    whole < 0 ? to.set_int(static_cast<std::int64_t>(whole)) : to.set_uint(static_cast<std::uint64_t>(whole));
    return whole == number;
}

} // namespace

std::vector<std::optional<std::size_t>> pair_fields(const Type& to, const Type& from) {
    std::vector<std::optional<std::size_t>> made;
    for (const Field& old : from.fields()) {
        const Field* found = find_successor(to.fields(), old);
        // A former name gives way to a field that is saved under the present one.
        const bool taken = found != nullptr && found->name != old.name && from.find_field(found->name);
        made.push_back(found == nullptr || taken ? std::nullopt
                                                 : std::optional<std::size_t>{found - to.fields().data()});
    }
    return made;
}

void Converter::convert(ValueRef to, ValueView from, std::size_t count) {
    count_ = count;
    // What is remembered about a type is keyed by its address, so the type must last.
    if (pairings_.try_emplace({nullptr, &from.type()}).second) {
        kept_.push_back(from.type().share());
    }
    convert(to, from, Place{&to.type(), nullptr});
}

void Converter::convert(ValueRef to, ValueView from, Place place) {
    const Kind new_kind = to.kind();
    const Kind old_kind = from.kind();
    if (to.is_proxied()) {
        convert_proxied(to, from, place);
    } else if (is_wrapper(old_kind) && from.size() == 0) {
        is_wrapper(new_kind) ? to.clear() : warn(place, Loss::Unfit, to.type(), from.type());
    } else if (is_wrapper(new_kind)) {
        convert(to.size() == 1 ? to.element(0) : to.append(), is_wrapper(old_kind) ? from.element(0) : from, place);
    } else if (is_wrapper(old_kind)) {
        convert(to, from.element(0), place);
    } else if (to.type().many() != from.type().many() && to.type().role() == from.type().role()) {
        convert_links(to, from, place);
    } else if (new_kind == Kind::Variant || old_kind == Kind::Variant) {
        convert_variant(to, from, place);
    } else if (new_kind == Kind::Struct && old_kind == Kind::Struct) {
        convert_struct(to, from, place);
    } else if (is_sequence(new_kind) && is_sequence(old_kind)) {
        convert_sequence(to, from, place);
    } else if (new_kind == Kind::Map && old_kind == Kind::Map) {
        convert_map(to, from, place);
    } else if (new_kind == Kind::Enum && old_kind == Kind::Enum) {
        convert_enumerator(to, from, place);
    } else if (new_kind == old_kind && new_kind <= Kind::Entity) {
        to.assign({to.type(), from.data()});
    } else if (is_numeric(new_kind) && is_numeric(old_kind)) {
        convert_number(to, from, place, to.type(), from.type());
    } else if (is_text(new_kind) && (is_text(old_kind) || (new_kind == Kind::Chars && is_bytes(from.type())))) {
        convert_text(to, from, place);
    } else if (old_kind == Kind::Chars && is_bytes(to.type()) && !to.type().detail().has_proxies &&
               from.as_bytes().size() <= to.size()) {
        std::fill_n(static_cast<char*>(to.data()), to.size(), '\0');
        std::ranges::copy(from.as_bytes(), static_cast<char*>(to.data()));
    } else {
        warn(place, Loss::Retyped, to.type(), from.type());
    }
}

void Converter::convert_proxied(ValueRef to, ValueView from, Place place) {
    try {
        const bool is_set = to.kind() == Kind::List && is_sequence(from.kind()) &&
                            to.type().element().kind() < Kind::Struct && !to.held().first.is_opaque;
        to.write_at_once([&](ValueRef saved) {
            is_set ? convert_set(std::move(saved), from, place) : convert(std::move(saved), from, place);
        });
    } catch (const Error&) {
        warn(place, Loss::Refused, to.type(), from.type());
        return;
    }
    // A set keeps one of each of the elements that are equal.
    if (to.kind() == Kind::List && to.size() > 1 && to.reread().size() < to.size()) {
        warn(place, Loss::Repeated, to.type(), from.type());
    }
}

void Converter::convert_text(ValueRef to, ValueView from, Place place) {
    try {
        if (from.kind() == Kind::Array) {
            std::string bytes;
            for (std::size_t i = 0; i < from.size(); ++i) {
                bytes += static_cast<char>(from.element(i).as_int());
            }
            bytes.resize(bytes.find_last_not_of('\0') + 1);
            to.type().size() >= from.size() ? to.set_bytes(bytes) : to.set_text(bytes.substr(0, bytes.find('\0')));
        } else if (to.kind() == Kind::Chars && from.kind() == Kind::Chars && to.type().size() >= from.type().size()) {
            to.set_bytes(from.as_bytes());
        } else {
            to.set_text(from.as_text());
        }
    } catch (const Error&) {
        warn(place, Loss::Unfit, to.type(), from.type());
    }
}

void Converter::convert_variant(ValueRef to, ValueView from, Place place) {
    const Field* old = from.kind() == Kind::Variant ? &from.type().fields()[from.alternative()] : nullptr;
    if (to.kind() != Kind::Variant) {
        old != nullptr&& old == alternative_for(from.type(), to.type())
            ? convert(to, from.element(0), place)
            : warn(place, Loss::Unfit, to.type(), from.type());
        return;
    }
    const Field* heir =
        old != nullptr ? find_successor(to.type().fields(), *old) : alternative_for(to.type(), from.type());
    if (heir != nullptr) {
        convert(to.choose(static_cast<std::size_t>(heir - to.type().fields().data())),
                old != nullptr ? from.element(0) : from, place);
    } else if (old != nullptr) {
        warn(place, Loss::UnknownEnumerator, to.type(), from.type(), old->name);
    } else {
        warn(place, Loss::Retyped, to.type(), from.type());
    }
}

const Converter::Pairing& Converter::pairing(const Type& to, const Type& from) {
    const std::pair key{&to, &from};
    if (const auto known = pairings_.find(key); known != pairings_.end()) {
        return known->second;
    }
    kept_.push_back(to.share());
    return pairings_[key] = pair_fields(to, from);
}

void Converter::convert_struct(ValueRef to, ValueView from, Place place) {
    if (const auto old = time_unit(from.type()), now = time_unit(to.type()); old && now) {
        if (old->is_point != now->is_point) {
            warn(place, Loss::Retyped, to.type(), from.type());
        } else if (old->above == now->above && old->below == now->below) {
            convert(to.field(0), from.field(0), place);
        } else {
            convert_number(to.field(0), rescaled(from.field(0), *old, *now), place, to.type(), from.type());
        }
        return;
    }
    const Pairing& targets = pairing(to.type(), from.type());
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Field& old = from.type().fields()[i];
        if (const auto target = targets[i]) {
            convert(to.field(*target), from.field(i), {&to.type(), &to.type().fields()[*target]});
        } else {
            warn({&to.type(), &old}, Loss::Dropped, to.type(), *old.type);
        }
    }
}

void Converter::convert_links(ValueRef to, ValueView from, Place place) {
    if (to.type().many()) {
        to.field(0).clear();
        convert_struct(to.field(0).append(), from, place);
    } else if (const ValueView links = from.field(0); links.size() > 0) {
        convert_struct(to, links.element(0), place);
        links.size() > 1 ? warn(place, Loss::Unlinked, to.type(), from.type()) : void();
    }
}

void Converter::convert_sequence(ValueRef to, ValueView from, Place place) {
    const bool grows = to.kind() == Kind::List;
    if (grows) {
        to.clear();
    }
    const std::size_t count = grows ? from.size() : std::min(from.size(), to.size());
    for (std::size_t i = 0; i < count; ++i) {
        convert(grows ? to.append() : to.element(i), from.element(i), place);
    }
    if (count < from.size()) {
        warn(place, Loss::Shortened, to.type(), from.type());
    }
}

Converter::Trial Converter::try_key(ValueRef to, ValueView from, Place place) {
    warning_index_.clear();
    warnings_.clear();
    convert(std::move(to), std::move(from), place);
    for (const auto& [key, index] : warning_index_) {
        if (const Loss loss = std::get<Loss>(key);
            loss == Loss::Retyped || loss == Loss::Unfit || loss == Loss::Refused || loss == Loss::UnknownEnumerator) {
            return {.is_lost = true, .enumerator = std::get<std::string_view>(key)};
        }
    }
    return {.is_exact = warnings_.empty()};
}

// An element that falls back to its default would be one that the set never had, so it is dropped.
void Converter::convert_set(ValueRef to, ValueView from, Place place) {
    to.clear();
    Converter trying;
    for (std::size_t i = 0; i < from.size(); ++i) {
        Value element{to.type().element()};
        if (const Trial trial = trying.try_key(element.ref(), from.element(i), place); trial.is_lost) {
            warn(place, Loss::Shortened, to.type(), from.type(), trial.enumerator);
        } else if (trial.is_exact) {
            to.append().assign(element);
        } else {
            convert(to.append(), from.element(i), place); // for its warning
        }
    }
}

// A key that falls back to its default would name another entry, so its own is dropped.
void Converter::convert_map(ValueRef to, ValueView from, Place place) {
    const auto add_if_new = [&](ValueView key, ValueView old_value) {
        const std::size_t before = to.size();
        if (const ValueRef value = to.insert(key); to.size() > before) {
            convert(value, old_value, place);
        }
        return to.size() > before;
    };
    to.clear();
    Converter trying;
    std::size_t reported = 0;
    std::vector<std::tuple<Value, ValueView, ValueView>> inexact;
    for (const auto& [old_key, old_value] : from.entries()) {
        Value key{to.type().key()};
        const Trial trial = trying.try_key(key.ref(), old_key, place);
        if (trial.is_exact) {
            add_if_new(key, old_value);
        } else if (!trial.is_lost) {
            inexact.emplace_back(std::move(key), old_key, old_value);
        } else if (!trial.enumerator.empty()) {
            warn(place, Loss::Shortened, to.type(), from.type(), trial.enumerator);
            ++reported;
        }
    }
    // These come last, so that a rounded key takes no exact one's place. Converting it again gives its warning.
    for (auto& [key, old_key, old_value] : inexact) {
        if (add_if_new(key, old_value)) {
            convert(key.ref(), old_key, place);
        }
    }
    if (to.size() + reported < from.size()) {
        warn(place, Loss::Shortened, to.type(), from.type());
    }
}

void Converter::convert_enumerator(ValueRef to, ValueView from, Place place) {
    const Enumerator* old = from.type().find_enumerator(from.as_int());
    // If a name for several flags has gone, the flags themselves may still be there.
    const bool combines = old != nullptr && to.type().is_flags() &&
                          !std::has_single_bit(bits_of(from.type(), old->value)) &&
                          find_successor(to.type().enumerators(), *old) == nullptr;
    if (old == nullptr || combines) {
        convert_unnamed(to, from, place);
    } else if (const Enumerator* found = find_successor(to.type().enumerators(), *old)) {
        is_unsigned(to.type()) ? to.set_uint(static_cast<std::uint64_t>(found->value)) : to.set_int(found->value);
    } else {
        warn(place, Loss::UnknownEnumerator, to.type(), from.type(), old->name);
    }
}

// A value without an enumerator is a combination of flags, or else a number that only the game understands.
void Converter::convert_unnamed(ValueRef to, ValueView from, Place place) {
    const Type& old = from.type();
    const Type& now = to.type();
    const std::uint64_t bits = bits_of(old, from.as_int());
    std::uint64_t named = 0;
    std::uint64_t carried = 0;
    bool moved = false;
    std::vector<std::string_view> lost;
    for (const Enumerator& flag : old.enumerators()) {
        if (const std::uint64_t bit = bits_of(old, flag.value); std::has_single_bit(bit) && (bits & bit) != 0) {
            const Enumerator* heir = find_successor(now.enumerators(), flag);
            named |= bit;
            carried |= heir != nullptr ? bits_of(now, heir->value) : 0;
            moved = moved || heir == nullptr || bits_of(now, heir->value) != bit;
            heir == nullptr ? lost.push_back(flag.name) : void();
        }
    }
    const bool are_flags =
        old.is_flags() ||
        (flags_of(old) != 0 && (now.is_flags() || (flags_of(now) != 0 && !(counts_up(old) && counts_up(now)))));
    // Bits without a name stay where they are, unless a flag has come to stand there.
    const std::uint64_t unnamed = bits & ~named;
    const auto is_there = [&](const Enumerator& flag) {
        const std::uint64_t bit = bits_of(now, flag.value);
        return std::has_single_bit(bit) && (bit & unnamed) != 0;
    };
    const bool has_room = now.is_flags() && bits_of(now, static_cast<std::int64_t>(unnamed)) == unnamed &&
                          std::ranges::none_of(now.enumerators(), is_there);
    if (are_flags && (unnamed == 0 || has_room)) {
        set_bits(to, carried | unnamed);
        for (const std::string_view name : lost) {
            warn(place, Loss::UnknownFlag, now, old, name);
        }
        return;
    }
    convert_number(to, from, place, now, old);
    if (moved || now.find_enumerator(from.as_int()) != nullptr || (are_flags && (bits & ~named & flags_of(now)) != 0)) {
        warn(place, Loss::Renumbered, now, old);
    }
}

void Converter::convert_number(ValueRef to, ValueView from, Place place, const Type& now, const Type& old) {
    try {
        if (!set_number(to, from)) {
            warn(place, Loss::Rounded, now, old);
        }
    } catch (const Error&) {
        warn(place, Loss::Unfit, now, old);
    }
}

void Converter::warn(Place place, Loss loss, const Type& to, const Type& from, std::string_view detail) {
    const std::tuple key{place.field != nullptr ? static_cast<const void*>(place.field) : place.owner, loss, detail};
    if (const auto known = warning_index_.find(key); known != warning_index_.end()) {
        warnings_[known->second].second += count_;
        return;
    }
    std::string text = place.owner->name() + (place.field != nullptr ? '.' + place.field->name : "") + ": ";
    const std::string change = "was " + from.name() + " and is now " + to.name();
    switch (loss) {
    case Loss::Dropped:
        text += "the field no longer exists, so its value is dropped";
        break;
    case Loss::Retyped:
        text += change + ", which cannot be converted, so it has its default";
        break;
    case Loss::Unfit:
        text += change + ", which cannot hold the value, so it has its default";
        break;
    case Loss::Refused:
        text += "its bit-field or proxy refuses the value, so it has its default";
        break;
    case Loss::Repeated:
        text += "it is now a set, so elements that are equal to others are dropped";
        break;
    case Loss::Rounded:
        text += change + ", so the value is rounded";
        break;
    case Loss::Shortened:
        text += detail.empty() ? change + ", so some elements are dropped"
                : to.kind() == Kind::List
                    ? "\"" + std::string{detail} + "\" no longer exists, so that element is dropped"
                    : "the key \"" + std::string{detail} + "\" no longer exists, so its entry is dropped";
        break;
    case Loss::UnknownEnumerator:
        text += to.name() + " no longer has \"" + std::string{detail} + "\", so the field has its default";
        break;
    case Loss::UnknownFlag:
        text += to.name() + " no longer has \"" + std::string{detail} + "\", so that flag is dropped";
        break;
    case Loss::Unlinked:
        text += "it now has one target, so only the link to the lowest id is kept";
        break;
    case Loss::Renumbered:
        text += "the enumerators of " + to.name() +
                " have changed, so a value that had no name keeps its number, and may now mean something else";
        break;
    }
    warnings_.emplace_back(std::move(text), count_);
    warning_index_[key] = warnings_.size() - 1;
}

std::vector<std::string> Converter::warnings() const {
    std::vector<std::string> lines;
    lines.reserve(warnings_.size());
    for (const auto& [text, count] : warnings_) {
        lines.push_back(count == 1 ? text : text + " (" + std::to_string(count) + " values)");
    }
    return lines;
}

} // namespace oecs::detail
