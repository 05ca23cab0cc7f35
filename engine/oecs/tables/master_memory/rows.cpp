#include <oecs/tables/master_memory/detail/rows.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/tables/master_memory/detail/container_header.hpp>
#include <oecs/tables/master_memory/detail/shape.hpp>

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

using Form = PackShape::Form;

constexpr std::size_t most_rows = Entity::max_id - 1;
/// Named rows may leave cells out, but a table that is nearly all holes would take memory out of step with its bytes.
constexpr std::size_t most_cells_per_byte = 16;
constexpr std::size_t cells_always_allowed = 1 << 20;
constexpr std::size_t report_interval = 4096;

constexpr PackNode nil_node{{.bits = 0}, 0, PackKind::Nil};

/// Without the offset, which counts from a place that the user cannot see.
std::string cause_of(const Error& error) {
    const std::string_view what = error.what();
    return std::string{what.substr(what.find(": ") + 2)};
}

class PackedRowReader {
public:
    PackedRowReader(std::string_view bytes, TableFault place, const oecs::Progress& progress)
        : bytes_(bytes), place_(std::move(place)), progress_(progress) {}

    Table read(bool as_text) {
        const std::optional<PackHeader> header = container_header(bytes_);
        if (!header || header->kind != PackKind::Array) {
            throw TableError{fault("the table is damaged: it is not an array of rows")};
        }
        if (header->count > most_rows && header->count < bytes_.size()) {
            throw TableError{fault("it has more rows than the limit of 16,777,214 entities")};
        }
        std::optional<PackDocument> document;
        try {
            document.emplace(bytes_);
        } catch (const Error& error) {
            throw TableError{locate_damage(*header, cause_of(error))};
        }
        gather(document->root().items());
        faults_.throw_if_any();
        return convert(header->count, as_text);
    }

private:
    struct Column {
        std::string name;
        std::vector<PackValue> cells{};
        PackShape shape{};
    };

    /// `row` and `column` count from 1.
    [[nodiscard]] TableFault fault(std::string cause, std::size_t row = 0, std::size_t column = 0) const {
        const std::string name = column > 0 && column <= columns_.size() ? columns_[column - 1].name : "";
        return {place_.file, place_.table, row, 0, column, name, std::move(cause)};
    }

    void report(std::size_t count, double done) const {
        if (count % report_interval == 0 && progress_ && !progress_(done)) {
            throw Cancelled{};
        }
    }

    /// Parses one cell after another, as far as the one that is at fault.
    [[nodiscard]] TableFault locate_damage(PackHeader table, const std::string& cause) const {
        TableFault found = fault("the table is damaged: " + cause);
        std::string_view rest = bytes_.substr(table.size);
        const auto skip_value = [&] {
            const PackDocument value{rest, PackDocument::Rest::Allowed};
            rest.remove_prefix(value.size());
            return value.root().kind() == PackKind::Text ? value.root().as_text() : std::string_view{};
        };
        try {
            for (found.row = 1; found.row <= table.count; ++found.row) {
                const std::string_view start = rest;
                const std::optional<PackHeader> row = container_header(rest);
                rest.remove_prefix(row ? row->size : 0);
                for (found.column = 1; row && found.column <= row->count; ++found.column) {
                    found.column_name = row->kind == PackKind::Map ? shorten(skip_value(), 200) : "";
                    skip_value();
                    found.column_name.clear();
                }
                // What only the whole row shows, such as a name that it has twice.
                found.column = 0;
                rest = start;
                skip_value();
            }
            found.row = 0;
        } catch (const Error& error) {
            found.cause = "the table is damaged: " + cause_of(error);
        }
        return found;
    }

    void gather(PackRange<PackValue> rows) {
        std::size_t number = 0;
        for (const PackValue row : rows) {
            report(number, 0.2 + 0.1 * static_cast<double>(number) / static_cast<double>(rows.size()));
            ++number;
            if (row_kind_ == PackKind::Nil && row.kind() >= PackKind::Array) {
                row_kind_ = row.kind();
                first_row_ = number;
            }
            if (row.kind() != row_kind_ || row.is_nil()) {
                const char* wanted = row_kind_ == PackKind::Nil   ? "a row is an array or a map"
                                     : row_kind_ == PackKind::Map ? "the rows above are maps"
                                                                  : "the rows above are arrays";
                faults_.add(fault(std::string{wanted} + ", but this is " + row.kind_name(), number));
            } else if (row_kind_ == PackKind::Array) {
                gather_by_place(row.items(), number);
            } else {
                gather_by_name(row.entries(), number, rows.size());
            }
        }
    }

    void add_column(std::string_view name, std::size_t row) {
        if (columns_.size() == max_fields) {
            throw TableError{fault("it has more columns than the limit of 4,096", row)};
        }
        columns_.push_back({std::string{name}});
    }

