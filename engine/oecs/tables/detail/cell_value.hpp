#pragma once

#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// What an optional or managed pointer holds, at any depth; no value if it is empty.
[[nodiscard]] ValueView unwrapped(ValueView value);
[[nodiscard]] const Type& unwrapped(const Type& type);
/// The same, filling empty ones with a default.
[[nodiscard]] ValueRef opened(ValueRef value);

/// Makes the type of an optional `element`. For the usual ones it is `std::optional`, which holds its value in place.
[[nodiscard]] TypeRef nullable(const Type& element);

/// What is known about the cells of a column.
struct CellStyle {
    /// See Table::Column.
    char decimal = 0;
    bool exported = false;
};

/// Writes a cell that is not blank into a value of any type. Throws Error with the cause alone if it does not fit, and
/// `to` may then be partly written.
void fill_from_cell(ValueRef to, const Table::Cell& cell, CellStyle style);

} // namespace oecs::detail
