#pragma once

#include <oecs/types/error.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace oecs {

/// One thing that is wrong with a table. Parts of the place that do not apply are empty or 0.
struct TableFault {
    std::string file{};
    /// Only where a file holds several tables.
    std::string table{};
    /// From 1. In a CSV file it is the row that a spreadsheet shows, so headers and blank rows count.
    std::size_t row = 0;
    /// Where that row starts in a text editor, if quoted line ends make that another number.
    std::size_t line = 0;
    /// From 1.
    std::size_t column = 0;
    std::string column_name{};
    std::string cause{};
};

/// `units.csv, row 7, column 3 (hp): "many" is not a whole number`.
[[nodiscard]] std::string to_string(const TableFault& fault);

/// Keeps the first twenty faults, and counts the rest.
class TableFaults {
public:
    static constexpr std::size_t max_kept = 20;
    /// Once this many more are found, an import may stop looking.
    static constexpr std::size_t max_counted = 1000;

    /// Keeps them while there is room, and otherwise counts them.
    void add(TableFault fault);
    void add(const TableFaults& others);

    [[nodiscard]] bool empty() const { return kept_.empty(); }
    /// In the order in which they were added.
    [[nodiscard]] const std::vector<TableFault>& kept() const { return kept_; }
    /// How many more there were.
    [[nodiscard]] std::size_t dropped() const { return dropped_; }

    /// Throws TableError unless it is empty.
    void throw_if_any() const;

private:
    std::vector<TableFault> kept_;
    std::size_t dropped_ = 0;
};

/// Bad input to an import. `what()` has a line for each fault.
class TableError : public Error {
public:
    explicit TableError(TableFaults faults);
    explicit TableError(TableFault fault);

    /// The same, each with its place.
    [[nodiscard]] const TableFaults& faults() const { return faults_; }

private:
    TableFaults faults_;
};

} // namespace oecs
