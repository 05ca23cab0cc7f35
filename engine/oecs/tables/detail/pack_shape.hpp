#pragma once

// MessagePack carries no schema, so the type of a column is worked out from all its values.

#include <oecs/schema/value.hpp>
#include <oecs/snapshot/detail/pack_reader.hpp>

namespace oecs::detail {

/// What some MessagePack values have in common.
struct PackShape {
    enum class Form : std::uint8_t {
        Bool,
        Signed,
        Unsigned,
        Float,
        Double,
        /// Also of values that are all nil, and of none.
        Text,
        /// These three are text. Time is a DateTime or a DateTimeOffset; the others are packed as 16 bytes.
        Time,
        Guid,
        Decimal,
        /// A list of uint8.
        Bytes,
        /// Arrays of the one shape in `parts`.
        List,
        /// Arrays of one length, with a shape for each place: a struct of `item1`, `item2` and so on.
        Tuple,
        /// Maps that all have the keys in `names`: a struct.
        Record,
        /// `parts` are those of the keys and the values.
        Map,
        /// The same where keys are floats, arrays or maps, or may be nil: a list of structs of `key` and `value`.
        Pairs,
        /// No one type holds them all exactly, so text is kept as it is, and the rest as its JSON text.
        Mixed,
    };

    Form form = Form::Text;
    bool has_nil = false;
    std::vector<PackShape> parts{};
    std::vector<std::string_view> names{};

    /// Whether it or any part has that form.
    [[nodiscard]] bool has(Form wanted) const;
};

/// The narrowest shape that keeps every one of them exactly. It lasts as long as their bytes.
[[nodiscard]] PackShape shape_of(const std::vector<PackValue>& values);

/// A shape that keeps them as text: times, Guids and decimals as such, and the rest as Mixed does.
[[nodiscard]] PackShape text_shape_of(const std::vector<PackValue>& values);

/// The type of a shape. Structs are called `name`, and those within them `name_field`.
[[nodiscard]] TypeRef type_of_shape(const PackShape& shape, const std::string& name);

/// Writes one of the values that gave `shape` into a default value of the shape's type.
void fill_value(ValueRef to, PackValue value, const PackShape& shape);

/// How many arrays and maps lie inside each other, counting the value itself.
[[nodiscard]] std::size_t depth_of(PackValue value);

} // namespace oecs::detail
