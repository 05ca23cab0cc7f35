#pragma once

#include <oecs/schema/value.hpp>
#include <oecs/tables/table_error.hpp>

#include <span>

namespace oecs {

namespace detail {
class RowBlock;
}

/// How a CSV file is written.
struct CsvDialect {
    /// `UTF-8`, `UTF-16LE`, `Windows-1252`, `GBK`, `Shift-JIS` and so on.
    std::string encoding{};
    char delimiter = ',';
    /// The decimal mark: `.` or `,`.
    char decimal = '.';
    /// The row of column names, from 1 as a spreadsheet counts; 0 if there is none.
    std::size_t header_row = 0;
    /// Whether `write_csv` wrote it, so that its first column holds each row's old entity.
    bool exported = false;
};

/// Rows and columns that were read from a file. It belongs to no world or thread, and copies share their rows.
struct Table {
    struct Column {
        /// Not empty, and no other column's.
        std::string name;
        /// Fits every cell, and is an optional if some are blank. It is the type of the column's field, unless the
        /// column fills a component that exists already.
        TypeRef type;
        /// What a row of captions says about it, if there is one.
        std::string caption{};
        /// Whether the file gave it no name, so that it is `column3` or the like.
        bool unnamed = false;
        /// Where it is in the file, from 1, if empty columns before it were left out.
        std::size_t place = 0;
        /// The decimal mark of its numbers, or 0 if its cells do not tell.
        char decimal = 0;
        /// Set if its cells can be read in two ways. It can then be imported only into a field whose type settles that.
        std::optional<TableFault> doubt{};
    };

    /// A CSV file's cell has `text`, and a typed file's has a `value` of its column's type. A blank one has neither.
    struct Cell {
        std::string_view text{};
        ValueView value{};
        /// Whether the text is meant as it is: no number, and no blank even if it is empty.
        bool literal = false;

        [[nodiscard]] bool is_blank() const { return text.empty() && !value && !literal; }
    };

    /// Lasts only for the call that it is passed to.
    struct Row {
        /// See TableFault.
        std::size_t number = 0;
        std::size_t line = 0;
        /// One for each column.
        std::span<const Cell> cells{};
    };

    /// Names the table's component: the file's stem, or the table's name in a database.
    std::string name{};
    /// For messages.
    std::string file{};
    std::vector<Column> columns{};
    /// What was detected, or set by options. Only a CSV file has one.
    std::optional<CsvDialect> dialect{};
    /// What was detected or skipped, as short phrases: `GBK`, `semicolons`, `3 blank rows skipped`.
    std::vector<std::string> notes{};
    /// Empty unless it was read with `keep_faults`. A table with faults cannot be imported.
    TableFaults faults{};

    /// A table with a column for each field of the struct `row_type`, which every row has.
    [[nodiscard]] static Table of_values(std::string name, std::string file, const Type& row_type,
                                         std::vector<Value> rows);

    /// Rows of data: names, types, captions and blank rows do not count.
    [[nodiscard]] std::size_t row_count() const;
    /// Calls `visit` for each row in order, until it returns false.
    void for_each_row(const std::function<bool(const Row&)>& visit) const;
    /// The first `rows` rows as their columns' types read them, each cell on one short line. A blank cell is empty.
    [[nodiscard]] std::vector<std::vector<std::string>> preview(std::size_t rows) const;
    /// `units.csv: 30 rows of 11 columns; UTF-8, semicolons, no header, 6 blank rows skipped`.
    [[nodiscard]] std::string summary() const;

    /// The column with this name or, failing that, the only one that differs from it in case, spaces or underscores.
    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column_name) const;
    /// Renames every column; an empty name leaves its column's alone. Throws TableError, and changes nothing, if the
    /// count is wrong or two would share a name.
    void name_columns(const std::vector<std::string>& names);

    /// A fault of this table, with its place filled in. `column` counts from 0.
    [[nodiscard]] TableFault fault(std::string cause, std::optional<std::size_t> column = {}, std::size_t row = 0,
                                   std::size_t line = 0) const;
    // ---- For the engine's own use ----

    std::vector<std::shared_ptr<const detail::RowBlock>> blocks{};
};

} // namespace oecs
