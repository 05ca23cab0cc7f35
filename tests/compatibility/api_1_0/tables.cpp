#include "expect.hpp"
#include "farm.hpp"

#include <oecs/tables/csv_export.hpp>
#include <oecs/tables/import.hpp>
#include <oecs/tables/read_tables.hpp>

#include <fstream>
#include <sstream>

using namespace oecs;
using namespace farm;

namespace promised {
namespace {

void reading() {
    const TableReadOptions options{.encoding = "UTF-8",
                                   .delimiter = ',',
                                   .decimal = '.',
                                   .header_row = 1,
                                   .first_row = 2,
                                   .pad = true,
                                   .ignore_types = false,
                                   .text = false,
                                   .blanks = {"N/A"},
                                   .columns = {{"other", {"a", "b"}}},
                                   .keep_faults = false,
                                   .max_bytes = 1 << 20,
                                   .progress = {}};
    Table table = read_tables("beds.csv", options).at(0);
    EXPECT(table.name == "beds" && table.file == "beds.csv" && table.row_count() == 2 && table.faults.empty());
    const CsvDialect dialect = table.dialect.value();
    EXPECT(dialect.encoding == "UTF-8" && dialect.delimiter == ',' && dialect.decimal == '.');
    EXPECT(dialect.header_row == 1 && !dialect.exported);
    const Table::Column& column = table.columns.at(table.find_column("ID").value());
    EXPECT(column.name == "id" && is_integer(column.type->kind()) && column.caption.empty() && !column.unnamed);
    EXPECT(!column.doubt && table.preview(1).at(0).at(0) == "1" && !table.summary().empty());
    mention(column.place, column.decimal, table.notes);
    table.for_each_row([](const Table::Row& row) {
        const Table::Cell& cell = row.cells[0];
        EXPECT(row.number == 2 && cell.text == "1" && !cell.value && !cell.literal && !cell.is_blank());
        mention(row.line);
        return false;
    });
    table.name_columns({"key", ""});
    EXPECT(table.fault("odd", 0, 2, 0).column_name == "key");
    EXPECT(read_all_tables({"beds.csv"}, options).size() == 1);
    EXPECT(Table::of_values("plants", "memory", type_of<Plant>(), {Value::of(Plant{})}).columns.size() == 2);

    const TableFault fault{
        .file = "a.csv", .table = "", .row = 7, .line = 0, .column = 3, .column_name = "hp", .cause = "odd"};
    TableFaults faults;
    faults.add(fault);
    faults.add(TableError{fault}.faults());
    EXPECT(faults.kept().size() == 2 && faults.dropped() == 0 && TableFaults::max_kept < TableFaults::max_counted);
    EXPECT(std::string{TableError{faults}.what()}.starts_with(to_string(fault)));
    EXPECT_THROW(TableError, faults.throw_if_any());
}

/// Writes to a world of its own.
struct Relay : ImportWriter {
    void use(const Type& type) override { world.register_type(type); }
    Entity create() override { return world.create(); }
    void set(Entity entity, ValueRef value) override { world.set(entity, ValueView{value}); }
    void remove(Entity entity, const Type& type) override { world.remove(entity, world.register_type(type)); }
    World world;
};

void importing() {
    World world;
    const ColumnName id{.table = "beds", .column = "id"};
    const ImportOptions options{
        .prefab = false, .keys = {id}, .links = {TableLink{.from = {"beds", "next"}, .to = id}}, .progress = {}};
    const ImportedTable done = import_tables(world, {"beds.csv"}, options, {}).at(0);
    EXPECT(done.name == "beds" && done.entities.size() == 2 && done.created == 2 && done.links == 2);
    EXPECT(done.updated == 0 && done.unchanged == 0 && !done.summary.empty());

    world.adopt(std::vector{&type_of<Plant>()});
    const std::vector<Table> plants = read_tables_from_bytes("Plant.height\n4\n", "plants.csv", {});
    EXPECT(column_destinations(plants.at(0), world.schema()).at(0) == "Plant.height");
    TableImport first{plants, world.schema(), {}};
    TableImport import{std::move(first)};
    import.check(world);
    const std::vector<Entity> made = import.apply(world).at(0).entities;
    import = TableImport{plants, world.schema()};
    Relay relay;
    import.apply(world, relay);
    EXPECT(relay.world.size() == 1 && world.size() == 3);
    Relay watched;
    TableImport{plants, world.schema()}.apply(world, watched, [](double share) { return share <= 1; });
    EXPECT(watched.world.size() == 1);

    const std::vector<CsvColumn> columns = csv_columns(world, components_of(world, made));
    EXPECT(columns.at(0).heading == "Plant.height" && columns[0].type && columns[0].path.text() == "height");
    std::ostringstream out;
    write_csv(out, world, made, columns);
    EXPECT(out.str().find("4:v1,4,Wheat") != std::string::npos);
}

} // namespace

void tables() {
    std::ofstream{"beds.csv"} << "id,next\n1,2\n2,1\n";
    reading();
    importing();
}

} // namespace promised
