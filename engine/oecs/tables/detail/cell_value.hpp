#pragma once

#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// Returns what an optional or managed pointer holds, at any depth, or no value if it is empty. Any other value or type
/// is returned as it is.
[[nodiscard]] ValueView unwrapped(ValueView value);
[[nodiscard]] const Type& unwrapped(const Type& type);
/// Returns what an optional or managed pointer holds, after filling an empty one with a default.
[[nodiscard]] ValueRef opened(ValueRef value);

/// Makes the type of an optional `element`. For the usual ones it is `std::optional`, which holds its value in place.
[[nodiscard]] TypeRef nullable(const Type& element);

/// What is known about the cells of a column.
struct CellStyle {
    /// The decimal mark of the cells, or 0 if that is unknown.
    char decimal = 0;
    bool exported = false;
};

/// Writes a cell that is not blank into a value of any type. Throws Error with the cause alone if it does not fit, and
/// `to` may then be partly written.
void fill_from_cell(ValueRef to, const Table::Cell& cell, CellStyle style);

} // namespace oecs::detail
