#include <oecs/tables/master_memory/detail/shape.hpp>

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/schema/text_scanner.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/tables/detail/cell_value.hpp>
#include <oecs/tables/master_memory/detail/csharp_values.hpp>

#include <algorithm>
#include <array>

namespace oecs::detail {

namespace {

using Form = PackShape::Form;
using Values = std::vector<PackValue>;

/// The most members of a nested struct.
constexpr std::size_t most_members = 256;
/// The most structs that one column brings to a world.
constexpr std::size_t most_structs = 256;
/// Leaves room for the component around a value, and for the edit around that.
constexpr std::size_t most_levels = max_nesting - 4;
/// Arrays are tried as a list and then as a tuple. That doubles the work at each level, so only this many are.
constexpr int most_second_tries = 5;

bool is_integer(PackValue value) {
    return value.kind() == PackKind::Unsigned || value.kind() == PackKind::Negative;
}

bool is_number(PackValue value) {
    return is_integer(value) || value.kind() == PackKind::Float32 || value.kind() == PackKind::Float64;
}

Form form_of_numbers(const Values& values) {
    bool negative = false;
    bool floats = false;
    bool doubles = false;
    std::uint64_t greatest = 0;
    std::uint64_t least = 0;
    for (const PackValue value : values) {
        floats = floats || value.kind() == PackKind::Float32;
        doubles = doubles || value.kind() == PackKind::Float64;
        if (value.kind() == PackKind::Negative) {
            negative = true;
            least = std::max(least, 0 - static_cast<std::uint64_t>(value.as_signed()));
        } else if (value.kind() == PackKind::Unsigned) {
            greatest = std::max(greatest, value.as_unsigned());
        }
    }
    if (!floats && !doubles) {
        return greatest >> 63U == 0 ? Form::Signed : negative ? Form::Mixed : Form::Unsigned;
    }
    const std::uint64_t size = std::max(greatest, least);
    if (!doubles && size <= std::uint64_t{1} << 24U) {
        return Form::Float;
    }
    return size <= std::uint64_t{1} << 53U ? Form::Double : Form::Mixed;
}

Form form_of_binaries(const Values& values) {
    const auto all = [&](auto holds) {
        return std::ranges::all_of(values, [&](PackValue value) { return holds(value.as_bytes()); });
    };
    const bool guids = all(is_guid);
    // Zeros alone could be either, or anything else.
    return guids == all(is_decimal) ? Form::Bytes : guids ? Form::Guid : Form::Decimal;
}

std::size_t count_structs(const PackShape& shape) {
    std::size_t count = shape.form == Form::Tuple || shape.form == Form::Record || shape.form == Form::Pairs ? 1 : 0;
    for (const PackShape& part : shape.parts) {
        count += count_structs(part);
    }
    return count;
}

/// As a snapshot counts them, in which an optional is one too.
std::size_t count_levels(const PackShape& shape) {
    std::size_t inner = 0;
    for (const PackShape& part : shape.parts) {
        inner = std::max(inner, count_levels(part));
    }
    return inner + (shape.has_nil ? 1 : 0) + (shape.form == Form::Pairs ? 2 : shape.form >= Form::Bytes ? 1 : 0);
}

PackShape infer(Values values, int second_tries);

/// `members` has those of the first value, then those of the second, and so on.
std::vector<PackShape> shapes_by_place(const Values& members, std::size_t places, int second_tries) {
    std::vector<PackShape> shapes;
    for (std::size_t place = 0; place < places; ++place) {
        Values column;
        for (std::size_t i = place; i < members.size(); i += places) {
            column.push_back(members[i]);
        }
        shapes.push_back(infer(std::move(column), second_tries));
    }
    return shapes;
}

bool are_of_one_family(const Values& values) {
    const auto family = [](PackValue value) { return is_number(value) ? PackKind::Unsigned : value.kind(); };
    const auto first = std::ranges::find_if_not(values, &PackValue::is_nil);
    return std::all_of(first, values.end(),
                       [&](PackValue value) { return value.is_nil() || family(value) == family(*first); });
}

PackShape infer_arrays(const Values& arrays, int second_tries) {
    const std::size_t length = arrays.front().items().size();
    bool may_be_tuple = length >= 2 && length <= most_members;
    Values items;
    for (const PackValue array : arrays) {
        may_be_tuple = may_be_tuple && array.items().size() == length;
        for (const PackValue item : array.items()) {
            items.push_back(item);
        }
    }
    if (are_of_one_family(items)) {
        may_be_tuple = may_be_tuple && second_tries > 0;
        second_tries -= may_be_tuple ? 1 : 0;
        PackShape element = infer(items, second_tries);
        if (!element.has(Form::Mixed) || (!may_be_tuple && element.form != Form::Mixed)) {
            return {.form = Form::List, .parts = {std::move(element)}};
        }
    }
    if (!may_be_tuple) {
        return {.form = Form::Mixed};
    }
    return {.form = Form::Tuple, .parts = shapes_by_place(items, length, second_tries)};
}

/// The keys that all of the maps have, in the same order; none if they differ or cannot name fields.
std::vector<std::string_view> common_names(const Values& maps, const Values& keys) {
    const std::size_t size = maps.front().entries().size();
    if (size > most_members || std::ranges::any_of(maps, [&](PackValue map) { return map.entries().size() != size; })) {
        return {};
    }
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].kind() != PackKind::Text || keys[i].as_text().empty() ||
            (i >= size && keys[i].as_text() != names[i % size])) {
            return {};
        }
        if (i < size) {
            names.push_back(keys[i].as_text());
        }
    }
    return names;
}

