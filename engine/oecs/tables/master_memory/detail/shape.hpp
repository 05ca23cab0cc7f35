#pragma once

// MessagePack carries no schema, so the type of a column is worked out from all its values.

#include <oecs/io/pack_reader.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// What some MessagePack values have in common.
struct PackShape {
    enum class Form : std::uint8_t {
        Bool,
        Signed,
        Unsigned,
        Float,
        Double,
        /// Text is also the form of values that are all nil, and of no values at all.
        Text,
        /// These three are text. Time is a DateTime or a DateTimeOffset; the others are packed as 16 bytes.
        Time,
        Guid,
        Decimal,
        /// Binary values become a list of uint8.
        Bytes,
        /// The values are arrays whose items all have the one shape in `parts`.
        List,
        /// The values are arrays of one length, with a shape for each place. They become a struct of `item1`, `item2`
        /// and so on.
        Tuple,
        /// The values are maps that all have the keys in `names`. They become a struct.
        Record,
        /// The values are other maps. `parts` has the shape of their keys and that of their values.
        Map,
        /// The values are maps whose keys are floats, arrays or maps, or may be nil. They become a list of structs of
        /// `key` and `value`.
        Pairs,
        /// No one type holds them all exactly, so text is kept as it is, and the rest as its JSON text.
        Mixed,
    };

    Form form = Form::Text;
    bool has_nil = false;
    std::vector<PackShape> parts{};
    std::vector<std::string_view> names{};

    /// Whether this shape or any part of it has that form.
    [[nodiscard]] bool has(Form wanted) const;
};

/// Finds the narrowest shape that keeps every one of the values exactly. It lasts as long as their bytes.
[[nodiscard]] PackShape shape_of(const std::vector<PackValue>& values);

/// Finds a shape that keeps the values as text: times, Guids and decimals as such, and the rest as Mixed does.
[[nodiscard]] PackShape text_shape_of(const std::vector<PackValue>& values);

/// Makes the type for a shape. A struct is called `name`, and those within it `name_field`.
[[nodiscard]] TypeRef type_of_shape(const PackShape& shape, const std::string& name);

/// Writes one of the values that gave `shape` into a default value of the shape's type.
void fill_value(ValueRef to, PackValue value, const PackShape& shape);

/// Counts the arrays and maps that lie inside each other, with the value itself.
[[nodiscard]] std::size_t depth_of(PackValue value);

} // namespace oecs::detail
