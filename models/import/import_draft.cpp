#include "import_draft.hpp"

#include <algorithm>

namespace {

ImportDraft::Sample sampleOf(const oecs::Table& table) {
    constexpr std::size_t mostRows = 100;
    constexpr std::size_t mostCells = 40'000;
    ImportDraft::Sample sample{.rows = table.preview(std::min(mostRows, mostCells / (table.columns.size() + 1)))};
    table.for_each_row([&](const oecs::Table::Row& row) {
        sample.rowNumbers.push_back(row.number);
        return sample.rowNumbers.size() < sample.rows.size();
    });
    return sample;
}

ImportDraft::Reading readFile(const std::string& path, oecs::TableReadOptions options) {
    ImportDraft::Reading reading;
    oecs::Table nothing{.name = std::filesystem::path(path).stem().string(), .file = path};
    options.keep_faults = true;
    try {
        reading.tables = oecs::read_tables(path, options);
    } catch (const oecs::TableError& error) {
        nothing.faults = error.faults();
    } catch (const std::bad_alloc&) {
        nothing.faults.add({.file = path, .cause = "there is not enough memory to read it"});
    }
    reading.gaveTables = !reading.tables.empty();
    if (!reading.gaveTables) {
        if (nothing.faults.empty()) {
            nothing.faults.add({.file = path, .cause = "this database has no table"});
        }
        reading.tables.push_back(std::move(nothing));
    }
    std::ranges::transform(reading.tables, std::back_inserter(reading.samples), sampleOf);
    return reading;
}

template <class Choice> const Choice& chosen(const std::map<std::string, Choice>& choices, const std::string& name) {
    static const Choice none;
    const auto found = choices.find(name);
    return found == choices.end() ? none : found->second;
}

} // namespace

void ImportDraft::read(const oecs::Progress& progress) {
    const auto total = static_cast<double>(std::ranges::count_if(files, &File::stale));
    double before = 0;
    for (File& file : files) {
        if (file.stale) {
            oecs::TableReadOptions options = file.options;
            options.progress = [&](double done) { return progress((before + done) / total); };
            file.reading = std::make_shared<const Reading>(readFile(file.path, std::move(options)));
            file.stale = false;
            ++before;
        }
    }
}

oecs::TableImport ImportDraft::convert(const oecs::Schema& schema, const oecs::Progress& progress) const {
    std::vector<oecs::Table> tables;
    oecs::ImportOptions options{.prefab = prefab, .progress = progress};
    oecs::TableFaults faults;
    for (const Place place : places()) {
        if (choice(place).skipped) {
            continue;
        }
        const oecs::Table named = asNamed(place);
        std::vector<std::string> names;
        for (std::size_t i = 0; i < named.columns.size(); ++i) {
            const ColumnChoice& column = choice(place, i);
            const oecs::ColumnName name{named.name, named.columns[i].name};
            names.push_back(column.name);
            if (column.key) {
                options.keys.push_back(name);
            }
            if (column.link) {
                options.links.push_back({name, asNamed(*column.link)});
            }
        }
        oecs::Table& table = tables.emplace_back(asRead(place));
        table.name = named.name;
        faults.add(table.faults);
        try {
            table.name_columns(names);
        } catch (const oecs::TableError& error) {
            faults.add(error.faults());
        }
    }
    faults.throw_if_any();
    return {std::move(tables), schema, options};
}

std::vector<ImportDraft::Place> ImportDraft::places() const {
    std::vector<Place> all;
    for (std::size_t file = 0; file < files.size(); ++file) {
        for (std::size_t table = 0; files[file].reading && table < files[file].reading->tables.size(); ++table) {
            all.push_back({file, table});
        }
    }
    return all;
}

const oecs::Table& ImportDraft::asRead(Place place) const {
    return files[place.file].reading->tables[place.table];
}

oecs::Table ImportDraft::asNamed(Place place) const {
    oecs::Table table = asRead(place);
    if (const std::string& name = choice(place).name; !name.empty()) {
        table.name = name;
    }
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (const std::string& name = choice(place, i).name; !name.empty()) {
            table.columns[i].name = name;
            table.columns[i].unnamed = false;
        }
    }
    return table;
}

const ImportDraft::TableChoice& ImportDraft::choice(Place place) const {
    return chosen(files[place.file].choices, asRead(place).name);
}

ImportDraft::TableChoice& ImportDraft::choose(Place place) {
    return files[place.file].choices[asRead(place).name];
}

const ImportDraft::ColumnChoice& ImportDraft::choice(Place place, std::size_t column) const {
    return chosen(choice(place).columns, asRead(place).columns[column].name);
}

ImportDraft::ColumnChoice& ImportDraft::choose(Place place, std::size_t column) {
    return choose(place).columns[asRead(place).columns[column].name];
}

oecs::ColumnName ImportDraft::asNamed(const oecs::ColumnName& target) const {
    for (const Place place : places()) {
        if (const TableChoice& table = choice(place); asRead(place).name == target.table) {
            const std::string& column = chosen(table.columns, target.column).name;
            return {table.name.empty() ? target.table : table.name, column.empty() ? target.column : column};
        }
    }
    return target;
}
