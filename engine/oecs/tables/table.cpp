#include <oecs/tables/table.hpp>

#include <oecs/schema/value_text.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>
#include <oecs/tables/detail/row_block.hpp>

#include <algorithm>
#include <set>

namespace oecs {

namespace {

constexpr std::size_t rows_in_block = 4096;
constexpr std::size_t preview_bytes = 120;

class ValueBlock final : public detail::RowBlock {
public:
    ValueBlock(std::vector<Value> rows, std::size_t first_number)
        : rows_(std::move(rows)), first_number_(first_number) {}

    [[nodiscard]] std::size_t size() const override { return rows_.size(); }

    bool for_each(const std::function<bool(const Table::Row&)>& visit) const override {
        std::vector<Table::Cell> cells(rows_[0].type().fields().size());
        Table::Row row{.number = first_number_, .cells = cells};
        for (const Value& value : rows_) {
            for (std::size_t i = 0; i < cells.size(); ++i) {
                const ValueView field = value.view().field(i);
                cells[i].value = detail::unwrapped(field) ? field : ValueView{};
            }
            if (!visit(row)) {
                return false;
            }
            ++row.number;
        }
        return true;
    }

private:
    std::vector<Value> rows_;
    std::size_t first_number_;
};

std::string preview_of(const Table::Cell& cell, const Table::Column& column) {
    ValueView value = detail::unwrapped(cell.value);
    Value read{detail::unwrapped(*column.type)};
    if (!value && !cell.is_blank() && read.type().kind() != Kind::Text) {
        try {
            detail::fill_from_cell(read.ref(), cell, {.decimal = column.decimal});
            value = read;
        } catch (const Error&) {
            value = {};
        }
    }
    if (value && !is_text(value.kind())) {
        return preview(value, preview_bytes);
    }
    std::string text = detail::shorten(value ? value.as_text() : cell.text, preview_bytes);
    std::ranges::replace_if(text, detail::is_space, ' ');
    return text;
}

} // namespace

Table Table::of_values(std::string name, std::string file, const Type& row_type, std::vector<Value> rows) {
    Table table{.name = std::move(name), .file = std::move(file)};
    for (const Field& field : row_type.fields()) {
        table.columns.push_back({field.name, field.type->share()});
    }
    for (std::size_t first = 0; first < rows.size(); first += rows_in_block) {
        const auto some = std::span{rows}.subspan(first, std::min(rows_in_block, rows.size() - first));
        for (const Value& row : some) {
            if (!same_layout(row.type(), row_type)) {
                throw Error{"table " + table.name + ": a row is of type " + row.type().name() + ", not " +
                            row_type.name()};
            }
        }
        table.blocks.push_back(std::make_shared<ValueBlock>(
            std::vector<Value>{std::move_iterator{some.begin()}, std::move_iterator{some.end()}}, first + 1));
    }
    return table;
}

std::size_t Table::row_count() const {
    std::size_t count = 0;
    for (const auto& block : blocks) {
        count += block->size();
    }
    return count;
}

void Table::for_each_row(const std::function<bool(const Row&)>& visit) const {
    for (auto block = blocks.begin(); block != blocks.end() && (*block)->for_each(visit);) {
        ++block;
    }
}

std::vector<std::vector<std::string>> Table::preview(std::size_t rows) const {
    std::vector<std::vector<std::string>> shown;
    for_each_row([&](const Row& row) {
        if (shown.size() < rows) {
            std::ranges::transform(row.cells, columns, std::back_inserter(shown.emplace_back()), preview_of);
        }
        return shown.size() < rows;
    });
    return shown;
}

std::string Table::summary() const {
    std::string line = (dialect ? file : file + ", table " + name) + ": " + detail::counted(row_count(), "row") +
                       " of " + detail::counted(columns.size(), "column");
    for (const std::string& note : notes) {
        line += (&note == notes.data() ? "; " : ", ") + note;
    }
    return line;
}

std::optional<std::size_t> Table::find_column(std::string_view column_name) const {
    return detail::find_named(columns, column_name);
}

void Table::name_columns(const std::vector<std::string>& names) {
    if (names.size() != columns.size()) {
        throw TableError{fault("it has " + detail::counted(columns.size(), "column") + ", but --columns gives " +
                               detail::counted(names.size(), "name"))};
    }
    std::set<std::string_view> taken;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const std::string& next = names[i].empty() ? columns[i].name : names[i]; !taken.insert(next).second) {
            throw TableError{fault("--columns would give two columns the name " + detail::shown_cell(next))};
        }
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        columns[i].name = names[i].empty() ? columns[i].name : names[i];
    }
}

TableFault Table::fault(std::string cause, std::optional<std::size_t> column, std::size_t row, std::size_t line) const {
    TableFault made{.file = file, .table = dialect ? "" : name, .row = row, .line = line, .cause = std::move(cause)};
    if (column) {
        const Column& blamed = columns.at(*column);
        made.column = blamed.place != 0 ? blamed.place : *column + 1;
        made.column_name = blamed.name;
    }
    return made;
}

} // namespace oecs
