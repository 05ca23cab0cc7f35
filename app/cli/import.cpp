#include "source.hpp"

#include <oecs/host/game_modules.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/systems/game.hpp>
#include <oecs/tables/import.hpp>

#include <algorithm>
#include <iostream>

namespace oecs::cli {

namespace {

std::pair<std::string, std::string> split_at_equals(const Argument& argument, const char* form) {
    const std::size_t sign = argument.value.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == argument.value.size()) {
        throw Error{argument.name + " takes " + form + ", not " + quote(argument.value)};
    }
    return {argument.value.substr(0, sign), argument.value.substr(sign + 1)};
}

char one_character(const Argument& argument) {
    static const std::map<std::string, char> named{{"tab", '\t'}, {"\\t", '\t'},  {"comma", ','}, {"semicolon", ';'},
                                                   {"pipe", '|'}, {"space", ' '}, {"point", '.'}, {"dot", '.'}};
    const auto found = named.find(argument.value);
    if (found == named.end() && argument.value.size() != 1) {
        throw Error{argument.name + " takes one character, or a name such as tab or comma, not " +
                    quote(argument.value)};
    }
    return found != named.end() ? found->second : argument.value[0];
}

std::size_t row_number(const Argument& argument) {
    std::uint32_t number = 0;
    parse_argument(argument.name, [&] { parse_value(ValueRef::of(number), argument.value); });
    return number;
}

TableReadOptions read_options(const Arguments& arguments) {
    TableReadOptions options{.encoding = arguments.value("--encoding"),
                             .pad = arguments.has("--pad"),
                             .ignore_types = arguments.has("--ignore-types"),
                             .text = arguments.has("--text"),
                             .comment = arguments.value("--comment"),
                             .extra_columns = arguments.has("--extra-columns")};
    for (const Argument& argument : arguments) {
        if (argument.name == "--delimiter" || argument.name == "--decimal") {
            (argument.name == "--decimal" ? options.decimal : options.delimiter) = one_character(argument);
        } else if (argument.name == "--header-row" || argument.name == "--first-row") {
            (argument.name == "--first-row" ? options.first_row : options.header_row) = row_number(argument);
        } else if (argument.name == "--blank") {
            options.blanks.push_back(argument.value);
        } else if (argument.name == "--columns") {
            const auto [table, names] = split_at_equals(argument, "TABLE=NAME,NAME...");
            std::vector<std::string>& columns = options.columns[table] = {""};
            for (const char c : names) {
                c == ',' ? void(columns.emplace_back()) : columns.back().push_back(c);
            }
            for (std::string& name : columns) {
                name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
            }
        }
    }
    return options;
}

// Both names may have dots, so the tables say where to cut. With one table, a column's name is enough.
ColumnName column_name(const std::string& option, const std::string& text, const std::vector<Table>& tables) {
    for (const Table& table : tables) {
        if (text.starts_with(table.name + '.') && table.find_column(text.substr(table.name.size() + 1))) {
            return {table.name, text.substr(table.name.size() + 1)};
        }
    }
    if (tables.size() == 1 && tables[0].find_column(text)) {
        return {tables[0].name, text};
    }
    const std::size_t dot = text.find('.');
    if (dot == std::string::npos && tables.size() != 1) {
        throw Error{option + " names a column as TABLE.COLUMN, not " + quote(text)};
    }
    return dot == std::string::npos ? ColumnName{tables[0].name, text}
                                    : ColumnName{text.substr(0, dot), text.substr(dot + 1)};
}

ImportOptions import_options(const Arguments& arguments, const std::vector<Table>& tables) {
    ImportOptions options{.prefab = arguments.has("--prefab")};
    for (const Argument& argument : arguments) {
        if (argument.name == "--key") {
            options.keys.push_back(column_name("--key", argument.value, tables));
        } else if (argument.name == "--link") {
            const auto [from, to] = split_at_equals(argument, "TABLE.COLUMN=TABLE.KEY");
            options.links.push_back({column_name("--link", from, tables), column_name("--link", to, tables)});
        }
    }
    return options;
}

void refuse_unknown_tables(const TableReadOptions& options, const std::vector<Table>& tables) {
    std::vector<std::string_view> known;
    known.reserve(tables.size());
    for (const Table& table : tables) {
        known.emplace_back(table.name);
    }
    for (const auto& [name, columns] : options.columns) {
        if (std::ranges::find(known, name) == known.end()) {
            throw Error{"--columns: there is no table " + quote(name) + detail::did_you_mean(name, known)};
        }
    }
}

std::vector<std::filesystem::path> input_files(const Arguments& arguments) {
    std::vector<std::filesystem::path> files;
    for (const auto& [name, value] : arguments) {
        if (name == "FILE") {
            files.emplace_back(value);
        }
    }
    return files;
}

/// The world that takes the rows: a snapshot's, a game's before it has made any entity, or a bare one.
class Target {
public:
    explicit Target(const Arguments& arguments) {
        if (const auto into = arguments.find("--into")) {
            Arguments source;
            source.assign({{"SOURCE", *into}, {"--game", arguments.value("--game")}});
            session_ = open_source(source);
            session_->check_save(arguments.value("-o"));
        } else if (const auto game = arguments.find("--game")) {
            game_ = detail::start_game(detail::choose_game(*game).info);
        }
    }

