#include <oecs/why/rerun/detail/variation.hpp>

#include <oecs/why/detail/leaves.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace oecs::detail {

namespace {

constexpr std::size_t all_variations = 8;
constexpr int most_entities_to_compare = 512;

// A long double holds every 64-bit integer, wherever it is wider than a double.
using WideNumber = long double;

WideNumber varied_number(WideNumber value, Variation variation, WideNumber nudge, WideNumber lowest,
                         WideNumber highest) {
    const WideNumber far = (std::abs(value) + nudge) * 100 + 1000;
    const WideNumber wanted[] = {value + nudge, value - nudge, far, -far, 0, value * 2 + 7, highest, lowest};
    const WideNumber varied = wanted[static_cast<std::size_t>(variation)];
    // A number at the end of its range is nudged the other way.
    const bool bounces = variation <= Variation::Down && (varied < lowest || varied > highest);
    return std::clamp(bounces ? 2 * value - varied : varied, lowest, highest);
}

void vary_float(ValueRef leaf, Variation variation, std::size_t salt) {
    const double spread = 1 + static_cast<double>(salt % 1000) / 1000;
    const double value = std::isfinite(leaf.as_double()) ? leaf.as_double() : spread * 3;
    const double highest = leaf.kind() == Kind::Float ? std::numeric_limits<float>::max() : 1e300;
    // Squaring the highest must not overflow, or every float would seem to decide the result.
    const double limit = std::max(std::min(std::abs(value) * 1e3, highest), 1e15);
    leaf.set_double(
        static_cast<double>(varied_number(value, variation, (std::abs(value) + 1) * 0.01 * spread, -limit, limit)));
}

void vary_integer(ValueRef leaf, Variation variation, std::size_t salt) {
    const bool is_signed = is_signed_integer(leaf.kind());
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * leaf.type().size() + (is_signed ? 1 : 0));
    const WideNumber varied =
        varied_number(is_signed ? WideNumber(leaf.as_int()) : WideNumber(leaf.as_uint()), variation,
                      static_cast<WideNumber>(1 + salt % 3), is_signed ? -WideNumber(highest) : 0, WideNumber(highest));
    varied < 0 ? leaf.set_int(static_cast<std::int64_t>(varied)) : leaf.set_uint(static_cast<std::uint64_t>(varied));
}

void vary_enum(ValueRef leaf, std::size_t index) {
    const std::vector<Enumerator>& all = leaf.type().enumerators();
    const auto place =
        static_cast<std::size_t>(std::ranges::find(all, leaf.as_int(), &Enumerator::value) - all.begin());
    const std::int64_t value = all.empty()              ? leaf.as_int() ^ 1
                               : leaf.type().is_flags() ? leaf.as_int() ^ all[index].value
                                                        : all[(place + 1 + index) % all.size()].value;
    is_signed_integer(leaf.type().element().kind()) ? leaf.set_int(value)
                                                    : leaf.set_uint(static_cast<std::uint64_t>(value));
}

Entity entity_like(Entity entity, bool later, const OtherEntities& others) {
    const WorldTables& tables = others.tables;
    const std::vector<Pool*> pools =
        tables.entities.is_alive(entity) ? tables.pools_of(entity.id()) : std::vector<Pool*>{};
    // The size of a pool that has no other entity wraps round, so that pool is chosen last.
    const auto rarest = std::ranges::min_element(pools, {}, [](const Pool* pool) { return pool->size() - 2; });
    if (rarest == pools.end()) {
        return {};
    }
    const IdSet& ids = (*rarest)->ids();
    Entity best;
    std::ptrdiff_t most_shared = 0;
    std::uint32_t id = later ? entity.id() : 0;
    for (int tried = 0; tried < most_entities_to_compare; ++tried) {
        id = ids.next(id + 1) != IdSet::none ? ids.next(id + 1) : ids.next(0);
        const auto shared = std::ranges::count_if(pools, [id](const Pool* pool) { return pool->contains(id); });
        if (id != entity.id() && shared > most_shared &&
            std::ranges::count(others.avoided, tables.entities.at(id)) == 0) {
            best = tables.entities.at(id);
            most_shared = shared;
        }
        if (most_shared == std::ssize(pools)) {
            break;
        }
    }
    return best;
}

