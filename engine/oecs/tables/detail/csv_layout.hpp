#pragma once

// Finding the table in a CSV file, from its first few hundred rows.

#include <oecs/tables/detail/column_survey.hpp>
#include <oecs/tables/detail/csv_scanner.hpp>
#include <oecs/tables/read_tables.hpp>

namespace oecs::detail {

/// Takes a first line such as `sep=;` off the text, and returns what it names.
std::optional<char> take_separator_line(std::string_view& text);
[[nodiscard]] char detect_delimiter(std::string_view text);

/// Whether the first cell of a row starts as a comment does. `#ff8800` and `#12` do not.
[[nodiscard]] bool has_comment_mark(std::string_view cell);

struct CsvLayout {
    /// 0 if there is none.
    std::size_t header_row = 0;
    std::size_t first_row = 1;
    /// How many cells a row may have, and how many it must.
    std::size_t width = 0;
    std::size_t least_width = 0;
    /// One for each column; empty where the file gives none.
    std::vector<std::string> names{};
    std::vector<std::string> captions{};
    std::vector<Declared> types{};
    bool exported = false;
    /// Whether the first column holds no words, so that a mark there cannot be data.
    bool marks_are_comments = false;
    /// Whether some column holds numbers or the like, so that a header cannot pass for data.
    bool has_values = false;
    std::vector<std::string> notes{};
    std::optional<TableFault> fault{};

    [[nodiscard]] bool is_comment(const CsvRecord& record) const;
};

/// `given_names` are those of `TableReadOptions::columns` for this table.
[[nodiscard]] CsvLayout detect_layout(CsvScanner scanner, const TableReadOptions& options,
                                      const std::vector<std::string>& given_names);

} // namespace oecs::detail
