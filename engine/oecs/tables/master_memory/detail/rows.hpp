#pragma once

#include <oecs/tables/read_tables.hpp>

namespace oecs::detail {

/// Reads the table that a plain MessagePack array of rows holds. Rows are all maps of names, or all arrays of one
/// length. With `as_text`, every column is text. Throws TableError, naming row and column, or Cancelled.
[[nodiscard]] Table table_of_packed_rows(std::string_view bytes, const std::string& name, const std::string& file,
                                         bool as_text, const oecs::Progress& progress);

} // namespace oecs::detail
