#include <oecs/tables/table_error.hpp>

#include <fmt/core.h>

namespace oecs {

namespace {

std::string lines_of(const TableFaults& faults) {
    std::string text;
    for (const TableFault& fault : faults.kept()) {
        text += (text.empty() ? "" : "\n") + to_string(fault);
    }
    const char* rest = faults.dropped() >= TableFaults::max_counted ? "\nand at least " : "\nand ";
    return faults.dropped() == 0 ? text : text + rest + std::to_string(faults.dropped()) + " more";
}

TableFaults only(TableFault fault) {
    TableFaults faults;
    faults.add(std::move(fault));
    return faults;
}

} // namespace

std::string to_string(const TableFault& fault) {
    std::string place = fault.file;
    const auto add = [&](const std::string& part) { place += (place.empty() ? "" : ", ") + part; };
    if (!fault.table.empty()) {
        add("table " + fault.table);
    }
    if (fault.row != 0) {
        const bool differs = fault.line != 0 && fault.line != fault.row;
        add(differs ? fmt::format("row {} (line {})", fault.row, fault.line) : fmt::format("row {}", fault.row));
    }
    if (fault.column != 0) {
        add(fmt::format("column {}{}", fault.column, fault.column_name.empty() ? "" : " (" + fault.column_name + ')'));
    }
    return place.empty() ? fault.cause : place + ": " + fault.cause;
}

void TableFaults::add(TableFault fault) {
    if (kept_.size() < max_kept) {
        kept_.push_back(std::move(fault));
    } else {
        ++dropped_;
    }
}

void TableFaults::add(const TableFaults& others) {
    for (const TableFault& fault : others.kept_) {
        add(fault);
    }
    dropped_ += others.dropped_;
}

void TableFaults::throw_if_any() const {
    if (!empty()) {
        throw TableError{*this};
    }
}

TableError::TableError(TableFaults faults) : Error(lines_of(faults)), faults_(std::move(faults)) {}

TableError::TableError(TableFault fault) : TableError(only(std::move(fault))) {}

} // namespace oecs