    void save(const std::string& file) { session_ ? session_->save(file) : oecs::save(world(), file); }
    World& world() { return session_ ? session_->world() : (game_ ? game_->world() : bare_); }
    /// A bare world's built-in components take no columns, so that a table is one component whatever they are called.
    Schema schema() { return session_ || game_ ? world().schema() : Schema{}; }

private:
    std::unique_ptr<Session> session_;
    std::unique_ptr<GameInstance> game_;
    World bare_;
};

Status import(const Arguments& arguments) {
    if (!arguments.has("-o")) {
        throw Error{"-o is required: it names the snapshot to write; see oecs import --help"};
    }
    check_output("-o", arguments.find("-o"), detail::FileKind::Snapshot);
    TableReadOptions reading = read_options(arguments);
    const std::vector<std::filesystem::path> files = input_files(arguments);
    Target target{arguments};
    const Progress progress = progress_of("importing");
    std::vector<ImportedTable> imported;
    try {
        reading.progress = [&](double done) { return progress(done / 2); };
        std::vector<Table> tables = read_all_tables(files, reading);
        refuse_unknown_tables(reading, tables);
        ImportOptions options = import_options(arguments, tables);
        options.progress = [&](double done) { return progress(0.5 + done / 2); };
        imported = TableImport{std::move(tables), target.schema(), options}.apply(target.world());
    } catch (const TableError& error) {
        std::cerr << "oecs: ";
        for (const char c : std::string_view{error.what()}) {
            c == '\n' ? std::cerr << "\noecs: " : std::cerr << c;
        }
        std::cerr << '\n';
        return Status::BadInput;
    }
    // Saving is when most memory is in use.
    for (ImportedTable& table : imported) {
        table.entities = std::vector<Entity>{};
    }
    target.save(arguments.value("-o"));
    for (const ImportedTable& table : imported) {
        std::cerr << "oecs: " + table.summary + '\n';
    }
    if (imported.empty()) {
        std::cerr << "oecs: there is no table to import\n";
    }
    return Status::Success;
}

} // namespace

Subcommand import_subcommand() {
    return {"import",
            "Import CSV, TSV and MasterMemory tables into a snapshot",
            {{"FILE", "", "One or more files of tables; each row becomes an entity", true},
             {"-o", "FILE", "The snapshot to write; required"},
             {"--into", "SNAPSHOT", "Add to this world instead of an empty one"},
             {"--game", "GAME", "Columns such as Type.field fill this game's components"},
             {"--prefab", "", "Rows become prefabs, not live entities"},
             {"--key", "TABLE.COLUMN", "Update the entities that have these keys; may be repeated", true},
             {"--link", "TABLE.COLUMN=TABLE.KEY", "A relationship to the row with that key; may be repeated", true},
             {"--columns", "TABLE=A,B,C", "Names for a table's columns; may be repeated", true},
             {"--text", "", "Keep every cell as the text it is"},
             {"--blank", "TEXT", "Cells with this text, such as N/A, are blank; may be repeated", true},
             {"--pad", "", "Fill short rows up with blank cells"},
             {"--extra-columns", "", "Give the cells beyond the header columns of their own"},
             {"--comment", "TEXT", "Skip the rows that start with this text, such as #"},
             {"--ignore-types", "", "Do not hold cells to the file's row of types"},
             {"--encoding", "NAME", "Such as Windows-1252, GBK or Shift-JIS; UTF-8 if not given"},
             {"--delimiter", "CHAR", "Such as ; or tab; detected if not given"},
             {"--decimal", "CHAR", "The decimal mark, . or ,; detected if not given"},
             {"--header-row", "N", "The row of column names, or 0 for none; detected if not given"},
             {"--first-row", "N", "The first row of data; detected if not given"}},
            R"(A TABLE is a file's name without its extension, or a table's name in a MasterMemory file.

Examples:
  oecs dump blackjack --query Card --csv > cards.csv
  oecs import cards.csv -o cards.oecs
  oecs import cards.csv --game blackjack --prefab -o deck.oecs
  oecs import cards.csv --into cards.oecs --key cards.entity -o cards.oecs)",
            import};
}

} // namespace oecs::cli
