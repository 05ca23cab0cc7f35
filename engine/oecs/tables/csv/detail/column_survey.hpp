#pragma once

// A column's type is inferred from a survey of all its cells.

#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/table.hpp>

namespace oecs::detail {

/// What a row of types says about a column.
enum class DeclaredType : std::uint8_t { Nothing, Bool, Integer, Real, Text };

/// What the cells of one column have been so far.
struct ColumnSurvey {
    /// A cell to name in a message.
    struct Example {
        std::string text{};
        std::size_t row = 0;
        std::size_t line = 0;

        explicit operator bool() const { return row != 0; }
        void offer(std::string_view cell, const Table::Row& at);
    };

    /// A reading takes the cells for numbers with one of the two decimal marks.
    struct Reading {
        /// The first cell that is no number, or that a number would change.
        Example misfit{};
        /// The first cell with a decimal mark, and the first with the other mark between its thousands.
        Example marked{};
        Example grouped{};
        bool real = false;
        bool separated = false;
        std::uint64_t most = 0;
        std::uint64_t most_negative = 0;
        /// Signs that the marks are what this reading takes them for, and not the commas of a list.
        bool surely_decimal = false;
        bool surely_grouped = false;
        bool likely_grouped = false;
        bool ends_in_zero = false;
        /// Whether some cell has a smaller number after its comma than before, as `12,5` does. A list of ids would
        /// rise.
        bool falls = false;
        std::size_t marks = 0;
        std::size_t round_fractions = 0;

        void add(const Numeral& numeral, std::string_view cell, char decimal, const Table::Row& at);
        /// Whether most fractions are halves, quarters or the like.
        [[nodiscard]] bool is_mostly_round() const { return 2 * round_fractions > marks; }
    };

    /// Whether the file is an export of ours, whose numbers are all exact.
    bool exact = false;
    std::size_t blanks = 0;
    std::size_t truths = 0;
    std::size_t numbers = 0;
    std::size_t non_finite = 0;
    std::size_t words = 0;
    /// The greatest of the numbers that are digits alone, which read the same under either mark.
    std::uint64_t most_plain = 0;
    Reading point{};
    Reading comma{};
    Example first_word{};
    /// The first number whose exponent has no sign and no mark before it, such as `12e345`, which may be a colour.
    Example bare_exponent{};

    void add(const Table::Cell& cell, const Table::Row& at);
    [[nodiscard]] std::size_t filled() const { return truths + numbers + non_finite + words; }

private:
    void add_other(std::string_view text, const Table::Row& at);
};

/// Gives each column of `table` its type and decimal mark, and the table its notes and faults about them.
void infer_types(Table& table, const std::vector<ColumnSurvey>& surveys, const std::vector<DeclaredType>& declared,
                 std::optional<char> decimal);

} // namespace oecs::detail
