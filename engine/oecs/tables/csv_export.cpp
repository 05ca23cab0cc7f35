#include <oecs/tables/csv_export.hpp>

#include <oecs/core/world.hpp>

#include <algorithm>
#include <ostream>

namespace oecs {

namespace {

// Spreadsheets skip blank space before they look for a formula.
bool looks_like_a_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return text.starts_with('\t') || text.starts_with('\r') ||
           (first != std::string_view::npos && std::string_view{"=+-@"}.find(text[first]) != std::string_view::npos);
}

void append_text(std::string& row, std::string_view text) {
    // A semicolon or tab is quoted too: it splits cells where that is the spreadsheet's separator.
    const bool quoted = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    row += quoted ? "\"" : "";
    row += looks_like_a_formula(text) ? "'" : "";
    for (const char c : text) {
        row.append(c == '"' ? 2 : 1, c);
    }
    row += quoted ? "\"" : "";
}

void append_cell(std::string& row, ValueView value) {
    while (value && value.kind() == Kind::Optional) {
        value = value.size() == 0 ? ValueView{} : value.element(0);
    }
    if (!value || (value.kind() == Kind::Entity && !value.as_entity())) {
        return;
    }
    const std::string text = to_field_text(value);
    const bool number =
        is_number(value.kind()) || (value.kind() == Kind::Enum && !value.type().find_enumerator(value.as_int()));
    number&& text != "-inf" ? void(row += text) : append_text(row, text);
}

} // namespace

std::vector<TypeId> types_of(const World& world, const std::vector<Entity>& entities) {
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

std::vector<TableColumn> table_columns(const World& world, const std::vector<TypeId>& types) {
    std::vector<TableColumn> columns;
    for (const TypeId id : types) {
        const Type& type = world.schema().type(id);
        const std::string name{world.schema().display_name(id)};
        const std::vector<FieldPath> paths = leaf_paths(type);
        if (paths.empty()) {
            columns.push_back({name, id, FieldPath{type}});
        }
        for (std::size_t i = type.role() == Role::Relationship ? 1 : 0; i < paths.size(); ++i) {
            columns.push_back({paths[i].text_after(name), id, paths[i]});
        }
    }
    return columns;
}

void write_csv(std::ostream& out, const World& world, const std::vector<Entity>& entities,
               const std::vector<TableColumn>& columns) {
    std::string row = "entity";
    for (const TableColumn& column : columns) {
        append_text(row += ',', column.heading);
    }
    out << row << "\r\n";
    for (auto entity = entities.begin(); entity != entities.end() && out; ++entity) {
        row = entity_text(*entity);
        for (const TableColumn& column : columns) {
            const ValueView component = world.try_read(*entity, column.type);
            row += ',';
            column.path.empty() ? void(row += component ? "true" : "false")
                                : append_cell(row, column.path.find(component));
        }
        out << row << "\r\n";
    }
}

} // namespace oecs
