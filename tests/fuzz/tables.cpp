// Tables, from their bytes to a world. The first byte of an input chooses the options. A CSV file follows it; or a
// whole MasterMemory database; or each table's name and rows, for which the harness writes the header.
#include <fuzz/game.hpp>

#include <oecs/io/pack_writer.hpp>
#include <oecs/snapshot/value_codec.hpp>
#include <oecs/tables/csv/encoding.hpp>
#include <oecs/tables/csv_export.hpp>
#include <oecs/tables/import.hpp>
#include <oecs/tables/master_memory.hpp>
#include <oecs/tables/read_tables.hpp>

#include <sstream>

namespace fuzz {

namespace {

using namespace std::string_literals;
using oecs::Table;
using oecs::detail::PackWriter;

enum Option : std::uint8_t { Keyed = 1, Linked = 2, Prefab = 4, Lenient = 8, Text = 16, Told = 32, Named = 64 };

oecs::TableReadOptions read_options(unsigned options) {
    oecs::TableReadOptions read{.keep_faults = true};
    read.text = (options & Text) != 0;
    if ((options & Lenient) != 0) {
        read.pad = read.ignore_types = read.extra_columns = true;
        read.comment = "#";
        read.encoding = "GBK";
        read.blanks = {"N/A"};
    }
    if ((options & Told) != 0) {
        read.delimiter = ';';
        read.decimal = ',';
        read.header_row = 2;
    }
    return read;
}

oecs::ImportOptions import_options(unsigned options, const std::vector<Table>& tables) {
    oecs::ImportOptions import{.prefab = (options & Prefab) != 0};
    if (tables.empty() || tables.front().columns.empty() || tables.back().columns.empty()) {
        return import;
    }
    const oecs::ColumnName key{tables.front().name, tables.front().columns.front().name};
    if ((options & Keyed) != 0) {
        import.keys = {key};
    }
    if ((options & Linked) != 0) {
        import.links = {{{tables.back().name, tables.back().columns.back().name}, key}};
    }
    return import;
}

std::string exported(const oecs::World& world) {
    const std::vector<oecs::Entity> entities = world.entities();
    std::ostringstream out;
    oecs::write_csv(out, world, entities, oecs::csv_columns(world, oecs::components_of(world, entities)));
    return out.str();
}

bool import_file(unsigned options, std::string bytes) {
    std::vector<Table> tables;
    const char* name = (options & Named) != 0 ? "card.csv" : "food.csv";
    if (!succeeds([&] { tables = oecs::read_tables_from_bytes(std::move(bytes), name, read_options(options)); })) {
        return false;
    }
    for (const Table& table : tables) {
        (void)table.summary();
        (void)table.preview(4);
    }
    oecs::GameInstance game{game_name, few_animals};
    oecs::World& world = game.world();
    static const std::string before = oecs::save_to_bytes(world);
    const auto import = [&] {
        oecs::TableImport{tables, world.schema(), import_options(options, tables)}.apply(world);
    };
    if (!succeeds(import)) {
        require(oecs::save_to_bytes(world) == before, "a refused import changes nothing");
        return false;
    }
    if ((options & Keyed) != 0) {
        succeeds(import);
    }
    require_round_trip(world);
    const std::string sheet = exported(world);
    require(oecs::detail::decode_text(sheet, "").flaw == std::string::npos, "an export is UTF-8");
    return true;
}

bool read_csv(std::string_view input) {
    return !input.empty() && import_file(static_cast<std::uint8_t>(input.front()), std::string{input.substr(1)});
}

std::string database(std::string_view names_and_rows) {
    const std::vector<std::string_view> values = values_of(names_and_rows);
    std::string header;
    std::string body;
    PackWriter out{header};
    out.map(values.size() / 2);
    for (std::size_t i = 0; i + 1 < values.size(); i += 2) {
        out.packed(values[i]).array(2).unsigned_integer(body.size()).unsigned_integer(values[i + 1].size());
        body += values[i + 1];
    }
    return header + body;
}

bool read_master_memory(std::string_view input) {
    if (input.empty()) {
        return false;
    }
    const std::string_view rest = input.substr(1);
    return import_file(static_cast<std::uint8_t>(input.front()),
                       oecs::detail::is_master_memory(rest) ? std::string{rest} : database(rest));
}

std::string with(unsigned options, const std::string& file) {
    return static_cast<char>(options) + file;
}

Inputs csv_files() {
    const std::string sheet = exported(open_game()->world());
    return {
        with(0, sheet),
        with(Keyed, sheet),
        with(Keyed | Linked, "Weapons\nid;name;weight;upgrade\n1;Stick;0,5;2\n2;Sword;2,25;\n"),
        with(0, "##var,id,name,tags\n##type,int,string,list\n##,Number,Name,Tags\n,1,\"a \"\"b\"\"\",\"1,2\"\n"),
        with(0, "sep=|\r\n# note\r\nid|ok|price\r\nint|bool|float\r\n1|TRUE|1e3\r\n\r\n2|0|-inf\r\n"),
        with(Lenient, "name\tcount\nhay\t1,250.5\nham\tN/A\nfig\nTotal\t1,250.5\n"),
        with(Named, "low,diet,mate,code,pen.size,checks,age,menu\n0x1F,meat,2:v1,A,1|2,yes|no,,fig:3; ham:1\n"),
        with(0, "Marks.stripes,Marks.habits,Marks.tag,Card.home\n3,digs|Swims,abc,Pen(size=(1;2))\n"),
        with(Prefab, "id,Asleep,Card.pen,Follows.target,Place\n1,x,\"{\"\"size\"\": [1, 2]}\",2:v1,\"(X=1,Y=2)\"\n"),
        with(Told, "title\na;b\n1.234,5;50%\n"),
        with(Text, "a,b\n007,\"two\nlines\"\n"),
        with(0, "\xFF\xFE"
                "a\0,\0b\0\n\0"
                "1\0,\0\xE9\0\n\0"s),
        with(Lenient, "id,name\n1,\xC3\xFB\xB3\xC6\xCE\xE4\xC6\xF7\n2,\xB5\xC0\xBE\xDF\n"),
        with(0, "entity,Name.text\n2:v1,\"\"\"caf\\udce9;'=1\"\"\"\n"),
    };
}

/// An LZ4 block that holds only literals.
std::string lz4_block(const std::string& bytes) {
    const std::size_t more = bytes.size() - 15;
    return '\xF0' + std::string(more / 255, '\xFF') + static_cast<char>(more % 255) + bytes;
}

Inputs databases() {
    std::string keyed;
    PackWriter by_key{keyed};
    const oecs::GameInstance game{game_name, few_animals};
    const oecs::ValueView card = game.world().try_read(game.world().find(2), game.world().type_id("Card"));
    oecs::detail::write_value(by_key.array(2), card);
    oecs::detail::write_value(by_key, oecs::Value{card.type()});

    std::string named;
    PackWriter by_name{named};
    by_name.array(2).map(6).text("id").unsigned_integer(1).text("at").ext(-1, "\1\2\3\4");
    by_name.text("zoned").array(2).ext(-1, "\0\0\0\4\1\2\3\4"s).signed_integer(-60);
    by_name.text("guid").binary(std::string(16, '\0'));
    by_name.text("drops").map(1).unsigned_integer(2).array(2).float32(0.5F).nil().text("next").unsigned_integer(2);
    by_name.map(2).text("id").unsigned_integer(2).text("next").nil();

    std::string filling;
    PackWriter fields{filling};
    fields.array(1).map(5).text("low").signed_integer(-3).text("diet").text("Meat").text("checks").array(1).boolean(
        true);
    fields.text("menu").map(1).text("fig").float64(2).text("pen").map(1).text("size").packed("\x92\1\2");

    std::string size;
    PackWriter{size}.unsigned_integer(named.size());
    std::string block;
    PackWriter{block}.ext(99, size + lz4_block(named));
    std::string blocks;
    PackWriter{blocks}.array(2).ext(98, size).binary(lz4_block(named));

    const std::string name = "\xA4Item";
    return {
        with(0, name + keyed),
        with(Keyed | Linked, name + named),
        with(0, "\xA4"
                "Card" +
                    filling),
        with(Text, name + block),
        with(Prefab, name + blocks),
        with(0, database(name + named + "\xA3Pet" + keyed)),
    };
}

} // namespace

const Reader csv_reader{"csv", read_csv, csv_files, false};
const Reader master_memory_reader{"mastermemory", read_master_memory, databases, true};

} // namespace fuzz
