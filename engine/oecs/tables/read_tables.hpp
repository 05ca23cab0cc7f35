#pragma once

// These functions read tables from files. They touch no world, so they may run on any thread.

#include <oecs/io/progress.hpp>
#include <oecs/snapshot/options.hpp>
#include <oecs/tables/table.hpp>

#include <filesystem>
#include <map>

namespace oecs {

/// How to read a file of tables. A delimiter, decimal mark or row that is not set is detected.
struct TableReadOptions {
    /// The encoding of a file that has no byte-order mark: any that `iconv -l` lists, or `ansi` for Windows-1252.
    /// If it is empty, that is UTF-8.
    std::string encoding{};
    std::optional<char> delimiter{};
    /// The decimal mark is `.` or `,`.
    std::optional<char> decimal{};
    /// The row of column names, from 1 as a spreadsheet counts; 0 for none.
    std::optional<std::size_t> header_row{};
    /// The first row of data. Without it, rows of types and captions below the names are skipped.
    std::optional<std::size_t> first_row{};
    /// Fills short rows up with blank cells, instead of refusing them.
    bool pad = false;
    /// Skips a row of types without holding the cells to it.
    bool ignore_types = false;
    /// Keeps every cell of a CSV file as the text it is: untrimmed, and empty rather than null.
    bool text = false;
    /// A cell of a CSV file that has one of these texts, such as `N/A`, counts as blank.
    std::vector<std::string> blanks{};
    /// New names for the columns of each table, as for `Table::name_columns`. Tables that the file lacks are ignored.
    std::map<std::string, std::vector<std::string>> columns{};
    /// A row of a CSV file whose first cell starts with this text is skipped, even if it fills the columns.
    std::string comment{};
    /// Gives the cells beyond the header's last one columns of their own, instead of refusing their rows.
    bool extra_columns = false;

    /// If this is set, faults that leave something to show go to `Table::faults` instead of being thrown. A preview
    /// needs that.
    bool keep_faults = false;
    /// A larger file, or a table that is larger once decompressed, is refused. A pipe may give at most 256 MiB.
    std::uint64_t max_bytes = default_max_snapshot_bytes;
    Progress progress{};
};

/// Reads the one table of a CSV or TSV file, or the tables of a MasterMemory database. The file's content tells which
/// it is. Throws TableError or Cancelled.
[[nodiscard]] std::vector<Table> read_tables(const std::filesystem::path& file, const TableReadOptions& options = {});

/// Reads the tables of several files, in order. Its TableError has the faults of them all.
[[nodiscard]] std::vector<Table> read_all_tables(const std::vector<std::filesystem::path>& files,
                                                 const TableReadOptions& options = {});

/// Does what `read_tables` does for bytes in memory. `file` names the table of a CSV file, and the place in messages.
[[nodiscard]] std::vector<Table> read_tables_from_bytes(std::string bytes, const std::filesystem::path& file,
                                                        const TableReadOptions& options = {});

} // namespace oecs
