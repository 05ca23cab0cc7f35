#pragma once

#include <oecs/schema/value.hpp>

namespace oecs::detail {

/// The most bytes of a value that a line shows.
inline constexpr std::size_t longest_shown_value = 120;

/// The smallest part of a value that can be changed by itself. A list, map, optional or variant is a leaf too, which
/// stands for its length or for what it holds, and comes before its elements.
struct Leaf {
    ValueRef value;
    /// The leaf's FieldPath.
    std::string field;
    /// A number that is the same for leaves whose types and paths differ in nothing but indices and keys.
    std::size_t column = 0;
    /// Whether it is the target of a link or its place among the sources, which only the world may change.
    bool is_indexed = false;
};

/// Calls `visit` with each leaf of a value in order, until that returns false. A link's source and place are left out.
void visit_leaves(const ValueRef& value, const std::function<bool(Leaf&&)>& visit);

/// Whether the value is a float that is a NaN or an infinity.
[[nodiscard]] bool is_not_finite(const ValueView& value);
/// The path within `value` of the first such float, if there is one. The value may be empty.
[[nodiscard]] std::optional<std::string> find_not_finite(const ValueView& value);

/// Joins two paths, of which the second starts where the first ends.
[[nodiscard]] std::string join_fields(const std::string& outer, const std::string& inner);

} // namespace oecs::detail