    void check_depth(PackValue cell, std::size_t row, std::size_t index) {
        if (depth_of(cell) >= max_nesting) {
            faults_.add(fault("the value is nested past the limit of 64 levels", row, index + 1));
        }
    }

    void gather_by_place(PackRange<PackValue> cells, std::size_t row) {
        while (row == first_row_ && columns_.size() < cells.size()) {
            add_column("", row);
        }
        if (cells.size() != columns_.size()) {
            faults_.add(fault(fmt::format("it has {} {}, but row {} has {}", cells.size(),
                                          cells.size() == 1 ? "cell" : "cells", first_row_, columns_.size()),
                              row, std::min(cells.size(), columns_.size()) + 1));
            return;
        }
        for (std::size_t index = 0; const PackValue cell : cells) {
            check_depth(cell, row, index);
            columns_[index++].cells.push_back(cell);
        }
    }

    void gather_by_name(PackRange<PackEntry> cells, std::size_t row, std::size_t row_count) {
        for (std::size_t place = 0; const PackEntry cell : cells) {
            ++place;
            if (cell.key.kind() != PackKind::Text) {
                faults_.add({place_.file, place_.table, row, 0, place, "",
                             std::string{"a column's name is text, but this is "} + cell.key.kind_name()});
                continue;
            }
            const auto [known, is_new] = by_name_.try_emplace(cell.key.as_text(), columns_.size());
            if (is_new) {
                add_column(cell.key.as_text(), row);
                if (columns_.size() * row_count > cells_always_allowed + most_cells_per_byte * bytes_.size()) {
                    throw TableError{fault("the table is damaged: its rows have hardly a column in common", row)};
                }
                columns_.back().cells.assign(row_count, PackValue{&nil_node});
            }
            check_depth(cell.value, row, known->second);
            columns_[known->second].cells[row - 1] = cell.value;
        }
    }

    [[nodiscard]] std::string field_name(std::size_t index) const {
        std::string name = columns_[index].name;
        if (name.empty()) {
            for (name = "column" + std::to_string(index + 1); by_name_.contains(name);) {
                name += '_';
            }
        }
        return name;
    }

    /// `Id and Owner read as Guids`.
    void note(Table& table, Form form, const char* how) const {
        constexpr std::size_t most_named = 3;
        std::string names;
        std::size_t count = 0;
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            if (columns_[index].shape.has(form) && ++count <= most_named) {
                names += (count > 1 ? " and " : "") + shorten(field_name(index), 40);
            }
        }
        if (count > 0) {
            table.notes.push_back((count > most_named ? std::to_string(count) + " columns" : names) + how);
        }
    }

    Table convert(std::size_t row_count, bool as_text) {
        TypeBuilder builder = TypeBuilder::structure(place_.table);
        for (std::size_t index = 0; Column & column : columns_) {
            report(0, 0.3 + 0.2 * static_cast<double>(index) / static_cast<double>(columns_.size()));
            column.shape = as_text ? text_shape_of(column.cells) : shape_of(column.cells);
            const std::string name = field_name(index++);
            builder.field(name, *type_of_shape(column.shape, shorten(place_.table, 64) + '_' + shorten(name, 64)));
        }
        const TypeRef row_type = builder.build();
        std::vector<Value> rows;
        rows.reserve(row_count);
        for (std::size_t row = 0; row < row_count; ++row) {
            report(row, 0.5 + 0.5 * static_cast<double>(row) / static_cast<double>(row_count));
            const ValueRef fields = rows.emplace_back(*row_type).ref();
            for (std::size_t index = 0; index < columns_.size(); ++index) {
                try {
                    fill_value(fields.field(index), columns_[index].cells[row], columns_[index].shape);
                } catch (const Error& error) {
                    faults_.add(fault(error.what(), row + 1, index + 1));
                }
            }
        }
        faults_.throw_if_any();

        Table table = Table::of_values(place_.table, place_.file, *row_type, std::move(rows));
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            table.columns[index].unnamed = columns_[index].name.empty();
        }
        if (row_kind_ == PackKind::Array) {
            table.notes.emplace_back("no column names");
        }
        note(table, Form::Guid, " read as Guid");
        note(table, Form::Decimal, " read as decimal");
        if (!as_text) {
            note(table, Form::Mixed, " of mixed kinds kept as text");
        }
        return table;
    }

    std::string_view bytes_;
    TableFault place_;
    const oecs::Progress& progress_;
    PackKind row_kind_ = PackKind::Nil;
    std::size_t first_row_ = 0;
    std::vector<Column> columns_;
    std::unordered_map<std::string_view, std::size_t> by_name_;
    TableFaults faults_;
};

} // namespace

Table table_of_packed_rows(std::string_view bytes, const std::string& name, const std::string& file, bool as_text,
                           const oecs::Progress& progress) {
    return PackedRowReader{bytes, {.file = file, .table = name}, progress}.read(as_text);
}

} // namespace oecs::detail
