// The slow half of an import: from cells to values, and from keys to rows.

#include <oecs/tables/detail/staging.hpp>

#include <oecs/schema/value_text.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>
#include <oecs/tables/detail/row_block.hpp>

#include <algorithm>
#include <cstring>

namespace oecs::detail {

namespace {

constexpr char key_separator = '\x1f';

using RowsByKey = std::unordered_map<std::string, std::uint32_t>;

template <class T> bool store(void* place, T value) {
    std::memcpy(place, &value, sizeof value);
    return true;
}

// Most cells are plain numbers or text for a field of just that type. For the others it returns false.
bool fill_quickly(Kind kind, void* place, std::string_view text, char decimal) {
    static constexpr double powers[] = {1,   10,   100,  1e3,  1e4,  1e5,  1e6,  1e7, 1e8,
                                        1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16};
    if (kind == Kind::Text) {
        static_cast<std::string*>(place)->assign(text);
        return true;
    }
    if (kind == Kind::Bool) {
        const std::optional<bool> truth = read_truth(text);
        return truth && store(place, *truth);
    }
    PlainNumber plain;
    // Where the mark is unknown, 1.250 needs a closer look.
    if (!plain.read(text, decimal == 0 ? '.' : decimal) ||
        (plain.places > 0 && (kind != Kind::Double || decimal == 0))) {
        return false;
    }
    const auto size = static_cast<std::int64_t>(plain.digits);
    const std::int64_t whole = plain.negative ? -size : size;
    if (kind == Kind::Double) {
        const double number = static_cast<double>(size) / powers[plain.places];
        return size >> 53 == 0 && store(place, plain.negative ? -number : number);
    }
    return kind == Kind::Int64 ? store(place, whole)
                               : kind == Kind::Int32 && std::in_range<std::int32_t>(whole) &&
                                     store(place, static_cast<std::int32_t>(whole));
}

class RowConverter {
public:
    RowConverter(StagedTable& staged, bool keeps_places, TableFaults& faults)
        : staged_(staged), keeps_places_(keeps_places), faults_(faults), parts_(staged.binding.parts.size()) {
        const bool exported = staged.table.dialect && staged.table.dialect->exported;
        for (const TableBinding::Part& part : staged.binding.parts) {
            staged.values.emplace_back(*part.type);
        }
        for (std::size_t i = 0; i < staged.table.columns.size(); ++i) {
            const Table::Column& column = staged.table.columns[i];
            styles_.push_back({column.doubt ? '\0' : column.decimal, exported});
            const auto& to = staged.binding.columns[i];
            const auto link = std::ranges::find(staged.links, i, &StagedLink::column);
            if (link == staged.links.end() || !to || link->field.part != to->part) {
                filled_.push_back(i);
            }
            const TableBinding::Part* part = to ? &staged.binding.parts[to->part] : nullptr;
            if (column.doubt && part != nullptr && part->own &&
                !(part->before && Slot::find(*part->before, column.name))) {
                faults.add(staged.table.fault(column.doubt->cause, i, column.doubt->row, column.doubt->line));
            }
        }
    }

    bool convert(const Table::Row& row) {
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            parts_[i] = {staged_.values[i].append(), staged_.binding.parts[i].always};
        }
        for (const std::size_t column : filled_) {
            try {
                fill(column, row.cells[column]);
            } catch (const Error& error) {
                faults_.add(staged_.table.fault(error.what(), column, row.number, row.line));
            }
        }
        for (StagedLink& link : staged_.links) {
            note_link(link, row);
        }
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            staged_.values[i].present.back() = parts_[i].present;
        }
        if (keeps_places_) {
            staged_.places.emplace_back(row.number, row.line);
        }
        ++staged_.rows;
        return faults_.dropped() < TableFaults::max_counted;
    }

private:
    struct Part {
        ValueRef value;
        bool present = false;
    };

    void fill(std::size_t column, const Table::Cell& cell) {
        const auto& to = staged_.binding.columns[column];
        if (!to) {
            fill_from_cell(ValueRef::of(staged_.handles.emplace_back()), cell, styles_[column]);
            return;
        }
        Part& part = parts_[to->part];
        if (cell.is_blank()) {
            // A game's optional may start with a value.
            if (to->slot.type->kind() == Kind::Optional && !staged_.binding.parts[to->part].own &&
                to->slot.in(part.value)) {
                to->slot.reach(part.value).clear();
            }
        } else if (to->slot.steps.empty()) {
            fill_from_cell(ValueRef::of(part.present), cell, styles_[column]);
        } else {
            part.present = true;
            const Slot& slot = to->slot;
            const CellStyle style = styles_[column];
            void* place =
                slot.offset && !cell.value ? static_cast<std::byte*>(part.value.data()) + *slot.offset : nullptr;
            Kind kind = slot.type->kind();
            if (place != nullptr && kind == Kind::Optional && !cell.literal && !style.exported &&
                slot.type->element().kind() <= Kind::Double && !slot.type->detail().has_proxies) {
                place = ValueRef{*slot.type, place}.append().data();
                kind = slot.type->element().kind();
            }
            if (place == nullptr || !fill_quickly(kind, place, cell.text, style.decimal)) {
                fill_from_cell(slot.reach(part.value), cell, style);
            }
        }
    }

