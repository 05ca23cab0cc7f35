#include "table_cells.hpp"

#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/entity_numbers.hpp>

#include <bit>
#include <cmath>

using oecs::Entity;
using oecs::Kind;

oecs::ValueView cellOf(const oecs::World& world, Entity entity, const oecs::CsvColumn& column) {
    oecs::ValueView value = world.try_read(entity, column.type);
    if (!value || &value.type() != &column.path.root()) {
        return {};
    }
    value = column.path.find(value);
    while (value && value.kind() == Kind::Optional) {
        value = value.size() == 0 ? oecs::ValueView() : value.element(0);
    }
    return value;
}

SortKey textKey(std::string_view text) {
    constexpr size_t bytesCompared = 256;
    SortKey key{true, 0, oecs::detail::lower_case(text.substr(0, bytesCompared))};
    for (size_t index = 0; index < sizeof key.number; ++index) {
        key.number = key.number << 8 | (index < key.text.size() ? static_cast<unsigned char>(key.text[index]) : 0U);
    }
    return key;
}

SortKey keyOf(oecs::ValueView value) {
    if (!value) {
        return {};
    }
    constexpr std::uint64_t signBit = std::uint64_t{1} << 63;
    switch (value.kind()) {
    case Kind::Bool:
        return {true, value.as_bool()};
    case Kind::Float:
    case Kind::Double: {
        const auto bits = std::bit_cast<std::uint64_t>(value.as_double());
        return {true, std::isnan(value.as_double()) ? ~std::uint64_t{0}
                      : (bits & signBit) != 0       ? ~bits
                                                    : bits | signBit};
    }
    case Kind::Entity:
        return {static_cast<bool>(value.as_entity()), oecs::detail::shown_id(value.as_entity())};
    case Kind::UInt64:
        return {true, value.as_uint()};
    case Kind::List:
    case Kind::Map:
        return {true, value.size()};
    default:
        return value.kind() == Kind::Enum || oecs::is_integer(value.kind())
                   ? SortKey{true, value.as_uint() ^ signBit}
                   : textKey(oecs::is_text(value.kind()) ? std::string(value.as_text().substr(0, 256))
                                                         : oecs::preview(value));
    }
}

std::vector<oecs::TypeId> typesInUse(const oecs::World& world) {
    const auto firstOwner = [&](oecs::TypeId type) {
        return oecs::detail::state_of(world).tables.pool(type).ids().next(Entity::singleton.id() + 1);
    };
    std::vector<oecs::TypeId> types = world.schema().ids();
    std::erase_if(types, [&](oecs::TypeId type) { return firstOwner(type) == oecs::IdSet::none; });
    std::ranges::stable_sort(types, {}, firstOwner);
    return types;
}
