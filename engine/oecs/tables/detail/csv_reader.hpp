#pragma once

#include <oecs/tables/read_tables.hpp>

namespace oecs::detail {

/// Reads the table of a CSV or TSV file. Faults that leave something to show go to the table's `faults`; the others are
/// thrown as TableError.
[[nodiscard]] Table read_csv(std::string bytes, const std::filesystem::path& file, const TableReadOptions& options);

} // namespace oecs::detail