// The state of a random engine is a text of numbers, and has to stay one.
std::string varied_text(std::string text, std::size_t index) {
    if (index == 2) {
        return text.empty() ? "0" : "";
    }
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (index == 0 && std::ranges::any_of(text, is_digit)) {
        for (std::size_t i = 0; i < text.size(); ++i) {
            text[i] = static_cast<char>(text[i] ^ (is_digit(text[i]) && !is_digit(text[i + 1]) ? 1 : 0));
        }
    } else if (index == 0 && !text.empty()) {
        text[0] = text[0] == 'x' ? 'y' : 'x';
    } else {
        text += 'x';
    }
    return text;
}

// An element of zeros would change no sum.
void vary_numbers(const ValueRef& element, std::size_t salt) {
    visit_leaves(element, [&](Leaf&& leaf) {
        is_floating(leaf.value.kind())  ? vary_float(leaf.value, Variation::Up, salt)
        : is_integer(leaf.value.kind()) ? vary_integer(leaf.value, Variation::Up, salt)
                                        : void();
        return true;
    });
}

void vary_container(ValueRef leaf, std::size_t index, std::size_t salt) {
    const std::size_t size = leaf.size();
    if (leaf.kind() == Kind::Variant) {
        leaf.choose((leaf.alternative() + 1 + index) % leaf.type().fields().size());
    } else if (leaf.kind() == Kind::Map && size == 0) {
        vary_numbers(leaf.insert(Value{leaf.type().key()}), salt);
    } else if (leaf.kind() == Kind::List && index == 0) {
        leaf.write_at_once([&](ValueRef list) { vary_numbers(list.append(), salt); });
    } else if (size == 0) {
        leaf.append();
    } else if (index == 2 || size == 1) {
        leaf.clear();
    } else {
        leaf.erase(index == 1 ? size - 1 : 0);
    }
}

} // namespace

std::size_t count_variations(const ValueView& leaf) {
    const Type& type = leaf.type();
    switch (type.kind()) {
    case Kind::Bool:
    case Kind::Optional:
    case Kind::Managed:
        return 1;
    case Kind::Enum:
        return std::clamp<std::size_t>(type.enumerators().size() + (type.is_flags() ? 1 : 0), 2, 33) - 1;
    case Kind::Variant:
        return type.fields().size() - 1;
    case Kind::List:
    case Kind::Map:
        return leaf.size() == 0 ? 1 : 3;
    default:
        return is_number(type.kind()) ? all_variations : 3;
    }
}

void vary(ValueRef leaf, Variation variation, std::size_t salt, const OtherEntities& others) {
    const auto index = static_cast<std::size_t>(variation);
    const Kind kind = leaf.kind();
    if (kind == Kind::Bool) {
        leaf.set_bool(!leaf.as_bool());
    } else if (is_floating(kind)) {
        vary_float(leaf, variation, salt);
    } else if (is_integer(kind)) {
        vary_integer(leaf, variation, salt);
    } else if (kind == Kind::Enum) {
        vary_enum(leaf, index);
    } else if (kind == Kind::Entity && index == 2) {
        leaf.set_entity({});
    } else if (kind == Kind::Entity) {
        const Entity like = entity_like(leaf.as_entity(), index == 0, others);
        leaf.set_entity(like ? like : others.stand_in);
    } else if (is_text(kind)) {
        leaf.set_text(varied_text(std::string{leaf.as_text()}, index));
    } else {
        vary_container(leaf, index, salt);
    }
}

} // namespace oecs::detail
