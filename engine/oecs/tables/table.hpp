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
    /// The encoding that the file was read in, such as `UTF-8` or `Windows-1252`.
    std::string encoding{};
    char delimiter = ',';
    /// The decimal mark: `.` or `,`.
    char decimal = '.';
    /// The row of column names, from 1 as a spreadsheet counts; 0 if there is none.
    std::size_t header_row = 0;
    /// Whether `write_csv` wrote the file, so that its first column holds each row's old entity.
    bool exported = false;
};

/// Rows and columns that were read from a file. It belongs to no world or thread, and copies share their rows.
struct Table {
    struct Column {
        /// A column's name is never empty, and no other column has it.
        std::string name;
        /// This type fits every cell, and is an optional if some are blank. It is the type of the column's field,
        /// unless the column fills a component that exists already.
        TypeRef type;
        /// What a row of captions says about the column, if the file has such a row.
        std::string caption{};
        /// Whether the file gave the column no name, so that it is called `column3` or the like.
        bool unnamed = false;
        /// The column's position in a CSV file, from 1. Empty columns, which the table leaves out, count too.
        std::size_t place = 0;
        /// The decimal mark of the column's numbers, or 0 if the file does not show it.
        char decimal = 0;
        /// The column has a doubt if its cells can be read in two ways. It can then be imported only into a field whose
        /// type settles that; otherwise the doubt is the import's fault.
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

    /// One row of data. It and its cells last only for the call that it is passed to.
    struct Row {
        /// These two place the row in its file, as `TableFault::row` and `TableFault::line` do.
        std::size_t number = 0;
        std::size_t line = 0;
        /// The row has one cell for each column.
        std::span<const Cell> cells{};
    };

    /// The name is the file's stem, or the table's name in a database. The table's component is called after it.
    std::string name{};
    /// The path of the file, as messages show it.
    std::string file{};
    std::vector<Column> columns{};
    /// How the file is written, as detected or set by options. Only a CSV file has a dialect.
    std::optional<CsvDialect> dialect{};
    /// The notes say what was detected or skipped, in short phrases: `semicolons`, `3 blank rows skipped`.
    std::vector<std::string> notes{};
    /// A table has faults only if it was read with `keep_faults`. It cannot then be imported.
    TableFaults faults{};

    /// Makes a table with a column for each field of the struct `row_type`, which is the type of every row.
    [[nodiscard]] static Table of_values(std::string name, std::string file, const Type& row_type,
                                         std::vector<Value> rows);

    /// Counts the rows of data. Names, types, captions and blank rows do not count.
    [[nodiscard]] std::size_t row_count() const;
    /// Calls `visit` for each row in order, until it returns false.
    void for_each_row(const std::function<bool(const Row&)>& visit) const;
    /// Returns the first `rows` rows as their columns' types read them, each cell on one short line. A blank cell is
    /// empty.
    [[nodiscard]] std::vector<std::vector<std::string>> preview(std::size_t rows) const;
    /// Describes the table in one line: `units.csv: 30 rows of 11 columns; UTF-8, semicolons, no header`.
    [[nodiscard]] std::string summary() const;

    /// Finds the column with this name or, failing that, the only one that differs from it in case, spaces, underscores
    /// or hyphens.
    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column_name) const;
    /// Renames every column; an empty name leaves its column's alone. Throws TableError, and changes nothing, if the
    /// count is wrong or two would share a name.
    void name_columns(const std::vector<std::string>& names);

    /// Makes a fault of this table, with its place filled in. `column` counts from 0.
    [[nodiscard]] TableFault fault(std::string cause, std::optional<std::size_t> column = {}, std::size_t row = 0,
                                   std::size_t line = 0) const;
    // ---- For the engine's own use ----

    std::vector<std::shared_ptr<const detail::RowBlock>> blocks{};
};

} // namespace oecs