PackShape infer_maps(const Values& maps, int second_tries) {
    Values keys;
    Values values;
    for (const PackValue map : maps) {
        for (const PackEntry entry : map.entries()) {
            keys.push_back(entry.key);
            values.push_back(entry.value);
        }
    }
    if (const std::vector<std::string_view> names = common_names(maps, keys); !names.empty()) {
        return {.form = Form::Record, .parts = shapes_by_place(values, names.size(), second_tries), .names = names};
    }
    PackShape key = infer(std::move(keys), second_tries);
    PackShape value = infer(std::move(values), second_tries);
    if (key.form == Form::Mixed || value.form == Form::Mixed) {
        return {.form = Form::Mixed};
    }
    // Floats are not, because a map would take 0 and -0, or 1 and 1.0, for one key.
    const bool is_plain =
        !key.has_nil && (key.form <= Form::Unsigned || (key.form >= Form::Text && key.form <= Form::Decimal));
    return {.form = is_plain ? Form::Map : Form::Pairs, .parts = {std::move(key), std::move(value)}};
}

PackShape infer_present(const Values& values, int second_tries) {
    if (values.empty()) {
        return {};
    }
    if (!are_of_one_family(values)) {
        return {.form = Form::Mixed};
    }
    switch (values.front().kind()) {
    case PackKind::Bool:
        return {.form = Form::Bool};
    case PackKind::Text:
        return {.form = Form::Text};
    case PackKind::Binary:
        return {.form = form_of_binaries(values)};
    case PackKind::Ext:
        return {.form = std::ranges::all_of(values, is_time) ? Form::Time : Form::Mixed};
    case PackKind::Array:
        return std::ranges::all_of(values, is_zoned_time) ? PackShape{.form = Form::Time}
                                                          : infer_arrays(values, second_tries);
    case PackKind::Map:
        return infer_maps(values, second_tries);
    default:
        return {.form = form_of_numbers(values)};
    }
}

PackShape infer(Values values, int second_tries) {
    const bool has_nil = std::erase_if(values, [](PackValue value) { return value.is_nil(); }) > 0;
    PackShape shape = infer_present(values, second_tries);
    if (count_structs(shape) > most_structs) {
        shape = {.form = Form::Mixed};
    }
    shape.has_nil = has_nil;
    return shape;
}

TypeRef struct_of(const PackShape& shape, const std::string& name) {
    TypeBuilder builder = TypeBuilder::structure(name);
    for (std::size_t i = 0; i < shape.parts.size(); ++i) {
        const std::string field = shape.form == Form::Record  ? std::string{shape.names[i]}
                                  : shape.form == Form::Tuple ? "item" + std::to_string(i + 1)
                                                              : (i == 0 ? "key" : "value");
        builder.field(field, *type_of_shape(shape.parts[i], name + '_' + shorten(field, 64)));
    }
    return builder.build();
}

TypeRef type_when_present(const PackShape& shape, const std::string& name) {
    static constexpr std::array scalars{Kind::Bool, Kind::Int64, Kind::UInt64, Kind::Float, Kind::Double};
    switch (shape.form) {
    case Form::Bytes:
        return type_of<std::vector<std::uint8_t>>().share();
    case Form::List:
        return list_of(*type_of_shape(shape.parts[0], name));
    case Form::Tuple:
    case Form::Record:
        return struct_of(shape, name);
    case Form::Map:
        return map_of(*type_of_shape(shape.parts[0], name), *type_of_shape(shape.parts[1], name));
    case Form::Pairs:
        return list_of(*struct_of(shape, name));
    default:
        return type_of(shape.form <= Form::Double ? scalars[static_cast<std::size_t>(shape.form)] : Kind::Text).share();
    }
}

} // namespace

bool PackShape::has(Form wanted) const {
    return form == wanted || std::ranges::any_of(parts, [&](const PackShape& part) { return part.has(wanted); });
}

PackShape shape_of(const Values& values) {
    PackShape shape = infer(values, most_second_tries);
    return count_levels(shape) <= most_levels ? shape : PackShape{.form = Form::Mixed, .has_nil = shape.has_nil};
}

PackShape text_shape_of(const Values& values) {
    const PackShape shape = shape_of(values);
    const bool is_text = shape.form >= Form::Time && shape.form <= Form::Decimal;
    return {.form = is_text ? shape.form : Form::Mixed, .has_nil = shape.has_nil};
}

TypeRef type_of_shape(const PackShape& shape, const std::string& name) {
    const TypeRef type = type_when_present(shape, name);
    return shape.has_nil ? nullable(*type) : type;
}

std::size_t depth_of(PackValue value) {
    std::size_t inner = 0;
    if (value.kind() == PackKind::Array) {
        for (const PackValue item : value.items()) {
            inner = std::max(inner, depth_of(item));
        }
    } else if (value.kind() == PackKind::Map) {
        for (const PackEntry entry : value.entries()) {
            inner = std::max({inner, depth_of(entry.key), depth_of(entry.value)});
        }
    }
    return inner + (value.kind() >= PackKind::Array || value.kind() == PackKind::Binary ? 1 : 0);
}

} // namespace oecs::detail
