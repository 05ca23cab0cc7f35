#pragma once

#include <oecs/types/error.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace oecs {

/// One thing that is wrong with a table. Parts of the place that do not apply are empty or 0.
struct TableFault {
    std::string file{};
    /// The table is named only where a file holds several.
    std::string table{};
    /// Rows count from 1. In a CSV file this is the row that a spreadsheet shows, so headers and blank rows count.
    std::size_t row = 0;
    /// Where that row starts in a text editor, if quoted line ends make that another number.
    std::size_t line = 0;
    /// Columns count from 1.
    std::size_t column = 0;
    std::string column_name{};
    std::string cause{};
};

/// Words a fault with its place: `units.csv, row 7, column 3 (hp): "many" is not a whole number`.
[[nodiscard]] std::string to_string(const TableFault& fault);

/// A list of faults that keeps the first twenty, and counts the rest.
class TableFaults {
public:
    static constexpr std::size_t max_kept = 20;
    /// Once this many faults have been dropped, an import may stop looking for more.
    static constexpr std::size_t max_counted = 1000;

    /// Keeps the faults while there is room, and otherwise counts them.
    void add(TableFault fault);
    void add(const TableFaults& others);

    [[nodiscard]] bool empty() const { return kept_.empty(); }
    /// Returns the first faults, in the order in which they were added.
    [[nodiscard]] const std::vector<TableFault>& kept() const { return kept_; }
    /// Returns how many faults there were beyond those that are kept.
    [[nodiscard]] std::size_t dropped() const { return dropped_; }

    /// Throws TableError with these faults, if there are any.
    void throw_if_any() const;

private:
    std::vector<TableFault> kept_;
    std::size_t dropped_ = 0;
};

/// An import throws this for bad input. `what()` has a line for each fault.
class TableError : public Error {
public:
    explicit TableError(TableFaults faults);
    explicit TableError(TableFault fault);

    /// Returns the faults that `what()` lists, each with its place.
    [[nodiscard]] const TableFaults& faults() const { return faults_; }

private:
    TableFaults faults_;
};

} // namespace oecs
