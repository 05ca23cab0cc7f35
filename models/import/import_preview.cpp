// What the import dialog shows of its tables.

#include "import_form.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/wording.hpp>

#include <QFileInfo>
#include <QSet>

namespace {

using oecs::Kind;

const oecs::Type& whenPresent(const oecs::Type& type) {
    return type.kind() == Kind::Optional ? type.element() : type;
}

bool canBeKey(const oecs::Type& type) {
    const Kind kind = whenPresent(type).kind();
    return oecs::is_integer(kind) || oecs::is_text(kind) || kind == Kind::Enum;
}

QString textOf(std::optional<char> character) {
    return character ? QString(QLatin1Char(*character)) : QString();
}

QString rowText(std::optional<std::size_t> row) {
    return row ? QString::number(*row) : QString();
}

/// -1 if it has none. A fault counts the empty columns of a file too, which its table leaves out.
int columnOf(const oecs::Table& table, const oecs::TableFault& fault) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (fault.column == (table.columns[i].place != 0 ? table.columns[i].place : i + 1)) {
            return static_cast<int>(i);
        }
    }
    return -1;
}

QString fileName(const std::string& path) {
    return QFileInfo(toQt(path)).fileName();
}

bool areSame(const oecs::ColumnName& a, const oecs::ColumnName& b) {
    return a.table == b.table && a.column == b.column;
}

std::vector<std::string> destinationsOf(const oecs::Table& table, const oecs::Schema& schema) {
    try {
        return oecs::column_destinations(table, schema);
    } catch (const oecs::Error&) {
        // Converting the table finds the same fault, and lists it.
        return std::vector<std::string>(table.columns.size(), "?");
    }
}

} // namespace

int ImportForm::tableOf(const oecs::TableFault& fault) const {
    for (int index = 0; const Place table : draft_.places()) {
        const oecs::Table& read = draft_.asRead(table);
        if (fault.file == read.file &&
            (fault.table.empty() || fault.table == read.name || fault.table == draft_.choice(table).name)) {
            return index;
        }
        ++index;
    }
    return -1;
}

QVariantList ImportForm::tables() const {
    QList<int> faulty;
    for (const oecs::TableFault& fault : faults_.kept()) {
        faulty << tableOf(fault);
    }
    QVariantList all;
    for (const Place table : draft_.places()) {
        const oecs::Table& read = draft_.asRead(table);
        const ImportDraft::TableChoice& choice = draft_.choice(table);
        all << QVariantMap{{"name", toQt(choice.name.empty() ? read.name : choice.name)},
                           {"rows", QString::number(read.row_count())},
                           {"included", !choice.skipped},
                           {"faulty", !read.faults.empty() || faulty.contains(all.size())}};
    }
    return all;
}

QVariantMap ImportForm::table() const {
    const auto shown = place(current_);
    const ImportDraft::File file = shown ? draft_.files[shown->file] : ImportDraft::File{};
    const oecs::Table named = shown ? draft_.asNamed(*shown) : oecs::Table{};
    QStringList rowNumbers;
    for (const std::size_t number : shown ? file.reading->samples[shown->table].rowNumbers : std::vector<size_t>()) {
        rowNumbers << QString::number(number);
    }
    QStringList blanks;
    for (const std::string& blank : file.options.blanks) {
        blanks << toQt(blank);
    }
    const std::optional<oecs::CsvDialect>& read = named.dialect;
    const QVariantMap found{{"encoding", read ? toQt(read->encoding) : QString()},
                            {"delimiter", read ? textOf(read->delimiter) : QString()},
                            {"decimal", read ? textOf(read->decimal) : QString()},
                            {"headerRow", read ? QString::number(read->header_row) : QString()}};
    const bool gaveTables = shown && file.reading->gaveTables;
    return {{"name", toQt(named.name)},
            {"file", toQt(file.path)},
            {"summary", gaveTables
                            ? inWindowWords(toQt(named.summary())).replace(toQt(named.file), fileName(named.file))
                            : fileName(file.path)},
            {"isText", shown && (read || !gaveTables)},
            {"rowNumbers", rowNumbers},
            {"encoding", toQt(file.options.encoding)},
            {"delimiter", textOf(file.options.delimiter)},
            {"decimal", textOf(file.options.decimal)},
            {"headerRow", rowText(file.options.header_row)},
            {"firstRow", rowText(file.options.first_row)},
            {"pad", file.options.pad},
            {"extraColumns", file.options.extra_columns},
            {"comment", toQt(file.options.comment)},
            {"ignoreTypes", file.options.ignore_types},
            {"blanks", blanks.join(", ")},
            {"text", file.options.text},
            {"found", found}};
}

