#include <oecs/tables/detail/csv_reader.hpp>

#include <oecs/io/file.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/csv/detail/layout.hpp>
#include <oecs/tables/csv/detail/text_guard.hpp>
#include <oecs/tables/csv/encoding.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

std::string delimiter_name(char delimiter) {
    return delimiter == ',' ? "commas"
                            : (delimiter == ';' ? "semicolons"
                                                : (delimiter == '\t' ? "tabs" : "split at " + quote({&delimiter, 1})));
}

CsvLayout checked_layout(CsvScanner scanner, const TableReadOptions& options, const std::vector<std::string>& names) {
    if (options.decimal && options.decimal != '.' && options.decimal != ',') {
        throw Error{"the decimal mark must be a point or a comma"};
    }
    if (options.delimiter && (std::string_view{"\"\r\n"}.find(*options.delimiter) != std::string_view::npos ||
                              (*options.delimiter & 0x80) != 0)) {
        throw Error{"the delimiter must be an ASCII character, and no quote or line end"};
    }
    if (options.first_row && *options.first_row <= options.header_row.value_or(0)) {
        throw Error{"the first row of data must come after the header; rows count from 1"};
    }
    CsvLayout layout = detect_layout(scanner, options, names);
    while (const CsvRecord* record = options.extra_columns ? scanner.next() : nullptr) {
        layout.width = std::max(layout.width, record->row >= layout.first_row ? record->extent() : 0);
    }
    if (layout.width > max_fields) {
        throw Error{"it has more columns than the limit of 4,096"};
    }
    layout.names.resize(layout.width);
    layout.captions.resize(layout.width);
    layout.types.resize(layout.width);
    layout.holds_values.resize(layout.width);
    for (std::size_t i = 0; i < layout.width && layout.exported; ++i) {
        std::string storage;
        layout.names[i] = std::string{unguard_text(layout.names[i], storage)};
    }
    return layout;
}

void refuse_other_formats(std::string_view bytes) {
    static constexpr std::pair<std::string_view, const char*> formats[] = {
        {"PK\x03\x04", "it is a workbook or a zip archive; save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as CSV"},
        {"\x1f\x8b", "it is compressed with gzip; unpack it first"},
        {"SQLite format 3", "it is an SQLite database; export the table as CSV"},
        {"version https://git-lfs", "it is a Git LFS pointer; fetch the file with git lfs pull"},
        {"<?xml", "it is XML; save the sheet as CSV"},
        {"<!DOCTYPE html", "it is a web page; download the raw file"},
        {"<!doctype html", "it is a web page; download the raw file"}};
    for (const auto& [start, cause] : formats) {
        if (bytes.starts_with(start)) {
            throw Error{cause};
        }
    }
    if (trim(bytes).empty()) {
        throw Error{"it is empty"};
    }
}

// Makes the fault of the row in which the byte at the offset `flaw` lies, which is not text in the file's encoding.
TableFault encoding_fault(const Table& table, const DecodedText& decoded, CsvScanner scanner, std::size_t flaw) {
    TableFault fault =
        table.fault("the text is not " + decoded.encoding +
                    (decoded.marked ? ", although the file's byte-order mark says so; mend it"
                                    : "; name the file's encoding with --encoding, such as Windows-1252, "
                                      "Windows-1250, Windows-1251, CP850, GBK, Shift-JIS or UTF-16LE"));
    const CsvRecord* record = scanner.next();
    while (scanner.offset() <= flaw) {
        record = scanner.next();
    }
    const auto flawed = std::ranges::find_if(record->fields, [](const CsvField& field) {
        return field.text.find(replacement_character) != std::string_view::npos;
    });
    fault.row = record->row;
    fault.line = record->line;
    fault.column = flawed == record->fields.end() ? 0 : static_cast<std::size_t>(flawed - record->fields.begin()) + 1;
    return fault;
}

void read_text(Table& table, const DecodedText& decoded, const TableReadOptions& options) {
    // DOS ended a file with Ctrl-Z, and some programs fill its last block with zeros.
    std::string_view text = decoded.text;
    text = text.substr(0, text.find_last_not_of(std::string_view{"\x1a\0", 2}) + 1);
    const std::optional<char> announced = take_separator_line(text);
    const char delimiter = options.delimiter ? *options.delimiter : (announced ? *announced : detect_delimiter(text));
    CsvScanner scanner{text, delimiter, announced ? 2U : 1U};

    // A zero byte is valid UTF-8, but with one in its first line the file is UTF-16 without a mark, or no text at all.
    const std::size_t zero = text.substr(0, text.find('\n')).find('\0');
    const auto skipped = static_cast<std::size_t>(text.data() - decoded.text.data());
    if (const std::size_t flaw = std::min(decoded.flaw - skipped, zero); flaw < text.size()) {
        table.faults.add(encoding_fault(table, decoded, scanner, flaw));
        if (!options.keep_faults) {
            throw TableError{table.faults};
        }
    }
    const TableFaults undecoded = table.faults;

    const auto given = options.columns.find(table.name);
    const std::vector<std::string> names = given == options.columns.end() ? std::vector<std::string>{} : given->second;
    CsvLayout layout = checked_layout(scanner, options, names);
    if (layout.fault) {
        layout.fault->file = table.file;
        table.faults.add(*layout.fault);
    }
    table.dialect = {decoded.encoding, delimiter, options.decimal.value_or('.'), layout.header_row, layout.exported};
    table.notes = {decoded.encoding};
    if (layout.width > 1) {
        table.notes.push_back(delimiter_name(delimiter));
    }
    read_rows(table, scanner, std::move(layout), options, names.size());
    // Other faults may only be echoes of a wrong encoding.
    table.faults = undecoded.empty() ? table.faults : undecoded;
}

} // namespace

Table read_csv(std::string bytes, const std::filesystem::path& file, const TableReadOptions& options) {
    Table table{.name = path_text(file.stem()), .file = path_text(file), .dialect = CsvDialect{}};
    try {
        refuse_other_formats(bytes);
        const DecodedText decoded = decode_text(std::move(bytes), options.encoding);
        read_text(table, decoded, options);
    } catch (const Cancelled&) {
        throw;
    } catch (const TableError&) {
        throw;
    } catch (const Error& error) {
        table.faults.add(table.fault(error.what()));
        throw TableError{table.faults};
    }
    return table;
}

} // namespace oecs::detail
