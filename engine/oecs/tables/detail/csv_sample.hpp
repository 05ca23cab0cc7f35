#pragma once

// The first rows of a CSV file, and what each looks like by itself.

#include <oecs/tables/detail/column_survey.hpp>
#include <oecs/tables/detail/csv_scanner.hpp>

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
    /// Trimmed, and without the comment mark.
    std::vector<std::string> cells{};
    std::vector<CellShape> shapes{};
    /// The comment mark that it starts with, such as `#`, `# ` or `##type`.
    std::string mark{};
    bool after_blank = false;
    std::size_t filled = 0;
    std::size_t values = 0;
    /// Its width without blank cells at the end.
    std::size_t extent = 0;

    SampleRow(const CsvRecord& record, bool follows_blank);

    [[nodiscard]] CellShape shape(std::size_t column) const {
        return column < shapes.size() ? shapes[column] : CellShape::Blank;
    }
    /// The share of its cells that name types, or 0 if that is too small for a row of types.
    [[nodiscard]] double type_share() const;
    /// How much it looks like the names that a programmer gives to fields.
    [[nodiscard]] double name_score() const;
    /// Whether its values are whole numbers that rise, as the levels or years over columns do.
    [[nodiscard]] bool counts_up() const;
};

/// What a cell in a row of types says, or none if it names no known type.
[[nodiscard]] std::optional<Declared> declared_type(std::string_view cell);

[[nodiscard]] bool is_ascii(std::string_view text);

} // namespace oecs::detail
