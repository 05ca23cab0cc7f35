#pragma once

#include <oecs/schema/value.hpp>

namespace oecs {

/// One part in which two values differ. The views are into those values.
struct FieldChange {
    /// The path of the part, such as `items[2].count`. It is empty for the whole value.
    std::string field;
    /// The part on each side. A view is empty where that side has no such part.
    ValueView before;
    ValueView after;
};

/// Lists the smallest parts in which two values differ, in order, and at most `most` of them. Fields are paired by name
/// or former name, so the two may be versions of one type. If one is empty, the result is the whole value.
[[nodiscard]] std::vector<FieldChange> changed_fields(ValueView before, ValueView after, std::size_t most = max_fields);

namespace detail {

/// Whether `changed_fields` would find nothing. The two may be of different versions of a type, and may be absent.
[[nodiscard]] bool is_unchanged(const ValueView& before, const ValueView& after);

/// Whether a change to the part `changed` is a change to the part `field`: one of them is within the other.
[[nodiscard]] bool fields_overlap(std::string_view changed, std::string_view field);

/// Joins a type's short name and a field's path, as in `Health.value`.
[[nodiscard]] std::string field_text(const Type& type, std::string_view field);

[[nodiscard]] bool has_nan(ValueView value);
/// The first part that is a NaN in `after` and is not one in `before`, which may be empty.
[[nodiscard]] std::optional<std::string> find_new_nan(ValueView before, ValueView after);

} // namespace detail

} // namespace oecs
