#pragma once

// A MasterMemory database of version 2 or 3 is a map from each table's name to its offset and length, and then the
// tables.

#include <oecs/tables/read_tables.hpp>

namespace oecs::detail {

/// Whether the bytes begin as such a database does, however damaged or short the rest is. No text does.
[[nodiscard]] bool is_master_memory(std::string_view bytes);

/// Reads a database's tables, in the order of its header. Of the options it uses `text`, `keep_faults`, `max_bytes` and
/// `progress`. Throws TableError, with the faults of all tables, or Cancelled.
[[nodiscard]] std::vector<Table> read_master_memory(std::string_view bytes, const std::string& file,
                                                    const TableReadOptions& options);

} // namespace oecs::detail
