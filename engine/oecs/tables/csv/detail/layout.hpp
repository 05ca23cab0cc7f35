#pragma once

// The layout of a CSV file says where its table is. It is found from the file's first two hundred rows.

#include <oecs/tables/csv/detail/column_survey.hpp>
#include <oecs/tables/csv/detail/scanner.hpp>
#include <oecs/tables/read_tables.hpp>

namespace oecs::detail {

/// Takes a first line such as `sep=;` off the text, and returns what it names.
std::optional<char> take_separator_line(std::string_view& text);
/// Chooses the comma, semicolon, tab or bar that splits the first rows most evenly.
[[nodiscard]] char detect_delimiter(std::string_view text);

/// Whether the first cell of a row starts with `#`, `//` or a Markdown fence, as a comment may.
[[nodiscard]] bool has_comment_mark(std::string_view cell);
/// Whether a row's first cell starts with the text that the user gave as the mark of comments, if any.
[[nodiscard]] bool is_commented_out(const CsvRecord& record, std::string_view mark);

struct CsvLayout {
    /// The row of names, from 1, or 0 if there is none.
    std::size_t header_row = 0;
    std::size_t first_row = 1;
    /// How many cells a row may have, and how many it must.
    std::size_t width = 0;
    std::size_t least_width = 0;
    /// These three have an entry for each column, which is empty where the file gives none.
    std::vector<std::string> names{};
    std::vector<std::string> captions{};
    std::vector<DeclaredType> types{};
    bool exported = false;
    /// Whether the first column is there only for marks, as in a sheet whose header starts with Luban's `##var`.
    bool has_mark_column = false;
    /// For each column, whether it holds numbers or the like, among which its name cannot pass for data.
    std::vector<bool> holds_values{};
    std::vector<std::string> notes{};
    /// The first row that may be either data or part of the header, which the user has to decide.
    std::optional<TableFault> fault{};
};

/// Finds the layout. `given_names` are those of `TableReadOptions::columns` for this table. Throws Error, with the
/// cause alone, if there is no table or no such header row.
[[nodiscard]] CsvLayout detect_layout(CsvScanner scanner, const TableReadOptions& options,
                                      const std::vector<std::string>& given_names);

/// Reads the rows of data into `table`, and gives it its columns, notes and faults. `given_names` is the number of
/// names that the user has for its columns. Throws Error if it has too many rows, or Cancelled.
void read_rows(Table& table, CsvScanner& scanner, CsvLayout layout, const TableReadOptions& options,
               std::size_t given_names);

} // namespace oecs::detail
