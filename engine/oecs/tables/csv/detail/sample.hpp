#pragma once

// A sample holds the first rows of a CSV file, and says what each looks like.

#include <oecs/tables/csv/detail/column_survey.hpp>
#include <oecs/tables/csv/detail/scanner.hpp>

namespace oecs::detail {

enum class CellShape : std::uint8_t {
    Blank,
    /// A number, bool, date, colour or list of numbers: nothing that a column would be called.
    Value,
    Placeholder,
    Word,
};

[[nodiscard]] CellShape shape_of(std::string_view cell);

/// A row that is not blank.
struct SampleRow {
    std::size_t number = 0;
    std::size_t line = 0;
    /// The cells are trimmed, and the first is without its comment mark.
    std::vector<std::string> cells{};
    std::vector<CellShape> shapes{};
    /// The comment mark that the row starts with, such as `#`, `# ` or `##type`.
    std::string mark{};
    bool after_blank = false;
    std::size_t filled = 0;
    std::size_t values = 0;
    /// The number of the row's cells, without blank ones at the end.
    std::size_t extent = 0;

    SampleRow(const CsvRecord& record, bool follows_blank);

    [[nodiscard]] CellShape shape(std::size_t column) const {
        return column < shapes.size() ? shapes[column] : CellShape::Blank;
    }
    /// Returns the share of the row's cells that name types, or 0 if that is too small for a row of types.
    [[nodiscard]] double type_share() const;
    /// Scores how much the row looks like the names that a programmer gives to fields.
    [[nodiscard]] double name_score() const;
    /// Whether the row's values are whole numbers that rise, as the levels or years over columns do.
    [[nodiscard]] bool counts_up() const;
};

/// A contrast counts the columns that hold values further down, and the shapes that one row has above them. A word
/// there is the sign of a header.
struct Contrast {
    std::size_t columns = 0;
    std::size_t words = 0;
    std::size_t values = 0;
    std::size_t placeholders = 0;
    /// The first of those columns in which the row has a word.
    std::size_t first_word = 0;
};

/// The first two hundred rows, without blank ones and comments that cannot be part of a header.
class CsvSample {
public:
    /// Starts at the row `header` and keeps it whatever it is, unless that is 0. `comment` is the user's mark.
    CsvSample(CsvScanner& scanner, std::size_t header, std::string_view comment);

    [[nodiscard]] const std::vector<SampleRow>& rows() const { return rows_; }
    /// Returns the number of cells that most rows have.
    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] Contrast contrast(std::size_t index) const;
    /// Counts the sampled rows that stand above the table, such as titles.
    [[nodiscard]] std::size_t titles(bool has_header) const;

private:
    [[nodiscard]] bool is_slight(std::size_t index, std::size_t header, bool certain) const;

    std::vector<SampleRow> rows_;
    std::size_t width_ = 0;
};

/// Reads a cell of a row of types, or returns none if it names no known type.
[[nodiscard]] std::optional<DeclaredType> declared_type(std::string_view cell);

[[nodiscard]] bool is_ascii(std::string_view text);

} // namespace oecs::detail