QVariantList ImportForm::columns() const {
    const auto shown = place(current_);
    if (!shown) {
        return {};
    }
    const oecs::Table named = draft_.asNamed(*shown);
    const ImportDraft::Sample& sample = draft_.files[shown->file].reading->samples[shown->table];
    const std::vector<std::string> destinations = destinationsOf(named, schema_);
    const std::vector<oecs::ColumnName> linkable = targets();
    const std::vector<oecs::TypeId> known = schema_.ids();
    std::map<int, QVariantList> faultyRows;
    for (const oecs::TableFault& fault : faults_.kept()) {
        if (tableOf(fault) == current_) {
            faultyRows[columnOf(named, fault)] << QString::number(fault.row);
        }
    }
    QVariantList all;
    for (std::size_t i = 0; i < named.columns.size(); ++i) {
        const oecs::Table::Column& column = named.columns[i];
        const ImportDraft::ColumnChoice& choice = draft_.choice(*shown, i);
        const oecs::Type& type = whenPresent(*column.type);
        QStringList cells;
        auto width = static_cast<qsizetype>(column.name.size());
        for (const std::vector<std::string>& row : sample.rows) {
            cells << toQt(row[i]);
            width = std::max(width, cells.back().size());
        }
        const auto isTarget = [&](const oecs::ColumnName& target) { return areSame(target, *choice.link); };
        const auto link = choice.link ? std::ranges::find_if(linkable, isTarget) - linkable.begin() + 1 : 0;
        const auto isFilled = [&](oecs::TypeId id) {
            return (destinations[i] + '.').starts_with(std::string(schema_.type(id).short_name()) + '.');
        };
        all << QVariantMap{{"name", toQt(column.name)},
                           {"unnamed", column.unnamed},
                           {"caption", toQt(column.caption)},
                           {"type", toQt(type.name()) + (&type != column.type.get() ? "?" : "")},
                           {"numeric", oecs::is_number(type.kind())},
                           {"fills", toQt(destinations[i])},
                           {"fillsKnown", std::ranges::any_of(known, isFilled)},
                           {"key", choice.key},
                           {"link", static_cast<int>(link)},
                           {"cells", cells},
                           {"faultyRows", faultyRows[static_cast<int>(i)]},
                           {"width", static_cast<int>(width)}};
    }
    return all;
}

std::vector<oecs::ColumnName> ImportForm::targets() const {
    const auto shown = place(current_);
    if (!shown) {
        return {};
    }
    std::vector<oecs::ColumnName> all;
    QSet<QString> tableNames;
    const auto addColumns = [&](Place table) {
        const oecs::Table& read = draft_.asRead(table);
        const std::string& name = draft_.choice(table).name;
        tableNames << toQt(name.empty() ? read.name : name);
        for (const oecs::Table::Column& column : read.columns) {
            if (canBeKey(*column.type)) {
                all.push_back({read.name, column.name});
            }
        }
    };
    addColumns(*shown);
    for (const Place table : draft_.places()) {
        if ((table.file != shown->file || table.table != shown->table) && !draft_.choice(table).skipped) {
            addColumns(table);
        }
    }
    for (const oecs::TypeId id : schema_.ids()) {
        const oecs::Type& type = schema_.type(id);
        const std::string name{schema_.display_name(id)};
        for (const oecs::Field& field : type.fields()) {
            if (type.role() == oecs::Role::Component && !tableNames.contains(toQt(name)) && canBeKey(*field.type)) {
                all.push_back({name, field.name});
            }
        }
    }
    // A link to a table that has since been left out stays on show, and is listed as a fault.
    for (const auto& [name, choice] : draft_.choice(*shown).columns) {
        const std::optional<oecs::ColumnName>& link = choice.link;
        if (link && std::ranges::none_of(all, [&](const oecs::ColumnName& known) { return areSame(known, *link); })) {
            all.push_back(*link);
        }
    }
    return all;
}

QStringList ImportForm::linkTargets() const {
    QStringList names{tr("No link")};
    for (const oecs::ColumnName& target : targets()) {
        const oecs::ColumnName named = draft_.asNamed(target);
        names << toQt(named.table + '.' + named.column);
    }
    return names;
}

QVariantList ImportForm::faults() const {
    QVariantList all;
    for (const oecs::TableFault& fault : faults_.kept()) {
        const int index = tableOf(fault);
        int column = -1;
        int row = -1;
        if (const auto table = place(index)) {
            column = columnOf(draft_.asRead(*table), fault);
            const std::vector<size_t>& numbers = draft_.files[table->file].reading->samples[table->table].rowNumbers;
            const auto found = std::ranges::find(numbers, fault.row);
            row = found == numbers.end() ? -1 : static_cast<int>(found - numbers.begin());
        }
        oecs::TableFault where = fault;
        where.file = fileName(fault.file).toStdString();
        where.cause.clear();
        all << QVariantMap{{"place", toQt(oecs::to_string(where)).trimmed()},
                           {"cause", inWindowWords(toQt(fault.cause))},
                           {"table", index},
                           {"column", column},
                           {"row", row}};
    }
    return all;
}
