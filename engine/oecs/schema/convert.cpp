#include <oecs/schema/convert.hpp>

#include <oecs/schema/kinds.hpp>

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

// An enumerator's bits, without those that a negative value gains beyond the enum's own size.
std::uint64_t bits_of(const Type& type, std::int64_t value) {
    return static_cast<std::uint64_t>(value) & (~std::uint64_t{0} >> (64 - 8 * type.size()));
}

void set_bits(ValueRef to, std::uint64_t bits) {
    const std::size_t spare = 64 - 8 * to.type().size();
    is_unsigned(to.type()) ? to.set_uint(bits) : to.set_int(static_cast<std::int64_t>(bits << spare) >> spare);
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
    if (is_wrapper(old_kind) && from.size() == 0) {
        is_wrapper(new_kind) ? to.clear() : warn(place, Loss::Unfit, to.type(), from.type());
    } else if (is_wrapper(new_kind)) {
        convert(to.size() == 1 ? to.element(0) : to.append(), is_wrapper(old_kind) ? from.element(0) : from, place);
    } else if (is_wrapper(old_kind)) {
        convert(to, from.element(0), place);
    } else if (to.type().many() != from.type().many() && to.type().role() == from.type().role()) {
        convert_links(to, from, place);
    } else if (new_kind == Kind::Struct && old_kind == Kind::Struct) {
        convert_struct(to, from);
    } else if (is_sequence(new_kind) && is_sequence(old_kind)) {
        convert_sequence(to, from, place);
    } else if (new_kind == Kind::Map && old_kind == Kind::Map) {
        convert_map(to, from, place);
    } else if (new_kind == Kind::Enum && old_kind == Kind::Enum) {
        convert_enumerator(to, from, place);
    } else if (new_kind == old_kind && new_kind <= Kind::Entity) {
        to.assign({to.type(), from.data()});
    } else if (is_numeric(new_kind) && is_numeric(old_kind)) {
        convert_number(to, from, place);
    } else if (is_text(new_kind) && is_text(old_kind)) {
        try {
            to.set_text(from.as_text());
        } catch (const Error&) {
            warn(place, Loss::Unfit, to.type(), from.type());
        }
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

void Converter::convert_struct(ValueRef to, ValueView from) {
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
        convert_struct(to.field(0).append(), from);
    } else if (const ValueView links = from.field(0); links.size() > 0) {
        convert_struct(to, links.element(0));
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

// A key that falls back to its default would name another entry, so its own is dropped.
void Converter::convert_map(ValueRef to, ValueView from, Place place) {
    const auto add_if_new = [&](ValueView key, ValueView old_value) {
        const std::size_t before = to.size();
        if (const ValueRef value = to.insert(key); to.size() > before) {
            convert(value, old_value, place);
        }
        return to.size() > before;
    };
    const auto is_default = [](const auto& warning) {
        const Loss loss = std::get<Loss>(warning.first);
        return loss == Loss::Retyped || loss == Loss::Unfit || loss == Loss::UnknownEnumerator;
    };
    to.clear();
    Converter trial;
    std::size_t reported = 0;
    std::vector<std::tuple<Value, ValueView, ValueView>> inexact;
    for (const auto& [old_key, old_value] : from.entries()) {
        Value key{to.type().key()};
        trial.warning_index_.clear();
        trial.warnings_.clear();
        trial.convert(key.ref(), old_key, place);
        const auto lost = std::ranges::find_if(trial.warning_index_, is_default);
        if (trial.warnings_.empty()) {
            add_if_new(key, old_value);
        } else if (lost == trial.warning_index_.end()) {
            inexact.emplace_back(std::move(key), old_key, old_value);
        } else if (const auto enumerator = std::get<std::string_view>(lost->first); !enumerator.empty()) {
            warn(place, Loss::Shortened, to.type(), from.type(), enumerator);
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
    if (old == nullptr) {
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
    const bool are_flags = flags_of(old) != 0 && flags_of(now) != 0 && !(counts_up(old) && counts_up(now));
    if (are_flags && bits == named) {
        set_bits(to, carried);
        for (const std::string_view name : lost) {
            warn(place, Loss::UnknownFlag, now, old, name);
        }
        return;
    }
    convert_number(to, from, place);
    if (moved || now.find_enumerator(from.as_int()) != nullptr || (are_flags && (bits & ~named & flags_of(now)) != 0)) {
        warn(place, Loss::Renumbered, now, old);
    }
}

void Converter::convert_number(ValueRef to, ValueView from, Place place) {
    try {
        if (!set_number(to, from)) {
            warn(place, Loss::Rounded, to.type(), from.type());
        }
    } catch (const Error&) {
        warn(place, Loss::Unfit, to.type(), from.type());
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
    case Loss::Rounded:
        text += change + ", so the value is rounded";
        break;
    case Loss::Shortened:
        text += detail.empty() ? change + ", so some elements are dropped"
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
