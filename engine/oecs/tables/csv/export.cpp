#include <oecs/snapshot/frame.hpp>
#include <oecs/tables/csv_export.hpp>

#include <oecs/core/world.hpp>
#include <oecs/tables/csv/detail/text_guard.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>
#include <ostream>

namespace oecs {

namespace {

// Whether an import would take it for something other than this text, were it not in quotes.
bool could_be_misread(std::string_view text) {
    const std::string_view core = detail::trim(text);
    detail::Numeral numeral;
    return core.empty() || text == "null" || detail::read_truth(core) || detail::read_non_finite(core) ||
           detail::read_numeral(core, '.', numeral);
}

void append_text(std::string& row, std::string_view text, bool quoted = false) {
    const std::string guarded = detail::guard_text(text);
    // A semicolon or tab is quoted too: it splits cells where that is the spreadsheet's separator.
    quoted = quoted || guarded.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    row += quoted ? "\"" : "";
    for (const char c : guarded) {
        row.append(c == '"' ? 2 : 1, c);
    }
    row += quoted ? "\"" : "";
}

// Returns false, and appends nothing, if the value is absent or null.
bool append_cell(std::string& row, ValueView value) {
    while (value && value.kind() == Kind::Optional) {
        value = value.size() == 0 ? ValueView{} : value.element(0);
    }
    if (!value || (value.kind() == Kind::Entity && !value.as_entity())) {
        return false;
    }
    const std::string text = to_field_text(value);
    const bool number =
        is_number(value.kind()) || (value.kind() == Kind::Enum && !value.type().find_enumerator(value.as_int()));
    if (number && text != "-inf") {
        row += text;
    } else {
        append_text(row, text, (is_text(value.kind()) || value.kind() == Kind::Enum) && could_be_misread(text));
    }
    return true;
}

} // namespace

std::vector<TypeId> components_of(const World& world, const std::vector<Entity>& entities) {
    std::vector<bool> present(world.schema().size());
    for (const Entity entity : entities) {
        for (const TypeId type : world.components(entity)) {
            present[type.index()] = true;
        }
    }
    std::vector<TypeId> types = world.schema().ids();
    std::erase_if(types, [&](TypeId type) { return !present[type.index()]; });
    return types;
}

std::vector<CsvColumn> csv_columns(const World& world, const std::vector<TypeId>& types) {
    std::vector<CsvColumn> columns;
    for (const TypeId id : types) {
        const Type& type = world.schema().type(id);
        const std::string name{world.schema().display_name(id)};
        const std::vector<FieldPath> paths = leaf_paths(type);
        if (paths.empty()) {
            columns.push_back({name, id, FieldPath{type}});
        }
        for (std::size_t i = type.role() == Role::Relationship && !type.many() ? 1 : 0; i < paths.size(); ++i) {
            columns.push_back({paths[i].text_after(name), id, paths[i]});
        }
    }
    return columns;
}

void write_csv(std::ostream& out, const World& world, const std::vector<Entity>& entities,
               const std::vector<CsvColumn>& columns, const Progress& progress) {
    std::string row = "entity";
    for (const CsvColumn& column : columns) {
        append_text(row += ',', column.heading);
    }
    out << row << "\r\n";
    for (auto entity = entities.begin(); entity != entities.end() && out; ++entity) {
        row = entity_text(*entity);
        bool shows = false;
        for (auto column = columns.begin(); column != columns.end(); ++column) {
            const ValueView component = world.try_read(*entity, column->type);
            row += ',';
            if (column->path.empty()) {
                row += component ? "true" : "false";
                continue;
            }
            shows = append_cell(row, column->path.find(component)) || shows;
            if (column + 1 == columns.end() || column[1].type != column->type) {
                // A component whose cells were all blank would seem to be absent.
                row += component && !std::exchange(shows, false) ? "null" : "";
            }
        }
        out << row << "\r\n";
        if (const auto done = static_cast<std::size_t>(entity - entities.begin()) + 1;
            done % 64 == 0 || done == entities.size()) {
            detail::report_progress({.progress = progress},
                                    static_cast<double>(done) / static_cast<double>(entities.size()));
        }
    }
}

} // namespace oecs