    void note_link(StagedLink& link, const Table::Row& row) {
        const Table::Cell& cell = row.cells[link.column];
        link.targets.push_back(StagedLink::none);
        if (!cell.value && cell.text.empty()) {
            return;
        }
        std::string key;
        try {
            Value value{*link.key_type};
            fill_from_cell(value.ref(), cell, styles_[link.column]);
            append_key(key, value);
        } catch (const Error&) {
            // No key is of another type, so it will be reported as dangling.
            key = (cell.value ? preview(cell.value) : std::string{cell.text}) + key_separator + key_separator;
        }
        if (!key.empty()) {
            parts_[link.field.part].present = true;
            link.open.emplace_back(staged_.rows, std::move(key));
        }
    }

    StagedTable& staged_;
    bool keeps_places_;
    TableFaults& faults_;
    std::vector<Part> parts_;
    std::vector<CellStyle> styles_;
    /// The columns whose cells are values, and not keys that stand for entities.
    std::vector<std::size_t> filled_;
};

RowsByKey index_rows(const StagedTable& staged, const std::vector<std::size_t>& columns, bool needed,
                     TableFaults& faults) {
    RowsByKey rows;
    rows.reserve(staged.rows);
    for (std::uint32_t row = 0; row < staged.rows; ++row) {
        std::string key = staged.key_of(row, columns);
        if (key.empty()) {
            needed ? faults.add(staged.fault("the key is blank", columns[0], row)) : void();
        } else if (const auto [first, is_new] = rows.try_emplace(std::move(key), row); !is_new) {
            faults.add(staged.fault("the key " + shown_key(first->first) + " is a duplicate: row " +
                                        std::to_string(staged.places[first->second].first) + " has it too",
                                    columns[0], row));
        }
    }
    return rows;
}

void match_keys(Staging& staging, TableFaults& faults) {
    std::map<std::pair<std::size_t, std::size_t>, RowsByKey> indices;
    for (std::size_t i = 0; i < staging.tables.size(); ++i) {
        if (const std::vector<std::size_t>& columns = staging.tables[i].key_columns; !columns.empty()) {
            RowsByKey rows = index_rows(staging.tables[i], columns, true, faults);
            if (columns.size() == 1) {
                indices[{i, columns[0]}] = std::move(rows);
            }
        }
    }
    for (StagedTable& staged : staging.tables) {
        for (StagedLink& link : staged.links) {
            if (link.to && !indices.contains(*link.to)) {
                indices[*link.to] = index_rows(staging.tables[link.to->first], {link.to->second}, false, faults);
            }
            const RowsByKey no_rows;
            const RowsByKey& rows = link.to ? indices[*link.to] : no_rows;
            for (const auto& [row, key] : link.open) {
                const auto found = rows.find(key);
                link.targets[row] = found != rows.end() ? found->second : StagedLink::outside;
                if (found == rows.end() && !link.may_leave) {
                    faults.add(staged.fault(dangling(link, key), link.column, row));
                }
            }
            std::erase_if(link.open, [&](const auto& open) { return link.targets[open.first] != StagedLink::outside; });
            link.open.shrink_to_fit();
        }
    }
}

} // namespace

bool append_key(std::string& key, ValueView value) {
    value = unwrapped(value);
    const std::string text = value ? to_field_text(value) : "";
    key += text.empty() ? "" : text + key_separator;
    return !text.empty();
}

std::string shown_key(std::string key) {
    key.erase(key.find_last_not_of(key_separator) + 1);
    std::ranges::replace(key, key_separator, ',');
    return shown_cell(key);
}

std::string dangling(const StagedLink& link, const std::string& key) {
    return "the key " + shown_key(key) + " is dangling: no row has it as its " + link.key.text +
           "; a blank cell makes no link";
}

TableFault StagedTable::fault(std::string cause, std::optional<std::size_t> column, std::size_t row) const {
    return table.fault(std::move(cause), column, places.at(row).first, places.at(row).second);
}

std::string StagedTable::key_of(std::size_t row, const std::vector<std::size_t>& columns) const {
    std::string key;
    for (const std::size_t column : columns) {
        const auto& to = binding.columns[column];
        const bool has = to ? values[to->part].present[row] && append_key(key, to->slot.in(values[to->part].at(row)))
                            : append_key(key, ValueView::of(handles[row]));
        if (!has) {
            return {};
        }
    }
    return key;
}

void stage_rows(Staging& staging, const oecs::Progress& progress) {
    double total = 1;
    bool keeps_places = false;
    for (const StagedTable& staged : staging.tables) {
        total += static_cast<double>(staged.table.row_count());
        keeps_places =
            keeps_places || !staged.key_columns.empty() || !staged.links.empty() ||
            std::ranges::any_of(staged.binding.parts, [](const auto& part) { return part.type->has_entities(); });
    }
    const auto report = [&](double done) {
        if (progress && !progress(done)) {
            throw Cancelled{};
        }
    };
    double done = 0;
    TableFaults faults;
    for (StagedTable& staged : staging.tables) {
        RowConverter converter{staged, keeps_places, faults};
        for (auto& held : staged.table.blocks) {
            report(done / total);
            const auto block = std::move(held);
            if (!block->for_each([&](const Table::Row& row) { return converter.convert(row); })) {
                faults.throw_if_any();
            }
            done += static_cast<double>(block->size());
        }
        staged.table.blocks.clear();
    }
    // Keys that could not be read would bring false faults.
    faults.throw_if_any();
    match_keys(staging, faults);
    faults.throw_if_any();
    report(1);
}

} // namespace oecs::detail
